// Takes back a change, or the whole step it was part of.

import { groupBy, unique } from '../basics/collections.ts';
import { Refusal } from '../basics/errors.ts';
import { newId } from '../basics/ids.ts';
import { absoluteIn, chain, parentOf } from '../basics/paths.ts';
import { readEntry } from '../files/disk.ts';
import { readSettingsEntry } from '../files/entry-writer.ts';
import { entryId } from '../kinds/kind.ts';
import { type Change, editsUsersFile } from '../plan/change.ts';
import type { Session } from '../settings/session.ts';
import { isOurs, markOf } from '../snapshot/marks.ts';
import { entryFromHistory, versionOf } from '../state/history.ts';
import { entriesBackwards, entryWithId, type LogEntry } from '../state/log.ts';
import { writeRecord } from '../state/records.ts';
import { makeEdits } from '../sync/apply/apply.ts';
import { hideAlso, hidePrivate } from '../sync/apply/hiding.ts';
import { Journal } from '../sync/apply/journal.ts';
import { personalProject } from '../sync/fleet/fleet.ts';
import { observe } from '../sync/observe/observe.ts';
import { failureReport } from '../sync/pass/failures.ts';
import { lockProject, passUnderLock, refuseIfBusy } from '../sync/pass/whole.ts';
import { type Project, projectAt } from '../sync/project.ts';
import { rememberEdits } from '../sync/record/remember.ts';
import { type Report, summaryOf } from '../sync/report.ts';

function isUndoable({ action }: LogEntry): boolean {
  return action !== 'see' && action !== 'release';
}

function latestEntry({ places }: Session, repo: string | undefined): LogEntry {
  for (const entry of entriesBackwards(places, repo && `"repo":${JSON.stringify(repo)}`))
    if (isUndoable(entry)) return entry;
  throw new Refusal(`There is nothing to undo${repo ? ` in ${repo}` : ''}.`, 1);
}

/** Newest first. When a step edited a person's files, its bridges only followed, and will follow again. */
function leadingAmong(entries: readonly LogEntry[]): LogEntry[] {
  const ours = entries.filter((entry) => editsUsersFile(entry) && entry.action !== 'edit');
  return [ours, entries.filter(editsUsersFile), [...entries]].find((each) => each.length > 0) ?? [];
}

/** What a step did in each project. `repo` is where the person stands, if that is in one. */
function stepOf({ places }: Session, { step }: LogEntry, repo: string | undefined): LogEntry[][] {
  const entries = entriesBackwards(places, `"step":${JSON.stringify(step)}`).filter(isUndoable);
  const parts = [...groupBy(entries, (entry) => entry.repo).values()].map(leadingAmong);
  // An edit that a pass only saw is not part of a command, and is taken back only where that must be what is meant.
  const seen = parts.filter(([first]) => first?.action === 'edit');
  const meant = seen.filter(([first]) => parts.length === 1 || first?.repo === repo);
  return meant.length > 0 ? meant : parts.filter((part) => !seen.includes(part));
}

function reversalOf({ places }: Session, entries: [LogEntry, ...LogEntry[]]): Change[] {
  const [newest, oldest = newest] = [entries[0], entries.at(-1)];
  const path = absoluteIn(newest.repo, newest.path);
  const { key } = newest;
  const blocked = chain(newest.repo, parentOf(path))
    .slice(1)
    .find((folder) => !['folder', 'absent'].includes(readEntry(folder).kind));
  if (blocked) throw new Refusal(`${blocked} is no longer a folder, so ${newest.path} cannot be put back.`, 1);
  const before = key ? readSettingsEntry(path, key) : readEntry(path);
  const after = entryFromHistory(places, oldest.before);
  if (!after)
    throw new Refusal(
      `The earlier version of ${newest.path} has been pruned from history${key ? ', or held a secret and was never kept' : ''}.`,
      1,
    );
  if (before.kind !== 'unreadable' && versionOf(before) === oldest.before) return [];
  const isPlainBridge = isOurs(before) && markOf(before)?.intact !== false;
  if (versionOf(before) !== newest.after && !(isPlainBridge && editsUsersFile(newest))) {
    throw new Refusal(
      `${path} has changed since, so undoing would lose newer edits. \`agentsync log ${newest.id}\` shows the change.`,
      1,
    );
  }
  const { tool, strategy } = newest;
  return [
    {
      action: 'undo',
      path,
      before,
      after: after.kind === 'file' ? { ...after, mode: oldest.mode } : after,
      tool: tool ?? undefined,
      strategy: strategy ?? undefined,
      reason: `undoes ${newest.id}`,
      key,
      scaffold: oldest.scaffold,
    },
  ];
}

