// The changes that turn the bridges on disk into the planned ones.

import type { Bridge } from '../kinds/kind.ts';
import { markOf } from '../snapshot/marks.ts';
import { ABSENT, type Entry, isOwnersOnly, sameEntry } from '../snapshot/world.ts';
import type { Strategy } from '../tools/schema.ts';
import type { Change } from './change.ts';

function isProgram(entry: Entry): boolean {
  return entry.kind === 'file' && ((entry.mode ?? 0) & 0o100) !== 0;
}

/** Git's conversion of line ends leaves a mark intact. A formatter can change a copy's meaning, and does not. */
function isCurrent(existing: Entry, wanted: Entry): boolean {
  const [have, want] = [markOf(existing), markOf(wanted)];
  if (isOwnersOnly(wanted) && !isOwnersOnly(existing)) return false;
  if (!have || !want) return sameEntry(existing, wanted) && isProgram(existing) === isProgram(wanted);
  if (want.strategy === 'copy' && have.overhead !== want.overhead) return false;
  return have.intact && have.hash === want.hash && have.source === want.source && have.strategy === want.strategy;
}

export function strategyOf(bridge: Entry): Strategy {
  const marked = markOf(bridge)?.strategy;
  if (marked === 'translation' || marked === 'servers') return 'config';
  return marked ?? (bridge.kind === 'link' ? 'symlink' : 'copy');
}

export function changesFor(owned: ReadonlyMap<string, Entry>, bridges: ReadonlyMap<string, Bridge>): Change[] {
  const changes: Change[] = [];
  for (const [path, before] of owned) {
    const strategy = strategyOf(before);
    if (!bridges.has(path))
      changes.push({ action: 'remove', path, before, after: ABSENT, strategy, reason: 'no tool needs it' });
  }
  for (const { entry, folder: _, isForOthers: __, ...bridge } of bridges.values()) {
    const before = owned.get(bridge.path);
    if (before && isCurrent(before, entry)) continue;
    changes.push({ ...bridge, action: before ? 'update' : 'create', before: before ?? ABSENT, after: entry });
  }
  return changes;
}
