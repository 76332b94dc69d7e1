// The few questions we put to git. None takes a lock, runs a program of the repository's or uses the network.
import { codeOf } from '../text/errors.ts';
import { inside, nameOf, parentOf } from '../text/paths.ts';
import { ROOT_SOURCE_NAMES, type Vocabulary } from '../tools/vocabulary.ts';

const TIMEOUT_MS = 15_000;
const LINK_MODE = '120000';
const GUARDS = ['core.fsmonitor=false', 'core.hooksPath=/dev/null', 'protocol.allow=never'].flatMap((setting) => [
  '-c',
  setting,
]);

/** By path relative to the root. */
export type Tracked = Record<string, 'file' | 'link'>;

let baseEnvironment: NodeJS.ProcessEnv | undefined;

function run(
  cwd: string,
  args: readonly string[],
  env: NodeJS.ProcessEnv = {},
): { ok: boolean; stdout: string; stderr: string } {
  // Required here, because a pass that the cache answers starts no process.
  const { spawnSync } = require('node:child_process') as typeof import('node:child_process');
  // In a git hook, GIT_DIR and its kin would point every call at the hook's repository.
  baseEnvironment ??= Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_(GLOBAL|NOSYSTEM)$)/.test(name)),
  );
  const { status, stdout, stderr, error } = spawnSync('git', [...GUARDS, ...args], {
    cwd,
    env: {
      ...baseEnvironment,
      GIT_OPTIONAL_LOCKS: '0',
      GIT_NO_LAZY_FETCH: '1',
      GIT_ALLOW_PROTOCOL: '',
      LC_ALL: 'C',
      ...env,
    },
    encoding: 'utf8',
    stdio: ['ignore', 'pipe', 'pipe'],
    timeout: TIMEOUT_MS,
    killSignal: 'SIGKILL',
    maxBuffer: 2 ** 28,
  });
  if (error)
    throw new Error(codeOf(error) === 'ENOENT' ? 'git is not on the PATH' : `git did not answer (${codeOf(error)})`);
  return { ok: status === 0, stdout, stderr };
}

function runAt(root: string, args: readonly string[]): ReturnType<typeof run> {
  return run(root, ['--work-tree=.', ...args], { GIT_CEILING_DIRECTORIES: parentOf(root) });
}

/** The tracked files that can have to do with instructions. */
export function listTracked(root: string, { slots, ruleFolders, skillFolders }: Vocabulary): Tracked {
  const names = slots.filter((slot) => !slot.endsWith('.md')).map((slot) => `*${nameOf(slot)}`);
  const pathspecs = [
    '*.md',
    '*.mdc',
    ...names,
    ...ROOT_SOURCE_NAMES,
    ...ruleFolders.map(({ folder }) => folder),
    ...skillFolders,
  ];
  const { ok, stdout, stderr } = runAt(root, ['ls-files', '--stage', '-z', '--', ...new Set(pathspecs)]);
  if (!ok) throw new Error(`git says: ${stderr.split('\n', 1)[0]?.replace(/^(fatal|error): /, '')}`);
  const records = stdout.split('\0').filter(Boolean);
  return Object.fromEntries(
    records.map((record) => [record.slice(record.indexOf('\t') + 1), record.startsWith(LINK_MODE) ? 'link' : 'file']),
  );
}

export function textAtHead(root: string, path: string): string | undefined {
  const { ok, stdout } = runAt(root, ['cat-file', 'blob', `HEAD:${inside(root, path)}`]);
  return ok ? stdout : undefined;
}

export function isIgnoredByGit(root: string, path: string): boolean {
  return runAt(root, ['check-ignore', '--quiet', '--', `./${inside(root, path)}`]).ok;
}

export function globalIgnoreFile(): string | undefined {
  return run('/', ['config', '--path', '--get', 'core.excludesFile']).stdout.trim() || undefined;
}
