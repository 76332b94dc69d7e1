// A stamp is a number that changes whenever a file, or a folder's list of names, does.

import { lstatSync, realpathSync, type Stats } from 'node:fs';
import { ifPresent } from '../basics/errors.ts';

export type Stamps = Map<string, number>;

export const NOT_THERE = 0;
/** Matches any folder, for one whose contents do not matter. */
export const ANY_FOLDER = 1;
/** Matches nothing. */
export const UNSETTLED = -1;

const QUIET = { throwIfNoEntry: false } as const;

let onStamping: (() => void) | undefined;

/** Every stretch of a pass takes stamps, so they show that a disk is still answering. */
export function listenToStamping(listener: () => void): void {
  onStamping = listener;
}

function mix({ ctimeMs, mtimeMs, ino, size }: Stats): number {
  onStamping?.();
  const rest = (Math.imul(ino, 0x9e3779b1) ^ Math.imul(size, 0x85ebca6b) ^ Math.imul(mtimeMs, 0xc2b2ae35)) >>> 12;
  return (Math.round(ctimeMs * 1000) >>> 0) * 2 ** 20 + rest + 2;
}

/** To be taken before reading. A second change within the clock tick of the first would leave the same times. */
export function stampOf(stats: Stats | undefined): number {
  if (!stats) return NOT_THERE;
  const tick = stats.ctimeMs % 1000 === 0 ? 2100 : 30;
  const stamp = mix(stats);
  return Math.abs(Date.now() - stats.ctimeMs) < tick ? UNSETTLED : stamp;
}

export function stampAt(path: string): number {
  try {
    return stampOf(lstatSync(path, QUIET));
  } catch {
    return UNSETTLED;
  }
}

export function holds(path: string, stamp: number): boolean {
  try {
    const stats = lstatSync(path, QUIET);
    if (!stats) return stamp === NOT_THERE;
    return stamp === ANY_FOLDER ? stats.isDirectory() : stamp === mix(stats);
  } catch {
    return false;
  }
}

/** Stamps a path and, if it is a link, what it leads to: dotfiles managers link these files. */
export function stampThrough(path: string, stamps: Stamps): string {
  const real = ifPresent(() => realpathSync.native(path)) ?? path;
  for (const each of [path, real]) stamps.set(each, stampAt(each));
  return real;
}

/** For a file that is only ever replaced by a rename, whose stamp is good at once. */
export function stampOfReplaced(path: string): number {
  const stats = lstatSync(path, QUIET);
  return stats ? mix(stats) : NOT_THERE;
}
