// Finds what a step would do by planning the project as the step would leave it. Nothing is written. This can take
// seconds, so no pass waits for it.

import { offersIn } from '../actions/offers.ts';
import { FIX_CODES } from '../fix/codes.ts';
import { planFixes } from '../fix/index.ts';
import { snapshotWith } from '../fix/state.ts';
import { planProject } from '../plan/plan.ts';
import { resumeSession, type Session } from '../settings/session.ts';
import { DEFAULTS, keyFor, withValueAt } from '../settings/settings.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { observe } from '../sync/observe/observe.ts';
import { projectAt, repositoryOf } from '../sync/project.ts';
import { claimsIn } from '../wording/identity.ts';
import { isProblem, type Problem } from '../wording/problem.ts';
import type { Outcome, Trial } from './outcomes.ts';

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

export async function outcomeOf(session: Session, trial: Trial, judgedIn?: Session): Promise<Outcome> {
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
