// Proposes, and then makes, the edits that need consent.

import { Refusal } from '../basics/errors.ts';
import { Raced } from '../files/writer.ts';
import type { FixCode } from '../fix/codes.ts';
import { type Fixes, planFixes } from '../fix/index.ts';
import type { Change } from '../plan/change.ts';
import type { Session } from '../settings/session.ts';
import { writeRecord } from '../state/records.ts';
import { makeEdits } from '../sync/apply/apply.ts';
import { Journal } from '../sync/apply/journal.ts';
import { observe } from '../sync/observe/observe.ts';
import { lockProject, passUnderLock, refuseIfBusy } from '../sync/pass/whole.ts';
import type { Project } from '../sync/project.ts';
import { rememberEdits } from '../sync/record/remember.ts';
import { type Report, summaryOf } from '../sync/report.ts';

export async function proposeFixes(session: Session, project: Project, only?: FixCode): Promise<Omit<Fixes, 'after'>> {
  const { snapshot, enabled, questions } = await observe(session, project, { readOnly: true });
  return enabled ? questions.settle(() => planFixes(snapshot, only)) : { changes: [], refusals: [] };
}

/** The edits and the sync that follows them are part of one `step` in the log. */
export async function applyFixes(
  session: Session,
  project: Project,
  changes: readonly Change[],
  step?: string,
): Promise<Report> {
  using _lock = await lockProject(session, project);
  const observation = await observe(session, project);
  await refuseIfBusy(observation);
  const journal = new Journal(session.places, project.root, { trigger: 'fix', step });
  try {
    const made = makeEdits(observation, changes, journal);
    rememberEdits(observation, made);
    writeRecord(session.places, observation.record);
    const report = await passUnderLock(session, project, { mode: 'sync', explicit: true, trigger: 'fix' }, journal);
    return { ...report, changes: [...made.map((change) => summaryOf(project.root, change)), ...report.changes] };
  } catch (error) {
    if (!(error instanceof Raced)) throw error;
    throw new Refusal(
      `${error.message} changed after the diff was made, and was left alone. Run \`agentsync fix\` again.`,
      1,
    );
  }
}
