import { setFlagsFromString } from 'node:v8';

/**
 * V8 trades memory for speed, which suits a command but not a process that idles for months. Without these it keeps
 * about twice the memory after a burst of edits.
 */
export function favourSmallHeap(): void {
  for (const flag of ['--semi-space-growth-factor=1', '--optimize-for-size', '--no-opt']) setFlagsFromString(flag);
  // More threads only contend over chokidar's many small reads, and each holds memory.
  process.env.UV_THREADPOOL_SIZE ??= '1';
}
