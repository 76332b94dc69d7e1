// Carries out a plan in an order that is safe to interrupt anywhere, and updates the project's record.
import { isOurs, markOf } from '../model/marks.ts';
import { View } from '../model/view.ts';
import { type Entry, fileOf } from '../model/world.ts';
import { type Change, editsUsersFile, type Problem, problem } from '../plan/outcome.ts';
import { directEntry } from '../plan/owned.ts';
import type { Plan } from '../plan/plan.ts';
import { keep, versionOf } from '../store/history.ts';
import type { Places } from '../store/places.ts';
import type { BridgeRecord, RepositoryRecord } from '../store/records.ts';
import { unique } from '../text/collections.ts';
import { digest } from '../text/digest.ts';
import { causeOf, codeOf } from '../text/errors.ts';
import { chain, child, inside, isWithin, parentOf } from '../text/paths.ts';
import { linesFor, setLines } from './hiding.ts';
import type { Journal } from './journal.ts';
import { absoluteIn, type Observation } from './observe.ts';
import { type ChangeSummary, summaryOf } from './report.ts';
import { earlierRestores } from './restraint.ts';
import { discardStaged, Raced, refusesLinks, removeEmptyFolders, type Site, STAGING_NAME } from './writer.ts';

export interface Applied {
  done: ChangeSummary[];
  failures: Problem[];
  /** The plan was overtaken by events. */
  again: boolean;
  disturbed: string[];
}

export function siteOf({ project: { root, kind }, checkout }: Pick<Observation, 'project' | 'checkout'>): Site {
  if (kind === 'personal') return { top: '/', isPrivate: true };
  // Git's own folder is out of sight, but a worktree's or a submodule's may be on another disk.
  return { top: root, staging: checkout && isWithin(root, checkout.layout.gitDir) ? checkout.layout.gitDir : root };
}

export function writeFailure(path: string, error: unknown): Problem {
  const remedy =
    codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT'
      ? 'Free some disk space.'
      : 'Make the file and its folder writable.';
  return problem('write-failed', `${path} could not be written: ${causeOf(error)}. It is as it was.`, remedy, { path });
}

/** Saves each version of a source that we have not seen before, and each bridge that someone has made their own. */
function witnessOthers({ snapshot, record }: Observation, plan: Plan, journal: Journal): void {
  const { root } = record;
  const disk = new View(snapshot.world);
  const origins = plan.bridges.flatMap(
    ({ source }) => disk.openPath(source, snapshot.folders.length > 0 ? root : '/')?.real ?? [],
  );
  const current = unique([...plan.sources.map(({ doc }) => doc.real), ...origins]).filter(
    (path) => !isOurs(disk.entry(path)),
  );
  for (const name of unique([...current.map((path) => inside(root, path)), ...Object.keys(record.sources)])) {
    const path = absoluteIn(root, name);
    const entry = disk.entry(path);
    const [before, version] = [record.sources[name], versionOf(entry)];
    if (entry.kind === 'unreadable' || before === version) continue;
    if (isOurs(entry)) delete record.sources[name];
    else {
      journal.witness(
        before === undefined ? 'see' : 'edit',
        path,
        before ?? null,
        entry,
        before === undefined ? 'first seen' : version ? 'it was edited' : 'it was deleted',
      );
      record.sources[name] = version;
    }
  }

  const stillOurs = new Set([
    ...plan.bridges.map(({ path }) => path),
    ...plan.kept,
    ...plan.changes.map(({ path }) => path),
  ]);
  for (const path of unique(snapshot.claimed).filter((each) => !stillOurs.has(each))) {
    const entry = snapshot.folders.length > 0 ? directEntry(disk, path) : disk.entry(path);
    if (entry.kind !== 'file' || markOf(entry)?.intact || snapshot.git.tracked(path)) continue;
    journal.witness(
      'release',
      path,
      record.bridges[inside(root, path)]?.version ?? null,
      entry,
      'it holds your text now',
    );
  }
}

function noteEmptyFolders({ snapshot: { world }, record }: Observation, { path }: Change): void {
  const existing = chain(record.root, parentOf(path)).findLast((folder) => world.files.entry(folder).kind === 'folder');
  if (existing && world.files.list(existing).length === 0)
    record.emptyFolders = unique([...record.emptyFolders, inside(record.root, existing)]);
}

/** Removes the folders that were there only for a bridge that has gone. */
function tidyUp({ snapshot, record, project }: Observation, path: string, known: BridgeRecord | undefined): void {
  const { root } = record;
  const disk = new View(snapshot.world);
  if (!isWithin(root, path) || disk.resolve(parentOf(path)).link) return;
  const way = chain(root, parentOf(path));
  // Git could not remove a folder that still held our bridge.
  const gitRemovedIt = known?.trackedSource !== undefined && !snapshot.git.tracked(child(root, known.trackedSource));
  const served = gitRemovedIt
    ? root
    : known
      ? absoluteIn(root, known.folder)
      : (way.findLast((folder) => !/\/\.[^/]+(\/|$)/.test(folder.slice(root.length))) ?? root);
  const lastToStay = way.findLastIndex(
    (folder) => folder === root || folder === served || record.emptyFolders.includes(inside(root, folder)),
  );
  // A tool's own folder in the home folder is the tool's to remove.
  removeEmptyFolders(way.slice(Math.max(lastToStay, project.kind === 'personal' ? 1 : 0) + 1));
}

