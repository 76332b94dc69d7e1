// Brings a project's record up to date with what was done.

import { digest } from '../../basics/digest.ts';
import { inside } from '../../basics/paths.ts';
import { type Change, editsUsersFile } from '../../plan/change.ts';
import type { Plan } from '../../plan/plan.ts';
import { markOf } from '../../snapshot/marks.ts';
import { fileOf } from '../../snapshot/world.ts';
import { keep, versionOf } from '../../state/history.ts';
import type { Places } from '../../state/places.ts';
import { type RepositoryRecord, recentEditsIn, withPaths } from '../../state/records.ts';
import type { Applied } from '../apply/apply.ts';
import { earlierRestores } from '../apply/waiting.ts';
import type { Observation } from '../observe/observe.ts';
import { noteEntries, settleEntries } from './entries.ts';

const EARLIER_EDITS_KEPT = 20;

function bridgeRecords(
  { snapshot, record }: Observation,
  plan: Plan,
  written: ReadonlySet<string>,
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
    const holdsServers = markOf(entry)?.strategy === 'servers' || undefined;
    records[name] = { version: versionOf(entry), folder: inside(root, folder), trackedSource, restored, holdsServers };
  }
  return records;
}

function recordTwins(places: Places, record: RepositoryRecord, { twins, twinEditors }: Plan): void {
  record.twinEditors = twinEditors.length > 0 ? twinEditors.map((path) => inside(record.root, path)) : undefined;
  const shared = [...twins].map(([path, { text, source }]) => ({
    name: inside(record.root, path),
    text,
    source,
    hash: digest(text),
  }));
  for (const { name, text, hash } of shared) if (record.twins[name] !== hash) keep(places, fileOf(text));
  record.twins = Object.fromEntries(shared.map(({ name, hash }) => [name, hash]));
  record.twinSources = Object.fromEntries(shared.map(({ name, source }) => [name, inside(record.root, source)]));
}

function noteSources(record: RepositoryRecord, made: readonly Change[]): void {
  for (const { path, after } of made.filter(editsUsersFile)) {
    if (inside(record.root, path) in record.sources) record.sources[inside(record.root, path)] = versionOf(after);
  }
}

function noteEdits(record: RepositoryRecord, made: readonly Change[]): void {
  const edits = made.flatMap(({ path, before, after }) =>
    before.kind === 'file' && after.kind === 'file'
      ? { path: inside(record.root, path), before: digest(before.text), after: digest(after.text), time: Date.now() }
      : [],
  );
  if (edits.length > 0) record.recentEdits = [...recentEditsIn(record).slice(-EARLIER_EDITS_KEPT), ...edits];
}

export function rememberPass(
  places: Places,
  observation: Observation,
  plan: Plan,
  { made, linksRefused }: Pick<Applied, 'made' | 'linksRefused'>,
): void {
  const { record } = observation;
  const written = new Set(made.map(({ path }) => path));
  noteSources(record, made);
  noteEdits(record, made);
  noteEntries(record, made);
  settleEntries(record, plan.entries.settled);
  record.bridges = bridgeRecords(observation, plan, written);
  if (Object.keys(plan.newcomers).length > 0)
    record.newcomers = withPaths(plan.newcomers, (path) => inside(record.root, path));
  if (linksRefused) record.refusesSymlinks = true;
  if (Object.keys(record.bridges).length === 0) record.emptyFolders = [];
  if (plan.changes.every((change) => !editsUsersFile(change) || written.has(change.path)))
    recordTwins(places, record, plan);
}

/** For edits that a person asked for. */
export function rememberEdits({ record }: Observation, made: readonly Change[]): void {
  noteSources(record, made);
  noteEntries(record, made);
  for (const { path } of made) delete record.twins[inside(record.root, path)];
}
