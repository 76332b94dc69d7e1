// Files in our own state folder, which only the user may read.

import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import * as z from 'zod/mini';
import { digest } from '../basics/digest.ts';
import { ifPresent, isMissing, orNothing, Refusal } from '../basics/errors.ts';
import { child, parentOf } from '../basics/paths.ts';
import { lock } from '../files/lock.ts';
import { valueAt } from '../formats/settings/files.ts';
import type { Places } from './places.ts';

export const PRIVATE_FILE = 0o600;

/** Runs `write`, making the folder first if it turns out to be needed. */
export function inFolder<T>(folder: string, write: () => T): T {
  try {
    return write();
  } catch (error) {
    if (!isMissing(error)) throw error;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    return write();
  }
}

export function pathsIn(folder: string): string[] {
  return (ifPresent(() => readdirSync(folder)) ?? []).sort().map((name) => child(folder, name));
}

export function removeIfUnusedSince(cutoff: number, path: string): void {
  if ((statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) < cutoff) rmSync(path, { force: true });
}

/** Atomic. A `durable` file also survives a power cut. */
export function writeStateFile(path: string, content: string | Uint8Array, durable = false): void {
  // Not a UUID: loading node:crypto would be a sixth of a hook's work.
  const staged = `${path}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  const descriptor = inFolder(parentOf(path), () => openSync(staged, 'w', PRIVATE_FILE));
  try {
    writeFileSync(descriptor, content);
    if (durable) fsyncSync(descriptor);
    renameSync(staged, path);
  } catch (error) {
    rmSync(staged, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined when the file is absent or damaged: all that we keep this way can be worked out again. */
export function readStateJson<T extends { version: 1 }>(path: string, schema: z.ZodMiniType<T, T>): T | undefined {
  const text = ifPresent(() => readFileSync(path, 'utf8'));
  const value: unknown = orNothing(() => JSON.parse(text ?? 'null'));
  if (z.validate(schema, value)) return value;
  if (Number(valueAt(value, 'version')) > 1)
    throw new Refusal(`${path} was written by a newer agentsync. Upgrade this one.`, 1);
  return undefined;
}

/** The home folder may be a dotfiles repository, and history holds private text. */
export function keepStateOutOfGit({ state }: Places): void {
  const path = child(state, '.gitignore');
  if (!existsSync(path)) writeStateFile(path, '*\n');
}

/** For what only the processes that share this state folder work on. */
export function lockInState({ state }: Places, subject: string): Promise<Disposable> {
  mkdirSync(`${state}/locks`, { recursive: true, mode: 0o700 });
  return lock(`${state}/locks/${digest(subject)}`, subject);
}