function makeChanges(
  observation: Observation,
  changes: readonly Change[],
  journal: Journal,
  applied: Applied,
): Map<string, Entry> {
  const { record } = observation;
  const written = new Map<string, Entry>();
  for (const change of changes) {
    const name = inside(record.root, change.path);
    try {
      if (change.action === 'create') noteEmptyFolders(observation, change);
      applied.done.push(summaryOf(record.root, change, journal.make(siteOf(observation), change)));
      written.set(change.path, change.after);
      if (name in record.sources && editsUsersFile(change)) record.sources[name] = versionOf(change.after);
    } catch (error) {
      const noLinks = change.after.kind === 'link' && refusesLinks(error);
      if (noLinks) record.refusesSymlinks = true;
      if (noLinks || error instanceof Raced) applied.again = true;
      else applied.failures.push(writeFailure(name, error));
      // The rest of the plan takes a person's edit to be safe by now.
      if (applied.again || editsUsersFile(change)) break;
    }
  }
  return written;
}

function bridgeRecords(
  { snapshot, record }: Observation,
  plan: Plan,
  written: ReadonlyMap<string, Entry>,
): RepositoryRecord['bridges'] {
  const { root } = record;
  const changes = new Map(plan.changes.map((change) => [change.path, change]));
  const unfinished = plan.changes
    .filter((change) => !editsUsersFile(change) && !written.has(change.path))
    .map(({ path }) => path);
  const records: RepositoryRecord['bridges'] = {};
  for (const name of [...plan.kept, ...unfinished].map((path) => inside(root, path))) {
    if (record.bridges[name]) records[name] = record.bridges[name];
  }
  for (const { path, entry, folder, source } of plan.bridges) {
    const [name, change] = [inside(root, path), changes.get(path)];
    if (change && !written.has(path)) continue;
    const earlier = change && earlierRestores(record, change);
    const restored = change ? earlier && [...earlier, Date.now()] : record.bridges[name]?.restored;
    const trackedSource = snapshot.git.tracked(source) && inside(root, source);
    records[name] = { version: versionOf(entry), folder: inside(root, folder), trackedSource, restored };
  }
  return records;
}

/** Makes edits that a person asked for. As in git, a folder goes with its last file. */
export function makeEdits(observation: Observation, changes: readonly Change[], journal: Journal): ChangeSummary[] {
  const { project, record } = observation;
  const done = changes.map((change) => summaryOf(project.root, change, journal.make(siteOf(observation), change)));
  for (const { path, after } of changes) {
    const name = inside(project.root, path);
    if (name in record.sources) record.sources[name] = versionOf(after);
    delete record.twins[name];
    if (after.kind === 'absent') tidyUp(observation, path, record.bridges[name]);
  }
  return done;
}

/** `changes` are those of the plan's that may be made now. */
export function applyPlan(
  places: Places,
  observation: Observation,
  plan: Plan,
  changes: readonly Change[],
  journal: Journal,
): Applied {
  const { record, checkout, snapshot } = observation;
  const { root } = record;
  const applied: Applied = { done: [], failures: [], again: false, disturbed: [] };
  const namesOf = (paths: readonly string[]): string[] => paths.map((path) => inside(root, path));
  const hidden = plan.bridges.filter(({ committed }) => !committed).map(({ path }) => path);

  if (observation.index && snapshot.world.files.list(root).includes(STAGING_NAME)) discardStaged(root);
  witnessOthers(observation, plan, journal);
  // A bridge is hidden before it appears, and uncovered only after it has gone.
  if (checkout) setLines(checkout, [...checkout.exclude.paths, ...namesOf(hidden)]);
  const written = makeChanges(observation, changes, journal, applied);

  const lingering = plan.changes
    .filter(({ action, path, committed }) => action === 'remove' && !committed && !written.has(path))
    .map(({ path }) => path);
  const unseen = snapshot.claimed.filter(
    (path) =>
      snapshot.world.files.entry(parentOf(path)).kind === 'unreadable' ||
      snapshot.world.files.entry(path).kind === 'unreadable',
  );
  const present = new Set([...plan.bridges.map(({ path }) => path), ...plan.kept, ...lingering]);
  for (const path of unique([...snapshot.claimed, ...written.keys()])) {
    const known = record.bridges[inside(root, path)];
    const wasHere = written.has(path) || known !== undefined || checkout?.siblings.length === 0;
    if (wasHere && !present.has(path)) tidyUp(observation, path, known);
  }
  if (checkout) {
    const { lines, disturbed } = linesFor(checkout, namesOf([...hidden, ...plan.kept, ...lingering, ...unseen]));
    setLines(checkout, lines);
    applied.disturbed = disturbed;
  }

  record.bridges = bridgeRecords(observation, plan, written);
  if (Object.keys(record.bridges).length === 0 && applied.done.some(({ action }) => action === 'remove'))
    record.emptyFolders = [];
  if (plan.changes.filter(editsUsersFile).every(({ path }) => written.has(path))) {
    const shared = [...plan.twins].map(([path, text]) => ({ name: inside(root, path), text, hash: digest(text) }));
    for (const { name, text, hash } of shared) if (record.twins[name] !== hash) keep(places, fileOf(text));
    record.twins = Object.fromEntries(shared.map(({ name, hash }) => [name, hash]));
  }
  return applied;
}
