// Wanted against actual, for our entries in settings files that are not ours. A pass only reports the difference.

import { groupBy, unique } from '../basics/collections.ts';
import { digest } from '../basics/digest.ts';
import { orNothing } from '../basics/errors.ts';
import { inside } from '../basics/paths.ts';
import { entriesIn } from '../formats/settings/entries.ts';
import { entryId, type WantedEntry } from '../kinds/kind.ts';
import { scopeOf } from '../scopes/index.ts';
import type { OwnEntry, Snapshot } from '../snapshot/snapshot.ts';
import type { View } from '../snapshot/view.ts';
import { ABSENT, type Entry, fileOf } from '../snapshot/world.ts';
import { type Problem, problem } from '../wording/problem.ts';
import { listed, shellWord } from '../wording/words.ts';
import type { Change } from './change.ts';

export interface EntryPlan {
  /** For an explicit command to make. */
  changes: Change[];
  /** Those that are as wanted, and those that stay as they are. */
  settled: Pick<OwnEntry, 'path' | 'key' | 'digest'>[];
}

export function planEntries(snapshot: Snapshot, view: View, wanted: ReadonlyMap<string, WantedEntry>): EntryPlan {
  const tables = new Map<string, Map<string, string> | undefined>();
  const now = ({ path, key: [table, name] }: Pick<OwnEntry, 'path' | 'key'>): Entry => {
    const file = view.entry(path);
    const entries = tables.getOrInsertComputed(`${table} ${path}`, () =>
      file.kind === 'file' ? orNothing(() => entriesIn(path, file.text, table)) : undefined,
    );
    return entries?.has(name) ? fileOf(entries.get(name) ?? '') : ABSENT;
  };
  const plan: EntryPlan = { changes: [], settled: snapshot.entries.filter((each) => wanted.has(entryId(each))) };
  for (const { wish, ...where } of wanted.values()) {
    if (!wish) continue;
    const before = now(where);
    const reason = `shares the server ${where.key[1]} of ${scopeOf(snapshot).shown(view, wish.source)}`;
    if (before.kind === 'file' && before.text === wish.text) plan.settled.push({ ...where, digest: digest(wish.text) });
    else plan.changes.push({ ...where, action: 'fix', before, after: fileOf(wish.text), tool: wish.tool, reason });
  }
  for (const { madeFor: tool, digest: written, ...where } of snapshot.entries) {
    const before = tool && !wanted.has(entryId(where)) ? now(where) : ABSENT;
    const reason = `only the server ${where.key[1]}, which is no longer shared`;
    if (before.kind === 'file' && digest(before.text) === written)
      plan.changes.push({ ...where, action: 'fix', before, after: ABSENT, tool, reason });
  }
  return plan;
}

export function entryDrift(snapshot: Snapshot, view: View, { changes }: EntryPlan): Problem[] {
  const { root } = view.world;
  const stateOf = ({ before, after }: Change): string =>
    before.kind === 'absent' ? 'lacks' : after.kind === 'absent' ? 'still has' : 'has an old version of';
  return [...groupBy(changes, ({ path }) => path)].map(([path, ofFile]) => {
    const states = [...groupBy(ofFile, stateOf)].map(
      ([state, group]) =>
        `${state} the server${group.length > 1 ? 's' : ''} ${listed(group.map(({ key }) => key?.[1] ?? ''))}`,
    );
    const message = `${scopeOf(snapshot).shown(view, path)} ${listed(states)}. That file is not agentsync's, so it is edited only when you ask.`;
    const tools = unique(ofFile.flatMap(({ tool }) => tool ?? []));
    return problem('unshared', message, `agentsync fix ${shellWord(root)} --only unshared --yes`, {
      path: inside(root, path),
      tools,
      causes: ['entries'],
    });
  });
}
