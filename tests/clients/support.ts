// Installs the pinned clients, and runs one in a sandbox against the recorder.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { BUILT_IN_TOOLS } from '../../src/tools/index.ts';
import { record } from '../../src/verify/client.ts';
import { findIsolation } from '../../src/verify/isolation.ts';
import { RECIPES } from '../../src/verify/recipes.ts';
import { isAgentTurn } from '../../src/verify/recorder.ts';
import { which } from '../support/sandbox.ts';

const PINNED = {
  'claude@2.1.271': ['@anthropic-ai/claude-code', '2.1.271'],
  'claude@2.1.358': ['@anthropic-ai/claude-code', '2.1.358'],
  codex: ['@openai/codex', '0.177.4'],
  copilot: ['@github/copilot', '1.0.102'],
  gemini: ['@google/gemini-cli', '0.72.0'],
  opencode: ['opencode-ai', '1.19.5'],
  qwen: ['@qwen-code/qwen-code', '0.24.4'],
  cline: ['cline', '3.0.76'],
};

/** Each is also an entry for AGENTSYNC_TOOLS. */
export const CLIENTS = Object.keys(PINNED);
export const CLAUDES = CLIENTS.filter((client) => idOf(client) === 'claude');

const CACHE = path.resolve(process.env.AGENT_CLIENTS || path.join(os.homedir(), '.cache/agent-clients'));
/** What the clients and their shell tools call, besides the sandbox's own programs. */
const PROGRAMS = ['bash', 'env', 'ls', 'grep', 'head', 'tail'];

export function idOf(client) {
  return client.split('@')[0];
}

export function toolOf(client) {
  return BUILT_IN_TOOLS.find(({ id }) => id === idOf(client));
}

function commandOf(client) {
  return path.join(CACHE, client, 'node_modules/.bin', idOf(client));
}

function isInstalled(client) {
  const [name, version] = PINNED[client];
  const manifest = path.join(CACHE, client, 'node_modules', name, 'package.json');
  return fs.existsSync(commandOf(client)) && JSON.parse(fs.readFileSync(manifest, 'utf8')).version === version;
}

/** For `beforeAll`. A client appears by rename, so test files may install the same one at once. */
export async function install(...clients) {
  for (const client of clients.filter((each) => !isInstalled(each))) {
    fs.mkdirSync(CACHE, { recursive: true });
    const staging = fs.mkdtempSync(path.join(CACHE, '.installing-'));
    try {
      const args = ['install', '--prefix', staging, '--no-audit', '--no-fund', PINNED[client].join('@')];
      await promisify(execFile)('npm', args, { cwd: staging });
      if (isInstalled(client)) continue;
      fs.rmSync(path.join(CACHE, client), { recursive: true, force: true });
      fs.renameSync(staging, path.join(CACHE, client));
    } finally {
      fs.rmSync(staging, { recursive: true, force: true });
    }
  }
}

const isolation = findIsolation();

/** Puts a client on the sandbox's PATH, and returns its command. */
export function provide(box, client) {
  if (isolation.whyNot) throw new Error(`Real clients need a loopback-only network namespace: ${isolation.whyNot}.`);
  const links = [[idOf(client), commandOf(client)], ...PROGRAMS.map((name) => [name, which(name)])];
  box.bin.write(Object.fromEntries(links.map(([name, link]) => [name, { link }])));
  return commandOf(client);
}

/** The call with which a client reads a file. */
export function readCall(client, file) {
  return RECIPES[idOf(client)].read(file);
}

/**
 * Runs a client in a sandbox's folder, and resolves with `{ requests, turns, code, output }`; `turns` are the requests
 * that offer tools. Options:
 * - `start`: a subfolder to start in.
 * - `steps`: the model's answer to each turn, a call `{ name, input }` or a list of parallel calls.
 * - `reply(request)`: answers the turns in place of `steps`; it may be async.
 * - `stopEarly`: kills the client at the turn after the last step. Cline never ends without it.
 * - `prompt`, `flags`, `env`, and `home`, which is the sandbox's unless given.
 */
export async function runClient(client, folder, { start = '.', steps = [], reply, stopEarly, ...options } = {}) {
  const box = folder.sandbox;
  const pending = [...steps];
  const next = reply ?? (() => pending.shift());
  const recording = await record({
    tool: toolOf(client),
    recipe: RECIPES[idOf(client)],
    command: provide(box, client),
    cwd: folder.path(start),
    home: box.home.root,
    path: [box.bin.root],
    isolation,
    script: async (request) => (isAgentTurn(request) ? [(await next(request)) ?? []].flat() : []),
    enough: (requests) => stopEarly && requests.filter(isAgentTurn).length > steps.length,
    ...options,
  });
  const turns = recording.requests.filter(isAgentTurn);
  if (recording.timedOut || recording.requests.length === 0)
    throw new Error(`${client} ${recording.timedOut ? 'timed out' : 'sent nothing'}:\n${recording.output}`);
  return { ...recording, turns };
}

/** How often a request holds `text`. */
export function timesIn(request, text) {
  return JSON.stringify(request).split(JSON.stringify(text).slice(1, -1)).length - 1;
}
