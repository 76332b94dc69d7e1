// Reads the change log: one JSON line per change (format 1), never any file content.

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import * as z from 'zod/mini';
import { ifPresent, Refusal } from '../basics/errors.ts';
import { ACTIONS } from '../plan/change.ts';
import { strategySchema } from '../tools/schema.ts';
import { versionSchema } from './history.ts';
import { logFiles } from './log-files.ts';
import type { Places } from './places.ts';
import { entryFields } from './records.ts';

const entrySchema = z.object({
  v: z.literal(1),
  id: z.string(),
  time: z.string(),
  /** Shared by the changes of one pass or command. */
  step: z.string(),
  /** `see`, `edit` and `release` record what a person did: a first version, a later one, a bridge made their own. */
  action: z.enum([...ACTIONS, 'see', 'edit', 'release']),
  repo: z.string(),
  path: z.string(),
  tool: z.nullable(z.string()),
  strategy: z.nullable(strategySchema),
  reason: z.string(),
  trigger: z.string(),
  before: versionSchema,
  after: versionSchema,
  /** The permission bits of the file as it was before. */
  mode: z.optional(z.number()),
  /** Set when only this entry of the file was changed. The versions are then of the entry. */
  key: z.optional(entryFields.key),
  scaffold: entryFields.scaffold,
});

export type LogEntry = z.infer<typeof entrySchema>;

const CHUNK_BYTES = 2 ** 18;
const NEWLINE = 10;

/** Compiling the schema takes milliseconds, which only a long listing repays. */
const COMPILED_AFTER = 1000;
let [schemaInUse, parsed] = [entrySchema, 0];

/** A line that a full disk cut short is passed over. */
function parseEntry(line: string): LogEntry | undefined {
  if (++parsed === COMPILED_AFTER) schemaInUse = z.compile(entrySchema);
  try {
    const { level: _, ...entry } = JSON.parse(line.slice(Math.max(0, line.lastIndexOf('{"level":'))));
    return z.validate(schemaInUse, entry) ? entry : undefined;
  } catch {
    return undefined;
  }
}

function* linesBackwards(path: string, needle: string): Generator<string> {
  const descriptor = ifPresent(() => openSync(path, 'r'));
  if (descriptor === undefined) return;
  try {
    let partial: Buffer = Buffer.alloc(0);
    for (let end = fstatSync(descriptor).size; end > 0; end -= CHUNK_BYTES) {
      const start = Math.max(0, end - CHUNK_BYTES);
      const chunk = Buffer.allocUnsafe(end - start);
      readSync(descriptor, chunk, 0, chunk.length, start);
      const bytes = Buffer.concat([chunk, partial]);
      const firstWhole = start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1 || bytes.length;
      partial = bytes.subarray(0, firstWhole);
      if (!bytes.includes(needle, firstWhole)) continue;
      yield* bytes
        .toString('utf8', firstWhole)
        .split('\n')
        .filter((line) => line !== '' && line.includes(needle))
        .reverse();
    }
  } finally {
    closeSync(descriptor);
  }
}

function* entriesIn(lines: Iterable<string>): Generator<LogEntry> {
  for (const line of lines) {
    const entry = parseEntry(line);
    if (entry) yield entry;
  }
}

/** Newest first, reading only as far as the caller goes. Lines without `needle` are skipped unparsed. */
export function* entriesBackwards(places: Places, needle = '"id"'): Generator<LogEntry> {
  for (const path of logFiles(places).reverse()) yield* entriesIn(linesBackwards(path, needle));
}

/** Oldest first, holding one file at a time. */
export function* entriesForwards(places: Places, needle = '"id"'): Generator<LogEntry> {
  for (const path of logFiles(places)) yield* entriesIn([...linesBackwards(path, needle)].reverse());
}

export function entryWithId(places: Places, id: string): LogEntry {
  for (const entry of entriesBackwards(places, `"id":${JSON.stringify(id)}`)) return entry;
  throw new Refusal(`There is no change ${id} in the log. \`agentsync log\` lists them.`);
}
