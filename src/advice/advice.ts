// Reports as a person is shown them: without what they have accepted, and with the best step that is known to help.

import { groupBy } from '../basics/collections.ts';
import type { Session } from '../settings/session.ts';
import { needsAttention, type RepositoryStatus } from '../sync/report.ts';
import { type Cure, isProblem, type Problem } from '../wording/problem.ts';
import { acceptedIn } from './acceptance.ts';
import { type Outcome, Outcomes, type Trial } from './outcomes.ts';
import { commandFor, reachIn, type Step, stepsFor } from './steps.ts';

export interface Finding extends Problem {
  /** Set when `remedy` is its command. */
  step?: Step;
}

export interface Advised extends RepositoryStatus {
  problems: Finding[];
  ignored?: Problem[];
}

export interface Advice {
  repos: Advised[];
  /** The trials that could give a better remedy. */
  open: Trial[];
  /** Whether a user-level step helps, and could be judged if every project were known. */
  wantsAll: boolean;
}

export interface Fleet {
  repos: readonly RepositoryStatus[];
  /** The projects that a user-level step would reach besides; undefined if they are not known. */
  others?: readonly RepositoryStatus[];
}

/** A note is not worth another note. */
function harms(outcome: Outcome | undefined, finding: Problem): boolean {
  return outcome?.adds === 'problem' || (outcome?.adds === 'note' && !isProblem(finding));
}

function stateOf({ state, pending, sources, bridges }: RepositoryStatus, problems: Problem[]): Advised['state'] {
  if (state !== 'attention' || needsAttention({ problems })) return state;
  return pending > 0 ? 'pending' : sources + bridges > 0 ? 'synced' : 'empty';
}

/** Plans nothing: a finding whose steps have not been tried keeps the remedy that is done by hand. */
export function advise(
  session: Pick<Session, 'places' | 'settings'>,
  { repos, others }: Fleet,
  outcomes: Outcomes = new Outcomes(session.places),
): Advice {
  const sorted = repos
    .filter(({ problems, state }) => problems.length > 0 || state === 'attention')
    .map((repo) => ({ repo, ...Object.groupBy(repo.problems, acceptedIn(session, repo)) }));
  const wishes = sorted.flatMap(({ repo, open = [] }) =>
    open.flatMap(({ cures = [] }) => cures.map((cure) => ({ command: commandFor(cure), repo }))),
  );
  const wishers = groupBy(wishes, ({ command }) => command);
  const isWantedByMany = (cure: Cure): boolean => {
    const wished = wishers.get(commandFor(cure));
    return wished?.some(({ repo }) => repo !== wished[0].repo) ?? false;
  };
  const planned = wishes.length > 0 ? [...repos, ...(others ?? [])].filter(({ basis }) => basis !== undefined) : [];
  const reachOf = reachIn(planned);
  const advice: Advice = { repos: [], open: [], wantsAll: false };

  /** For a step that helps: the trials that it still needs, or undefined if it does harm. */
  const lacking = new Map<string, Trial[] | undefined>();
  const lackedBy = (step: Step, command: string, from: RepositoryStatus, finding: Problem): Trial[] | undefined =>
    lacking.getOrInsertComputed(`${finding.severity} ${command}`, () => {
      const reached = reachOf(step, from);
      if (reached.some((repo) => harms(outcomes.of(repo, command), finding))) return undefined;
      return reached.filter((repo) => !outcomes.of(repo, command)).map((repo) => ({ repo, step }));
    });
  const asked = new Set<Trial[]>();

  const withStep = (repo: RepositoryStatus, finding: Problem): Finding => {
    let isWaiting = false;
    for (const step of repo.basis ? stepsFor(repo, finding.cures ?? [], isWantedByMany) : []) {
      const command = commandFor(step);
      const own = outcomes.of(repo, command);
      if (own && (harms(own, finding) || !own.clears.includes(repo.problems.indexOf(finding)))) continue;
      if (own && !step.root && !others) {
        advice.wantsAll = true;
        continue;
      }
      const trials = own ? lackedBy(step, command, repo, finding) : [{ repo, step }];
      if (trials?.length === 0) return { ...finding, remedy: command, step };
      if (trials && !isWaiting) asked.add(trials);
      isWaiting ||= trials !== undefined;
    }
    return finding;
  };
  const advised = new Map<RepositoryStatus, Advised>();
  for (const { repo, open = [], accepted } of sorted) {
    const problems = open.map((finding) => withStep(repo, finding));
    advised.set(repo, { ...repo, state: stateOf(repo, open), problems, ignored: accepted });
  }
  return { ...advice, repos: repos.map((repo) => advised.get(repo) ?? repo), open: [...asked].flat() };
}

/** A finding as JSON gives it. */
export function publishedFinding({ causes: _, cures: __, step: ___, ...finding }: Finding): Problem {
  return finding;
}

export function published({ basis: _, repository: __, problems, ignored = [], ...repo }: Advised): Advised {
  return { ...repo, problems: problems.map(publishedFinding), ignored: ignored.map(publishedFinding) };
}
