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

const EAGER = { '--heap-growing-percent': 10, '--incremental-marking-soft-trigger': 20 };
const EAGER_MS = 60_000;

let easing: NodeJS.Timeout | undefined;

function setEager(isOn: boolean): void {
  for (const [flag, value] of Object.entries(EAGER)) setFlagsFromString(`${flag}=${isOn ? value : 0}`);
}

/** Edits in a large project pile up garbage. Collecting early all the time would make a sweep half as dear again. */
export function collectEarlyForAWhile(): void {
  setEager(true);
  clearTimeout(easing);
  easing = setTimeout(setEager, EAGER_MS, false).unref();
}
