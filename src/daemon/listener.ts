// The daemon's end of the socket, which also makes it the only one.

import { rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import { codeOf, Refusal } from '../basics/errors.ts';
import type { Places } from '../state/places.ts';
import { lockInState } from '../state/state-files.ts';
import { ask } from './control.ts';
import { SOCKET, socketIdentity } from './socket.ts';

export interface Listener {
  /** False once the socket has been deleted, along with the state folder perhaps. */
  isReachable(): boolean;
  close(): void;
}

type Answerer = (request: string) => Promise<string>;

function serve(answer: Answerer): Server {
  return createServer((socket) => {
    socket.on('error', () => socket.destroy());
    socket.once('data', async (request) => socket.end(await answer(String(request))));
  });
}

/** Leaves the process in the state folder, so that it holds no other disk and can remove its socket at the end. */
export async function listen(places: Places, answer: Answerer): Promise<Listener> {
  const found = socketIdentity(places);
  const other = await ask(places, 'status');
  const refusal = new Refusal(
    `agentsync is already running${typeof other === 'object' ? ` (pid ${other.pid})` : ''}. See \`agentsync status\`.`,
    1,
  );
  if (other !== 'absent') throw refusal;

  const server = serve(answer);
  using _lock = await lockInState(places, 'the daemon socket');
  process.chdir(places.state);
  // A daemon that started since we asked has made a new socket.
  if (socketIdentity(places) === found) rmSync(SOCKET, { force: true });
  await new Promise<void>((resolve, reject) => {
    server.once('error', (error) => reject(codeOf(error) === 'EADDRINUSE' ? refusal : error)).listen(SOCKET, resolve);
  });
  const own = socketIdentity(places);
  return { isReachable: () => socketIdentity(places) === own, close: () => server.close() };
}
