// Changes one entry of a settings file that its tool may be rewriting at the same time.

import { lstatSync, mkdirSync, rmdirSync } from 'node:fs';
import { codeOf, orNothing } from '../basics/errors.ts';
import { sleep } from '../basics/sleep.ts';
import { type EntryKey, entriesIn, withEntry, withoutEmptyTable } from '../formats/settings/entries.ts';
import { holdsSecret } from '../formats/settings/secrets.ts';
import type { Scaffold } from '../snapshot/snapshot.ts';
import { ABSENT, type Entry, fileOf, sameEntry } from '../snapshot/world.ts';
import { readEntry } from './disk.ts';
import { Raced, type Site, write } from './writer.ts';

/** `before` and `after` are the entry alone. */
export interface EntryWrite {
  path: string;
  key: EntryKey;
  before: Entry;
  after: Entry;
  scaffold?: Scaffold;
}

const POLL_MS = 20;
/** After this long Claude Code takes its lock for abandoned. */
const STALE_MS = 10_000;

function entryOf(file: Entry, path: string, [table, name]: EntryKey): Entry {
  if (file.kind === 'absent') return ABSENT;
  const entries = file.kind === 'file' && !file.bytes ? orNothing(() => entriesIn(path, file.text, table)) : undefined;
  if (!entries) return { kind: 'unreadable', cause: 'its file cannot be read' };
  return entries.has(name) ? fileOf(entries.get(name) ?? '') : ABSENT;
}

/** The entry as it is right now. */
export function readSettingsEntry(path: string, key: EntryKey): Entry {
  return entryOf(readEntry(path), path, key);
}

/** Claude Code reads and saves its file while it holds a folder of this name. */
function toolsLock(path: string): Disposable {
  const folder = `${path}.lock`;
  for (const started = Date.now(); ; sleep(POLL_MS)) {
    try {
      mkdirSync(folder);
      break;
    } catch (error) {
      if (codeOf(error) !== 'EEXIST') throw error;
    }
    if (Date.now() - (lstatSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? Date.now()) > STALE_MS) break;
    if (Date.now() - started > STALE_MS) throw new Raced(path);
  }
  return { [Symbol.dispose]: () => orNothing(() => rmdirSync(folder)) };
}

function edited(file: Entry, { path, key, after, scaffold }: EntryWrite): Entry {
  const text = withEntry(
    path,
    file.kind === 'file' ? file.text : '',
    key,
    after.kind === 'file' ? after.text : undefined,
  );
  if (after.kind === 'file') return { ...fileOf(text), mode: holdsSecret(after.text) ? 0o600 : undefined };
  const rest = scaffold ? withoutEmptyTable(path, text, key[0]) : text;
  return scaffold === 'file' && /^(\{\})?$/.test(rest.trim()) ? ABSENT : fileOf(rest);
}

/** The rest of the file may have changed since the plan. The entry may not. */
export function writeEntry(site: Site, change: EntryWrite): void {
  const { path, key } = change;
  using _lock = site.isPrivate && readEntry(path).kind === 'file' ? toolsLock(path) : undefined;
  const before = readEntry(path);
  if (!sameEntry(entryOf(before, path, key), change.before)) throw new Raced(path);
  write(site, { path, before, after: edited(before, change), durable: true });
}
