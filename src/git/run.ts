// The only code that starts git. No call takes a lock, runs a program of the repository's or uses the network.

import pLimit from 'p-limit';
import { codeOf } from '../basics/errors.ts';
import { parentOf } from '../basics/paths.ts';
import type { Environment } from '../tools/tool.ts';

/** A checkout, and the variables of the user's shell that a daemon may lack. */
export interface GitSite {
  root: string;
  env: Environment;
}

/** Git would not answer. */
export class GitFailure extends Error {}

const TIMEOUT_MS = 15_000;
const GUARDS = ['core.fsmonitor=', 'core.hooksPath=/dev/null', 'protocol.allow=never'].flatMap((each) => ['-c', each]);
const QUIETLY = { GIT_OPTIONAL_LOCKS: '0', GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' };
/** The queue of passes keeps the usual number low. This leaves room for the rest when a great many calls hang. */
const inTurn = pLimit(256);

let inherited: Environment | undefined;

function start({ root, env }: GitSite, args: readonly string[], input: string | undefined): Promise<Buffer> {
  // Required here, because a pass that the cache answers starts no process.
  const { spawn } = process.getBuiltinModule('node:child_process');
  // In a git hook, GIT_DIR and its kin would point every call at the hook's repository.
  inherited ??= Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_)/.test(name)));
  const git = spawn('git', [...GUARDS, '--work-tree=.', ...args], {
    cwd: root,
    env: { ...inherited, ...env, ...QUIETLY, GIT_CEILING_DIRECTORIES: parentOf(root) },
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  const [output, complaint]: [Buffer[], Buffer[]] = [[], []];
  git.stdout?.on('data', (chunk: Buffer) => output.push(chunk));
  git.stderr?.on('data', (chunk: Buffer) => complaint.push(chunk));
  git.stdin?.on('error', () => {}).end(input);

  const { promise, resolve, reject } = Promise.withResolvers<Buffer>();
  const fail = (message: string): void => reject(new GitFailure(message));
  // Not spawn's own timeout, which waits for the pipes that a hung git's children keep open.
  const timer = setTimeout(() => {
    for (const stream of git.stdio) stream?.destroy();
    git.kill('SIGKILL');
    git.unref();
    fail(`git did not answer in ${TIMEOUT_MS / 1000} seconds`);
  }, TIMEOUT_MS);
  git.on('error', (error) =>
    fail(codeOf(error) === 'ENOENT' ? 'git is not on the PATH' : `git did not start (${codeOf(error)})`),
  );
  git.on('close', (status) => {
    const said = Buffer.concat(complaint).toString();
    // 1 is a plain "no".
    if (status === 0 || (status === 1 && !/^(fatal|error): /m.test(said))) resolve(Buffer.concat(output));
    else fail(`git says: ${/^(?:fatal|error): (.*)/m.exec(said)?.[1] ?? `exit code ${status}`}`);
  });
  return promise.finally(() => clearTimeout(timer));
}

/** Resolves to what git prints. */
export function runGit(site: GitSite, args: readonly string[], input?: string): Promise<Buffer> {
  return inTurn(start, site, args, input);
}
