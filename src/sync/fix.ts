// Proposes, and then makes, the edits that need consent.
import type { Change } from '../plan/outcome.ts';
import { personalRemedies, repositoryRemedies } from '../plan/remedies/index.ts';
import type { Project } from '../repo/project.ts';
import { writeRecord } from '../store/records.ts';
import { Refusal } from '../text/errors.ts';
import { makeEdits } from './apply.ts';
import { Journal } from './journal.ts';
import { observe } from './observe.ts';
import { passUnderLock, refuseIfBusy, withProjectLock } from './pass.ts';
import type { Report } from './report.ts';
import type { Session } from './session.ts';
import { Raced } from './writer.ts';

export function proposeFixes(session: Session, project: Project): Change[] {
  const { snapshot, enabled } = observe(session, project, { readOnly: true });
  if (project.kind === 'personal') return personalRemedies(snapshot);
  return enabled ? repositoryRemedies(snapshot) : [];
}

/** The edits and the sync that follows them are one step in the log. */
export function applyFixes(session: Session, project: Project, changes: readonly Change[]): Report {
  return withProjectLock(session, project, () => {
    const observation = observe(session, project);
    refuseIfBusy(observation);
    const journal = new Journal(session.places, project.root, 'fix');
    try {
      const made = makeEdits(observation, changes, journal);
      writeRecord(session.places, observation.record);
      const report = passUnderLock(session, project, { mode: 'sync', explicit: true, trigger: 'fix' }, journal);
      return { ...report, changes: [...made, ...report.changes] };
    } catch (error) {
      throw error instanceof Raced
        ? new Refusal(
            `${error.message} changed after the diff was made, and was left alone. Run \`agentsync fix\` again.`,
            1,
          )
        : error;
    }
  });
}
