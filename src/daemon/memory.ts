import { setFlagsFromString } from 'node:v8';

const FLAGS = [
  '--semi-space-growth-factor=1',
  '--optimize-for-size',
  '--no-opt',
  // Or the garbage of several passes piles up before a collection begins.
  '--heap-growing-percent=10',
  '--incremental-marking-soft-trigger=20',
];

/**
 * V8 trades memory for speed, which suits a command but not a process that idles for months. Without these it keeps
 * about twice the memory after a burst of edits.
 */
export function favourSmallHeap(): void {
  for (const flag of FLAGS) setFlagsFromString(flag);
  // More threads only contend over chokidar's many small reads, and each holds memory.
  process.env.UV_THREADPOOL_SIZE ??= '1';
}
