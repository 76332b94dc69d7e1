// pino writes the change log, and the diagnostics of the daemon and the hook. A pass with nothing to do never loads it.

import { appendFileSync, renameSync, statSync } from 'node:fs';
import type { Logger } from 'pino';
import { remember } from '../basics/collections.ts';
import { ifPresent, orNothing } from '../basics/errors.ts';
import { parentOf } from '../basics/paths.ts';
import { liveLogFile, pruneLog, ROTATE_AT_BYTES } from './log-files.ts';
import type { Places } from './places.ts';
import { inFolder, PRIVATE_FILE } from './state-files.ts';

const MAX_DIAGNOSTICS_BYTES = 2 ** 18;

const loggers = new Map<string, Logger>();

/** Opens the file for each line, so that several processes can write it and any can rotate it. */
function append(path: string, line: string, maxBytes: number, rotate: () => void): void {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) >= maxBytes) ifPresent(rotate);
  inFolder(parentOf(path), () => appendFileSync(path, line, { mode: PRIVATE_FILE }));
}

function loggerFor(path: string, level: string, write: (line: string) => void): Logger {
  return remember(loggers, path, () => {
    const pino = require('pino') as typeof import('pino');
    return pino({ level, base: { v: 1 }, timestamp: pino.stdTimeFunctions.isoTime }, { write });
  });
}

/** Logging throws when the line cannot be written, so that no change goes unrecorded. */
export function changeLog(places: Places): Logger {
  const path = liveLogFile(places);
  const rotate = (): void => {
    renameSync(path, path.replace(/jsonl$/, `${Date.now()}.jsonl`));
    pruneLog(places, 0);
  };
  return loggerFor(path, 'info', (line) => append(path, line, ROTATE_AT_BYTES, rotate));
}

/** With nowhere to write these, the work must still go on. */
export function diagnostics({ state }: Places, name: 'daemon' | 'hook'): Logger {
  const path = `${state}/log/${name}.jsonl`;
  const rotate = (): void => renameSync(path, `${path}.old`);
  const level = process.env.AGENTSYNC_DEBUG ? 'debug' : 'info';
  return loggerFor(path, level, (line) => orNothing(() => append(path, line, MAX_DIAGNOSTICS_BYTES, rotate)));
}