async function reverse(
  session: Session,
  project: Project,
  entries: readonly LogEntry[],
  step: string,
): Promise<Report> {
  using _lock = await lockProject(session, project);
  const observation = await observe(session, project);
  const { record, snapshot } = observation;
  await refuseIfBusy(observation);
  const changes = [...groupBy(entries, entryId).values()].flatMap((ofPath) => reversalOf(session, ofPath));
  if (changes.length === 0) throw new Refusal('That change is already undone.', 1);

  const bridges = changes.filter(({ after, path }) => isOurs(after) && !snapshot.git.tracked(path));
  hideAlso(
    observation,
    bridges.map(({ path }) => path),
  );
  const restored = changes.filter(
    ({ after, path }) => after.kind !== 'absent' && !isOurs(after) && !snapshot.git.tracked(path),
  );
  hidePrivate(
    observation,
    restored.map(({ path }) => path),
  );
  const journal = new Journal(session.places, project.root, { trigger: 'undo', step });
  const undone = makeEdits(observation, changes, journal);
  rememberEdits(observation, undone);

  // Only what the daemon would do again is held; a restored source is followed like any edit.
  const pathsOf = (wanted: (entry: LogEntry) => boolean): string[] => entries.filter(wanted).map(({ path }) => path);
  if (entries.some(({ trigger }) => ['clean', 'remove', 'uninstall'].includes(trigger))) record.cleaned = undefined;
  else
    record.held = unique([
      ...record.held,
      ...pathsOf(({ action, strategy }) => action === 'mirror' || strategy !== null),
    ]);
  record.held = record.held.filter((path) => !pathsOf(({ action }) => action === 'undo').includes(path));
  // A file as it was before a fix is no edit of what the fix made.
  for (const path of pathsOf(({ action }) => action === 'fix')) record.newcomers = { ...record.newcomers, [path]: [] };
  writeRecord(session.places, record);
  const report = await passUnderLock(session, project, { mode: 'sync', trigger: 'undo' }, journal);
  return { ...report, changes: [...undone.map((change) => summaryOf(project.root, change)), ...report.changes] };
}

function projectOf(session: Session, repo: string): Project {
  const project = repo === session.places.home ? personalProject(session) : projectAt(session.places, repo);
  return project.kind === 'workspace' ? { ...project, kind: 'plain' } : project;
}

function partsToUndo(session: Session, id: string | undefined, repo: string | undefined): LogEntry[][] {
  if (id === undefined) return stepOf(session, latestEntry(session, repo), repo);
  const entry = entryWithId(session.places, id);
  if (!isUndoable(entry))
    throw new Refusal(
      `${entry.id} only records a version of ${entry.path}; \`agentsync log ${entry.id}\` shows it.`,
      1,
    );
  // The edits of a fix make sense only together.
  return entry.action === 'fix'
    ? stepOf(session, entry, entry.repo).filter(([first]) => first?.repo === entry.repo)
    : [[entry]];
}

/** Without an id, the latest step that touched `repo`, or any project, in every project that it touched. */
export async function undo(session: Session, id: string | undefined, repo: string | undefined): Promise<Report[]> {
  const parts = partsToUndo(session, id, repo);
  if (parts.length === 0)
    throw new Refusal('The latest step only saw your edits. To take one back, run this in its repository.', 1);
  const step = newId();
  const reports: Report[] = [];
  for (const entries of parts) {
    const project = projectOf(session, entries[0]?.repo ?? '');
    try {
      reports.push(await reverse(session, project, entries, step));
    } catch (error) {
      // One project that has moved on must not keep the others from going back.
      if (parts.length === 1) throw error;
      reports.push(failureReport(project, error));
    }
  }
  return reports;
}
