// Finds what a step would do by planning the project as the step would leave it. Nothing is written. This can take
// seconds, so no pass waits for it.

import { FIX_CODES } from '../fix/codes.ts';
import { planFixes } from '../fix/index.ts';
import { snapshotWith } from '../fix/state.ts';
import { planProject } from '../plan/plan.ts';
import { resumeSession, type Session } from '../settings/session.ts';
import { DEFAULTS, keyFor, withValueAt } from '../settings/settings.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import type { Progress } from '../sync/fleet.ts';
import { observe } from '../sync/observe/observe.ts';
import { offersIn } from '../sync/offers.ts';
import { projectAt, repositoryOf } from '../sync/project.ts';
import type { RepositoryStatus } from '../sync/report.ts';
import { claimsIn } from '../wording/identity.ts';
import { isProblem, type Problem } from '../wording/problem.ts';
import { type Advice, advise, type Fleet } from './advice.ts';
import { type Outcome, Outcomes, type Trial } from './outcomes.ts';
import { commandFor } from './steps.ts';

export interface TrialOptions {
  outcomes?: Outcomes;
  /** Asked for `Fleet.others`, once they matter. */
  findOthers?(): Promise<readonly RepositoryStatus[]>;
  /** The session that the findings came from, if it is not the one that a step would be taken in. */
  judgedIn?: Session;
  onProgress?(progress: Progress): void;
}

function outcomeBetween(before: readonly Problem[], after: readonly Problem[]): Outcome {
  const left = claimsIn(after);
  const isNews = (now: readonly Problem[], then: readonly Problem[]): boolean =>
    !claimsIn(now).isSubsetOf(claimsIn(then));
  const adds = isNews(after.filter(isProblem), before.filter(isProblem))
    ? 'problem'
    : isNews(after, before)
      ? 'note'
      : undefined;
  return { clears: before.flatMap((finding, index) => (claimsIn([finding]).isDisjointFrom(left) ? index : [])), adds };
}

function sessionAfter(session: Session, { step: { by, of = '', value, root } }: Trial): Session {
  const { places, settings, fingerprint } = session;
  if (by !== 'setting') return session;
  const repository = root && repositoryOf(projectAt(places, root));
  const scope = repository ? ['repositories', keyFor(places.home, settings.repositories, repository)] : [];
  const changed = { ...DEFAULTS, ...withValueAt(settings, [...scope, ...of.split('.')], value) };
  // No step changes which folders there are, so their cache still serves.
  return { ...resumeSession({ ...session, settings: changed }), fingerprint };
}

function snapshotAfter(session: Session, snapshot: Snapshot, { step: { by, of } }: Trial): () => Snapshot {
  if (by === 'fix')
    return () =>
      planFixes(
        snapshot,
        FIX_CODES.find((code) => code === of),
      ).after;
  const offers = by === 'offer' ? offersIn(session).filter(({ tool }) => tool.id === of) : [];
  const edits = new Map(offers.map(({ change }) => [change.path, { entry: change.after }]));
  return () => snapshotWith(snapshot, edits, new Map(), snapshot.folders);
}

async function outcomeOf(session: Session, trial: Trial, { judgedIn }: TrialOptions): Promise<Outcome> {
  const { path: root, kind, problems } = trial.repo;
  try {
    const { snapshot, enabled, questions } = await observe(
      sessionAfter(session, trial),
      { root, kind },
      { readOnly: true },
    );
    if (!enabled) return { clears: [] };
    const after = snapshotAfter(session, snapshot, trial);
    const judged = judgedIn && (await observe(judgedIn, { root, kind }, { readOnly: true, questions })).snapshot;
    const asJudged = (it: Snapshot): Snapshot =>
      judged ? { ...judged, git: it.git, world: { ...judged.world, files: it.world.files } } : it;
    return outcomeBetween(problems, await questions.settle(() => planProject(asJudged(after())).problems));
  } catch {
    // The command would meet the same failure.
    return { clears: [], adds: 'problem' };
  }
}

/** Advice with no trial left open. */
export async function adviseAfterTrials(session: Session, fleet: Fleet, options: TrialOptions = {}): Promise<Advice> {
  const { outcomes = new Outcomes(session.places), findOthers, onProgress } = options;
  for (let known = fleet; ;) {
    const advice = advise(session, known, outcomes);
    if (advice.wantsAll && findOthers) known = { ...known, others: await findOthers() };
    else if (advice.open.length === 0) return advice;
    const harmful = new Set<string>();
    for (const [done, trial] of advice.open.entries()) {
      const command = commandFor(trial.step);
      if (harmful.has(command) || outcomes.of(trial.repo, command)) continue;
      const outcome = await outcomeOf(session, trial, options);
      outcomes.add(trial, outcome);
      if (outcome.adds === 'problem') harmful.add(command);
      onProgress?.({ done, total: advice.open.length });
    }
    outcomes.save();
  }
}
