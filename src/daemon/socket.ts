// One line to the daemon, and its reply.

import { lstatSync } from 'node:fs';
import { connect } from 'node:net';
import { ifPresent } from '../basics/errors.ts';
import type { Places } from '../state/places.ts';

export const SOCKET = 'daemon.sock';

/** A socket's path may be only about a hundred bytes long, so it is reached from inside its folder. */
function inStateFolder<T>({ state }: Places, work: () => T): T {
  const back = ifPresent(() => process.cwd()) ?? '/';
  process.chdir(state);
  try {
    return work();
  } finally {
    process.chdir(back);
  }
}

export function socketIdentity({ state }: Places): string | undefined {
  const stats = ifPresent(() => lstatSync(`${state}/${SOCKET}`));
  return stats && `${stats.ino} ${stats.ctimeMs}`;
}

/** Empty when no daemon is there, and undefined when it does not answer in time. */
export function exchange(places: Places, request: string, patience: number): Promise<string | undefined> {
  if (!socketIdentity(places)) return Promise.resolve('');
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    const socket = inStateFolder(places, () => connect(SOCKET));
    socket.setTimeout(patience, () => {
      resolve(undefined);
      socket.destroy();
    });
    socket.on('error', () => resolve(''));
    socket.on('data', (chunk: Buffer) => chunks.push(chunk));
    socket.on('end', () => resolve(Buffer.concat(chunks).toString()));
    socket.write(request);
  });
}
