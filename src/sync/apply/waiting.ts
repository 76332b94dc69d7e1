// Which planned changes wait: for an explicit `sync`, or for another program to stop undoing them.

import { inside } from '../../basics/paths.ts';
import { tidy } from '../../formats/text.ts';
import { type Change, editsUsersFile } from '../../plan/change.ts';
import type { Plan } from '../../plan/plan.ts';
import { versionOf } from '../../state/history.ts';
import type { RepositoryRecord } from '../../state/records.ts';
import { note, type Problem, problem } from '../../wording/problem.ts';
import { shellWord } from '../../wording/words.ts';
import type { Observation } from '../observe/observe.ts';

const MAX_RESTORES = 5;
const RESTORE_WINDOW_MS = 10 * 60_000;

/** The recent times that this change had to be made again; undefined if it is a new one. */
export function earlierRestores(record: RepositoryRecord, { path, after }: Change): number[] | undefined {
  const known = record.bridges[inside(record.root, path)];
  if (!known || known.version !== versionOf(after)) return undefined;
  return (known.restored ?? []).filter((time) => Date.now() - time < RESTORE_WINDOW_MS);
}

/** A committed copy follows an uncommitted edit, or its discarding. What arrived stale from git is only reported. */
function followsAnEdit(
  { snapshot: { git, world } }: Observation,
  plan: Plan,
  { action, path, source }: Change,
): boolean {
  const origin = plan.sources.find(({ doc }) => doc.path === source);
  const inputs = origin ? [origin.doc, ...origin.imports].map(({ real }) => real) : [source ?? path];
  const isEdited = (each: string): boolean => {
    const entry = world.files.entry(each);
    return entry.kind === 'file' && tidy(entry.text) !== git.committedText(each);
  };
  return action === 'update' && [path, ...inputs].some(isEdited);
}

function staleProblem(root: string, { action, path }: Pick<Change, 'action' | 'path'>): Problem {
  const name = inside(root, path);
  const states: Record<string, string> = {
    create: 'is missing, and .agentsync.json asks for it',
    remove: 'is committed, and no tool needs it any more',
  };
  const message = `${name} ${states[action] ?? 'is out of date'}. Commit what a sync makes of it.`;
  return problem('stale', message, `agentsync sync ${shellWord(root)}`, { path: name });
}

/** Why an unasked pass leaves this change alone, if it does. */
function reasonToWait(observation: Observation, plan: Plan, change: Change): Problem | undefined {
  const { record } = observation;
  const path = inside(record.root, change.path);
  const sync = `agentsync sync ${shellWord(record.root)}`;
  if (record.held.includes(path))
    return note('held', `${path} stays as \`undo\` left it, until you ask for a sync.`, sync, { path });
  if (change.committed && !followsAnEdit(observation, plan, change)) return staleProblem(record.root, change);
  if ((earlierRestores(record, change)?.length ?? 0) < MAX_RESTORES) return undefined;
  const message = `Another program keeps changing or deleting ${path}, so agentsync is leaving it for ten minutes.`;
  return problem('contested', message, `Stop that program or exclude the folder, then run ${sync}`, { path });
}

/** The changes that may be made now, and why the others wait. */
export function permitted(
  observation: Observation,
  plan: Plan,
  { mode, explicit }: { mode: string; explicit?: boolean },
): { changes: Change[]; waiting: Problem[] } {
  const reasons = plan.changes.map((change) => {
    if (mode !== 'check') return explicit ? undefined : reasonToWait(observation, plan, change);
    return change.committed || editsUsersFile(change) ? staleProblem(observation.project.root, change) : undefined;
  });
  // A copy must not be rewritten while its edit is kept from the source.
  const mergeWaits = plan.changes.some(({ action }, index) => reasons[index] && action === 'merge');
  return {
    changes: mergeWaits ? [] : plan.changes.filter((_, index) => !reasons[index]),
    waiting: reasons.flatMap((each) => each ?? []),
  };
}
