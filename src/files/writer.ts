// The only code that writes a person's files. Each write is atomic, goes through no link, and happens only if the
// path still holds what the plan saw there.

import { randomUUID } from 'node:crypto';
import {
  accessSync,
  close,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fchownSync,
  fstatSync,
  fsyncSync,
  linkSync,
  lstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  type Stats,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { codeOf, orNothing } from '../basics/errors.ts';
import { chain, child, parentOf } from '../basics/paths.ts';
import { type Entry, fileFromBytes, sameEntry } from '../snapshot/world.ts';
import { readEntry, SAFE_READ } from './disk.ts';

/** The path changed between the plan and the write. Nothing was written; plan again. */
export class Raced extends Error {}

export interface Site {
  /** An existing real folder. Only folders below it are made. */
  top: string;
  /** Where a file is put together before it moves into place; by default, beside that place. */
  staging?: string;
  /** New files are for the user's eyes only. */
  isPrivate?: boolean;
}

export interface Write {
  path: string;
  before: Entry;
  after: Entry;
  /** The write is void if this has gone. */
  source?: string;
  /** Flushed to the disk before it takes the old version's place. */
  durable?: boolean;
}

export interface WriteListener {
  /** Called before the old version goes. If it throws, nothing is written. */
  replacing(): void;
  /** Someone wrote this into the old file at the very moment it was replaced. */
  rescued(entry: Entry): void;
}

const STAGING_PREFIX = '.agentsync-tmp';
const STAGED_NAME = /^\.agentsync-tmp(-[\da-f-]{36})?$/;

export function refusesLinks(error: unknown): boolean {
  return ['EPERM', 'ENOTSUP', 'EOPNOTSUPP', 'ENOSYS'].includes(codeOf(error) ?? '');
}

function prepareFolders({ top }: Site, { path, before }: Write): void {
  for (const folder of chain(top, parentOf(path))) {
    const stats = lstatSync(folder, { throwIfNoEntry: false });
    if (!stats && folder !== top && before.kind === 'absent') mkdirSync(folder);
    else if (!stats?.isDirectory()) throw new Raced(folder);
  }
}

/** The group bits of a mode mean other people under another group. Only root may give a file to another user. */
function keepOwners(descriptor: number, { uid, gid }: Stats): void {
  orNothing(() => fchownSync(descriptor, -1, gid));
  orNothing(() => fchownSync(descriptor, uid, -1));
}

function stage(site: Site, staged: string, { path, before, after, durable }: Write): void {
  if (after.kind === 'link') symlinkSync(after.target, staged);
  if (after.kind !== 'file') return;
  const old = before.kind === 'file' ? lstatSync(path) : undefined;
  const mode = after.mode ?? (old && old.mode & 0o777);
  const descriptor = openSync(staged, 'wx', mode ?? (site.isPrivate ? 0o600 : 0o666));
  try {
    // The umask may have taken bits away. Some disks refuse any change of mode, so it is made only then.
    if (mode !== undefined && (fstatSync(descriptor).mode & mode) !== mode) fchmodSync(descriptor, mode);
    if (old) keepOwners(descriptor, old);
    writeFileSync(descriptor, after.bytes ?? after.text);
    if (durable) fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Whether `now` is closed to a reader of `before`. A mode that was planned from `before` would open it again. */
function wasClosed(before: Entry, now: Entry): boolean {
  return before.kind === 'file' && now.kind === 'file' && ((before.mode ?? 0) & ~(now.mode ?? 0) & 0o044) !== 0;
}

function expect(path: string, before: Entry): void {
  const now = readEntry(path);
  if (!sameEntry(now, before) || wasClosed(before, now)) throw new Raced(path);
}

/** Unlike a rename, a hard link fails if someone got there first. */
function create(staged: string, { path, before }: Write): void {
  try {
    linkSync(staged, path);
  } catch (error) {
    if (!refusesLinks(error)) throw error;
    expect(path, before);
    renameSync(staged, path);
  }
}

function replace(
  site: Site,
  staged: string,
  { path, before, after }: Write,
  listener: WriteListener | undefined,
): void {
  expect(path, before);
  accessSync(parentOf(path), constants.W_OK);
  if (before.kind === 'file' && after.kind === 'file') accessSync(path, constants.W_OK);
  listener?.replacing();
  const old = before.kind === 'file' ? openSync(path, SAFE_READ) : undefined;
  try {
    expect(path, before);
    if (after.kind === 'absent') unlinkSync(path);
    else renameSync(staged, path);
    const last =
      old === undefined ? before : { ...fileFromBytes(readFileSync(old)), mode: fstatSync(old).mode & 0o777 };
    if (sameEntry(last, before)) return;
    listener?.rescued(last);
    // Theirs is the later write, so it takes the place of ours.
    write(site, { path, before: after, after: last });
    throw new Raced(path);
  } finally {
    // Not waited for: the disk frees the old version now, which can take as long as the rest of a pass's writing.
    if (old !== undefined) close(old, () => {});
  }
}

export function write(site: Site, change: Write, listener?: WriteListener): void {
  const { path, before, after, source } = change;
  if (source !== undefined && !existsSync(source)) throw new Raced(source);
  prepareFolders(site, change);
  const staged = child(site.staging ?? parentOf(path), `${STAGING_PREFIX}-${randomUUID()}`);
  const isNewLink = before.kind === 'absent' && after.kind === 'link';
  try {
    if (isNewLink) symlinkSync(after.target, path);
    else {
      stage(site, staged, change);
      if (before.kind === 'absent') create(staged, change);
      else replace(site, staged, change, listener);
    }
  } catch (error) {
    throw codeOf(error) === 'EEXIST' || codeOf(error) === 'ENOENT' ? new Raced(path) : error;
  } finally {
    if (!isNewLink) discard(staged);
  }
}

function discard(staged: string): void {
  if (lstatSync(staged, { throwIfNoEntry: false })) unlinkSync(staged);
}

/** Removes what a process that was killed left staged in `folder`. */
export function discardLeftovers(folder: string): void {
  for (const name of readdirSync(folder)) if (STAGED_NAME.test(name)) discard(child(folder, name));
}

/** Removes those of `folders`, deepest last, that are empty. Stops at the first that is not. */
export function removeEmptyFolders(folders: readonly string[]): void {
  for (const folder of folders.toReversed()) {
    try {
      rmdirSync(folder);
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') return;
    }
  }
}
