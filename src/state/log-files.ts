// The files of the change log.
import type { Places } from './places.ts';
import { pathsIn, removeIfUnusedSince } from './state-files.ts';

export const ROTATE_AT_BYTES = 8 * 2 ** 20;
const MAX_LOG_FILES = 32;

export function liveLogFile({ state }: Places): string {
  return `${state}/log/changes.jsonl`;
}

/** Oldest first. A rotated file is named `changes.TIME.jsonl`, which sorts before the live one. */
export function logFiles({ state }: Places): string[] {
  return pathsIn(`${state}/log`).filter((path) => /\/changes\.(\d+\.)?jsonl$/.test(path));
}

export function pruneLog(places: Places, cutoff: number): void {
  for (const [age, path] of logFiles(places).reverse().entries()) {
    removeIfUnusedSince(age < MAX_LOG_FILES ? cutoff : Number.POSITIVE_INFINITY, path);
  }
}
