// What we made in the tools' own folders and settings, so that it can be taken away (format 1). Unlike the log, it is
// never pruned.

import { existsSync, rmSync } from 'node:fs';
import * as z from 'zod/mini';
import { unique } from '../basics/collections.ts';
import { chain, parentOf } from '../basics/paths.ts';
import { readEntry } from '../files/disk.ts';
import { removeEmptyFolders } from '../files/writer.ts';
import { originalOf, originalSchema } from '../formats/settings/original.ts';
import type { Change } from '../plan/change.ts';
import type { Places } from './places.ts';
import { readStateJson, writeStateFile } from './state-files.ts';

const footprintSchema = z.object({
  version: z.literal(1),
  folders: z.array(z.string()),
  /** The settings files that we edited, by path. */
  files: z.record(z.string(), originalSchema),
});

export type Footprint = z.infer<typeof footprintSchema>;

function fileIn({ state }: Places): string {
  return `${state}/footprint.json`;
}

export function readFootprint(places: Places): Footprint {
  return readStateJson(fileIn(places), footprintSchema) ?? { version: 1, folders: [], files: {} };
}

/** Called before the change is made. */
export function noteFootprint(places: Places, change: Pick<Change, 'path' | 'key' | 'adds' | 'sets'>): void {
  const { path, key, adds = key && [key], sets } = change;
  const missing = chain('/', parentOf(path)).filter((folder) => !existsSync(folder));
  if (missing.length === 0 && !adds && !sets) return;
  const { folders, files } = readFootprint(places);
  if (adds || sets) {
    const file = readEntry(path);
    files[path] = originalOf(path, file.kind === 'file' ? file.text : undefined, { adds, sets }, files[path]);
  }
  const footprint: Footprint = { version: 1, folders: unique([...folders, ...missing]), files };
  writeStateFile(fileIn(places), JSON.stringify(footprint), true);
}

/** Removes the folders that we made, where they are empty. */
export function removeMadeFolders(places: Places, isMeant: (folder: string) => boolean = () => true): void {
  const footprint = readFootprint(places);
  const meant = footprint.folders.filter(isMeant);
  for (const folder of meant.toSorted().reverse()) removeEmptyFolders([folder]);
  const folders = footprint.folders.filter((folder) => existsSync(folder));
  if (folders.length < footprint.folders.length)
    writeStateFile(fileIn(places), JSON.stringify({ ...footprint, folders }), true);
}

export function forgetFootprint(places: Places): void {
  rmSync(fileIn(places), { force: true });
}
