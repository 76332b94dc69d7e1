// A process group, in a namespace where there is one, whose programs can reach a server of ours on loopback.
import { spawn } from 'node:child_process';
import type { Server } from 'node:http';
import type { AddressInfo, Server as Listener } from 'node:net';
import type { Environment } from '../tools/tool.ts';
import type { Isolation } from './isolation.ts';

export interface Launch {
  command: string;
  args: readonly string[];
  cwd: string;
  env: Environment;
}

export interface Cell {
  url: string;
  /** Resolves with the exit code, or null when the program was killed or could not start. */
  run(launch: Launch): Promise<number | null>;
  kill(): void;
  /** Kills all that still runs, and resolves with the end of what was printed. */
  close(): Promise<string>;
}

// A socket belongs to the namespace it was made in, so the warden opens one there and hands it out. It takes its
// group down when we go, however we go.
const WARDEN = `
const listener = require('node:net').createServer().listen(0, '127.0.0.1', () =>
  process.send('listening', listener, () => listener.close()));
process.on('disconnect', () => process.kill(0, 'SIGKILL'));
process.on('message', ({ command, args, cwd, env }) =>
  require('node:child_process').spawn(command, args, { cwd, env, stdio: ['ignore', 1, 2] })
    .on('error', (error) => { console.error(error.message); process.send({ code: null }); })
    .on('exit', (code) => process.send({ code })));
`;

const KEPT_OUTPUT = 65_536;
const DRAIN_MS = 500;

export async function openCell({ prefix }: Isolation, server: Server): Promise<Cell> {
  const [command = '', ...args] = [...prefix, process.execPath, '-e', WARDEN];
  const warden = spawn(command, args, { cwd: '/', env: {}, detached: true, stdio: ['ignore', 'pipe', 'pipe', 'ipc'] });
  let output = '';
  for (const stream of [warden.stdout, warden.stderr])
    stream?.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_OUTPUT);
    });
  const closed = new Promise<null>((resolve) => warden.once('close', () => resolve(null)));
  // A program that left the group would hold the pipes open.
  warden.once('exit', () => setTimeout(() => warden.stdio.map((pipe) => pipe?.destroy()), DRAIN_MS).unref());

  const listener = await new Promise<Listener>((resolve, reject) => {
    warden.once('message', (_, handle) => resolve(handle as Listener)).on('error', reject);
    closed.then(() => reject(new Error(output.trim() || 'the recorder could not start')));
  });
  listener.on('connection', (socket) => server.emit('connection', socket));

  let killed = false;
  const kill = (): void => {
    if (warden.pid && !killed && warden.exitCode === null && warden.signalCode === null)
      process.kill(-warden.pid, 'SIGKILL');
    killed = true;
  };
  return {
    url: `http://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    run: (launch) =>
      new Promise((resolve) => {
        // A failed send means that the warden is gone, which `closed` reports.
        warden.once('message', ({ code }: { code: number | null }) => resolve(code)).send(launch, () => {});
        closed.then(resolve);
      }),
    kill,
    async close() {
      kill();
      listener.close();
      await closed;
      return output;
    },
  };
}
