import { existsSync } from 'node:fs';
import { pruneHistory } from './history.ts';
import { pruneLog } from './log-files.ts';
import type { Places } from './places.ts';
import { allRecords, recordFile } from './records.ts';
import { pathsIn, removeIfUnusedSince } from './state-files.ts';

const DAY_MS = 86_400_000;

export function pruneState(
  places: Places,
  historyDays: number,
  isOutOfReach: (root: string) => boolean = () => false,
): void {
  const cutoff = Date.now() - historyDays * DAY_MS;
  const records = allRecords(places);
  const orphans = records.filter(({ root }) => !isOutOfReach(root) && !existsSync(root));
  for (const { root } of orphans) removeIfUnusedSince(cutoff, recordFile(places, root));
  for (const path of pathsIn(`${places.state}/cache`)) removeIfUnusedSince(cutoff, path);
  pruneLog(places, cutoff);

  // The current version of a source stays, however old, so that overwriting it can still be undone.
  const versions = records.flatMap(({ sources, twins }) => [...Object.values(sources), ...Object.values(twins)]);
  pruneHistory(places, cutoff, new Set(versions.map((version) => version?.split(':').at(-1) ?? '')));
}
