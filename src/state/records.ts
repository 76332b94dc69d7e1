// What we remember about one repository (format 1). Losing it loses no text and no ownership.

import { existsSync } from 'node:fs';
import * as z from 'zod/mini';
import { digest } from '../basics/digest.ts';
import { versionSchema } from './history.ts';
import type { Places } from './places.ts';
import { pathsIn, readStateJson, writeStateFile } from './state-files.ts';

const bridgeSchema = z.object({
  version: versionSchema,
  /** The folder it serves, and its source if git tracks that: when git takes the source away, the folder may go too. */
  folder: z.string(),
  trackedSource: z.optional(z.string()),
  /** When we last had to write this same version again. */
  restored: z.optional(z.array(z.number())),
  holdsServers: z.optional(z.boolean()),
});

/** Which entry of a settings file, and what was made to hold it. */
export const entryFields = {
  key: z.readonly(z.tuple([z.string(), z.string()])),
  scaffold: z.optional(z.enum(['table', 'file'])),
};

/** Paths are relative to `root`. */
const recordSchema = z.object({
  version: z.literal(1),
  root: z.string(),
  bridges: z.record(z.string(), bridgeSchema),
  sources: z.record(z.string(), versionSchema),
  /** The digest of the text that each twin last shared with its source. */
  twins: z.record(z.string(), z.string()),
  twinSources: z.optional(z.record(z.string(), z.string())),
  twinEditors: z.optional(z.array(z.string())),
  newcomers: z.optional(z.record(z.string(), z.array(z.string()))),
  recentEdits: z.optional(
    z.array(z.object({ path: z.string(), before: z.string(), after: z.string(), time: z.number() })),
  ),
  /** Ours in settings files that are not. */
  entries: z.optional(
    z.array(z.object({ ...entryFields, path: z.string(), digest: z.string(), madeFor: z.optional(z.string()) })),
  ),
  /** Private files that went lately, each with its id in the log. */
  deleted: z.optional(z.array(z.object({ path: z.string(), id: z.string(), time: z.number() }))),
  /** Paths whose change was undone. They are not touched until the next explicit sync. */
  held: z.array(z.string()),
  /** Folders that were there, empty, before a bridge went in. */
  emptyFolders: z.array(z.string()),
  cleaned: z.optional(z.boolean()),
  refusesSymlinks: z.optional(z.boolean()),
  /** The stored one was damaged, so this one began blank. It is never stored. */
  isRebuilt: z.optional(z.boolean()),
});

export type RepositoryRecord = z.infer<typeof recordSchema>;

const RECENT_MS = 10 * 60_000;

export function recentEditsIn({ recentEdits = [] }: RepositoryRecord): NonNullable<RepositoryRecord['recentEdits']> {
  return recentEdits.filter(({ time }) => Date.now() - time < RECENT_MS);
}

/** `newcomers`, with each path spelt another way. */
export function withPaths(
  newcomers: Readonly<Record<string, readonly string[]>>,
  spell: (path: string) => string,
): Record<string, string[]> {
  return Object.fromEntries(Object.entries(newcomers).map(([path, others]) => [spell(path), others.map(spell)]));
}

export function recordFile({ state }: Places, root: string): string {
  return `${state}/repositories/${digest(root)}.json`;
}

export function readRecord(places: Places, root: string): RepositoryRecord {
  const file = recordFile(places, root);
  const blank = {
    version: 1 as const,
    root,
    bridges: {},
    sources: {},
    twins: {},
    twinSources: {},
    held: [],
    emptyFolders: [],
  };
  return existsSync(file) ? (readStateJson(file, recordSchema) ?? { ...blank, isRebuilt: true }) : blank;
}

export function writeRecord(places: Places, record: RepositoryRecord): void {
  writeStateFile(recordFile(places, record.root), JSON.stringify({ ...record, isRebuilt: undefined }));
}

export function hasBridges(places: Places, root: string): boolean {
  return existsSync(recordFile(places, root)) && Object.keys(readRecord(places, root).bridges).length > 0;
}

export function allRecords({ state }: Places): RepositoryRecord[] {
  return pathsIn(`${state}/repositories`).flatMap((path) => readStateJson(path, recordSchema) ?? []);
}
