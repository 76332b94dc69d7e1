// Notices that the package this process runs from has been replaced or removed.
import { statSync } from 'node:fs';
import { ENTRY_FILE } from '../installation.ts';

const LOOK_EVERY_MS = 2000;
/** A reinstall leaves a gap with no package. */
const LOOKS_UNTIL_REMOVED = 5;

function identity(): string | undefined {
  try {
    const { ino, mtimeMs, size } = statSync(ENTRY_FILE);
    return `${ino} ${mtimeMs} ${size}`;
  } catch {
    return undefined;
  }
}

/** Polls, because a watch would go with the folder, and there may be none to spare. */
export function watchInstall(onChange: (change: 'replaced' | 'removed') => void): void {
  let running = identity();
  let previous = running;
  let missing = 0;
  setInterval(() => {
    const current = identity();
    missing = current ? 0 : missing + 1;
    if (missing === LOOKS_UNTIL_REMOVED) onChange('removed');
    // Seen twice, so that npm has finished unpacking.
    if (current && current !== running && current === previous) {
      running = current;
      onChange('replaced');
    }
    previous = current;
  }, LOOK_EVERY_MS).unref();
}
