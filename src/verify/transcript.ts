// Which instruction files Claude Code loaded in its latest real session. Transcripts are private and can be huge, so
// reading stops at the first answer, and only the record that lists the files is parsed.
import { closeSync, lstatSync, openSync, readdirSync, readSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { orNothing } from '../basics/errors.ts';
import { child, isWithin } from '../basics/paths.ts';
import { SAFE_READ } from '../files/disk.ts';
import { valueAt } from '../formats/settings/files.ts';

export interface PastSession {
  /** When it was last written to. */
  time: string;
  start: string;
  version?: string;
  files: string[];
}

const CHUNK_BYTES = 2 ** 18;
const MAX_BYTES = 2 ** 25;
const MAX_TRANSCRIPTS = 50;
/** Claude Code cuts a folder's name here and adds a hash. */
const MAX_NAME = 200;

function* firstLines(path: string): Generator<string> {
  const descriptor = openSync(path, SAFE_READ);
  const [chunk, decoder] = [Buffer.alloc(CHUNK_BYTES), new StringDecoder()];
  try {
    let unfinished = '';
    for (let total = 0, size = 1; size > 0 && total < MAX_BYTES; total += size) {
      size = readSync(descriptor, chunk);
      const lines = decoder.write(chunk.subarray(0, size)).split('\n');
      lines[0] = unfinished + lines[0];
      unfinished = lines.pop() ?? '';
      yield* lines;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A quote inside a message is escaped, so this matches only a real key. */
function field(line: string, key: string): string | undefined {
  const quoted = new RegExp(`"${key}":("(?:[^"\\\\]|\\\\.)*")`).exec(line)?.[1];
  return quoted && (JSON.parse(quoted) as string);
}

/** Undefined for a session that never reached the model. */
function openingOf(path: string, root: string): Omit<PastSession, 'time'> | undefined {
  for (const line of firstLines(path)) {
    const listsFiles = line.includes('"attachment":{"type":"instructions"');
    if (!listsFiles && !line.includes('"type":"assistant"')) continue;
    const start = field(line, 'cwd');
    if (!start || !isWithin(root, start)) return undefined;
    const listed = listsFiles ? [valueAt(JSON.parse(line), 'attachment', 'files')].flat() : [];
    const files = listed.map((file) => valueAt(file, 'path')).filter((file) => typeof file === 'string');
    return { start, version: field(line, 'version'), files };
  }
  return undefined;
}

/** Transcripts come and go, and one may be unreadable or cut short. */
export function latestClaudeSession(ownFolder: string, root: string): PastSession | undefined {
  const pathsIn = (folder: string, wanted: (name: string) => boolean): string[] =>
    (orNothing(() => readdirSync(folder)) ?? []).filter(wanted).map((name) => child(folder, name));
  // The encoding loses information, so it only narrows the search.
  const encoded = root.replace(/[^A-Za-z0-9]/g, '-').slice(0, MAX_NAME);
  const newestFirst = pathsIn(child(ownFolder, 'projects'), (name) => `${name}-`.startsWith(`${encoded}-`))
    .flatMap((folder) => pathsIn(folder, (name) => name.endsWith('.jsonl')))
    .map((path) => ({ path, modified: orNothing(() => lstatSync(path).mtimeMs) ?? 0 }))
    .sort((a, b) => b.modified - a.modified);
  for (const { path, modified } of newestFirst.slice(0, MAX_TRANSCRIPTS)) {
    const opening = orNothing(() => openingOf(path, root));
    if (opening) return { time: new Date(modified).toISOString(), ...opening };
  }
  return undefined;
}
