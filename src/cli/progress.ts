// How far a long run over many projects has come.

import { fstatSync } from 'node:fs';
import type { Progress } from '../sync/fleet/fleet.ts';
import { count, withCommas } from '../wording/words.ts';

const FIRST_SHOWN_MS = 500;
const REDRAW_MS = 100;
const CLEAR_LINE = '\r\x1b[K';

export function progressInWords({ done, total }: Progress): string {
  return `${withCommas(done)} of ${count(total, 'repository', 'repositories')} done`;
}

/** Keeps one line current on a terminal while `work` runs, and then takes it away. */
export async function withProgress<T>(work: (tell: (progress: Progress) => void) => Promise<T>): Promise<T> {
  // Opening process.stderr loads Node's networking.
  if (process.env.TERM === 'dumb' || !fstatSync(2).isCharacterDevice()) return work(() => {});
  const started = performance.now();
  let latest: Progress | undefined;
  let isShown = false;
  const timer = setInterval(() => {
    if (!latest?.total || performance.now() - started < FIRST_SHOWN_MS || !process.stderr.isTTY) return;
    process.stderr.write(CLEAR_LINE + progressInWords(latest));
    isShown = true;
  }, REDRAW_MS);
  try {
    return await work((progress) => {
      latest = progress;
    });
  } finally {
    clearInterval(timer);
    if (isShown) process.stderr.write(CLEAR_LINE);
  }
}
