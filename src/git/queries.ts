// The questions that we put to git. Paths are relative to the checkout.
import * as z from 'zod/mini';
import { unique } from '../basics/collections.ts';
import { GitFailure, type GitSite, runGit } from './run.ts';

/** `local` is a file whose edits git has been told to overlook. */
export const trackedSchema = z.record(z.string(), z.enum(['file', 'link', 'local', 'unmerged']));
export type Tracked = z.infer<typeof trackedSchema>;

/** The line that decides whether a path is ignored. */
export interface IgnoreMatch {
  file: string;
  pattern: string;
}

/** An entry of git's index. */
export interface Staged {
  name: string;
  kind: 'file' | 'link' | 'submodule';
  object: string;
}

const MAX_STASHES = 20;
const LINK_MODE = '120000';
const SUBMODULE_MODE = '160000';

async function fieldsOf(site: GitSite, args: readonly string[], input?: string): Promise<string[]> {
  return (await runGit(site, args, input)).toString().split('\0').slice(0, -1);
}

export async function listTracked(site: GitSite, patterns: readonly string[]): Promise<Tracked> {
  const records = await fieldsOf(site, ['ls-files', '--stage', '-v', '-z', '--', ...patterns]);
  return Object.fromEntries(
    records.map((record) => {
      const [tag, mode, , stage] = record.split(/[ \t]/, 4);
      const state = stage !== '0' ? 'unmerged' : mode === LINK_MODE ? 'link' : tag === 'H' ? 'file' : 'local';
      return [record.slice(record.indexOf('\t') + 1), state];
    }),
  );
}

/** The untracked files with these names, in any folder, but for those that a .gitignore covers. */
export function untrackedNamed(site: GitSite, names: readonly string[]): Promise<string[]> {
  const patterns = names.map((name) => `:(glob)**/${name}`);
  return fieldsOf(site, ['ls-files', '--others', '--exclude-per-directory=.gitignore', '-z', '--', ...patterns]);
}

export async function listStaged(site: GitSite): Promise<Staged[]> {
  return (await fieldsOf(site, ['ls-files', '--stage', '-z'])).map((record) => {
    const [mode, object = ''] = record.split(' ', 2);
    const kind = mode === LINK_MODE ? 'link' : mode === SUBMODULE_MODE ? 'submodule' : 'file';
    return { name: record.slice(record.indexOf('\t') + 1), kind, object };
  });
}

/** By names such as `HEAD:AGENTS.md`; undefined where there is no such object. */
export async function readObjects(site: GitSite, names: readonly string[]): Promise<(Buffer | undefined)[]> {
  // A name with a line break cannot be asked for.
  const asked = names.filter((name) => !/[\r\n]/.test(name));
  const output = await runGit(site, ['cat-file', '--batch=%(objectsize)'], asked.map((name) => `${name}\n`).join(''));
  const objects = new Map<string, Buffer>();
  let at = 0;
  for (const name of asked) {
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start));
    if (!Number.isNaN(size)) objects.set(name, output.subarray(start, start + size));
    at = Number.isNaN(size) ? start : start + size + 1;
  }
  return names.map((name) => objects.get(name));
}

/** Undefined for a path that is not ignored. Whether it is tracked plays no part. */
export async function matchIgnored(site: GitSite, paths: readonly string[]): Promise<(IgnoreMatch | undefined)[]> {
  const args = ['check-ignore', '--no-index', '--verbose', '--non-matching', '-z', '--stdin'];
  const fields = await fieldsOf(site, args, paths.map((path) => `./${path}\0`).join(''));
  if (fields.length !== paths.length * 4) throw new GitFailure('git did not say what it ignores');
  return paths.map((_, index) => {
    const [file = '', , pattern = ''] = fields.slice(index * 4, index * 4 + 3);
    return pattern === '' || pattern.startsWith('!') ? undefined : { file, pattern };
  });
}

/** Those of these untracked files that the patterns in `file` match. */
export function matchedBy(site: GitSite, file: string, paths: readonly string[]): Promise<string[]> {
  const literally = paths.map((path) => `:(literal)${path}`);
  return fieldsOf(site, ['ls-files', '--others', '--ignored', `--exclude-from=${file}`, '-z', '--', ...literally]);
}

/** Whether an untracked file of this name lies anywhere but in an ignored folder, even if the name is ignored. */
export async function hasUntracked(site: GitSite, name: string): Promise<boolean> {
  const args = ['ls-files', '--others', '--exclude-standard', `--exclude=!${name}`, '-z', '--', `:(glob)**/${name}`];
  return (await fieldsOf(site, args)).length > 0;
}

/** The name of each path's filter, or `unspecified`. */
export async function filtersOf(site: GitSite, paths: readonly string[]): Promise<string[]> {
  const input = paths.map((path) => `./${path}\0`).join('');
  return (await fieldsOf(site, ['check-attr', '-z', '--stdin', 'filter'], input)).filter((_, index) => index % 3 === 2);
}

/** For each of the latest stashes, the commits of what HEAD, the index and any untracked files then were. */
export async function listStashes(site: GitSite): Promise<string[][]> {
  const args = [
    'rev-list',
    '--walk-reflogs',
    '--parents',
    `--max-count=${MAX_STASHES}`,
    '--ignore-missing',
    'refs/stash',
    '--',
  ];
  const lines = (await runGit(site, args)).toString().split('\n').slice(0, -1);
  return lines.map((line) => line.split(' ').slice(1));
}

/** The files that configure git here, through any includes, and the `core.excludesFile` that they name. */
export async function readConfiguration(site: GitSite): Promise<{ files: string[]; excludesFile?: string }> {
  const fields = await fieldsOf(site, ['config', '--list', '--show-origin', '-z']);
  const after = (prefix: string): string[] =>
    fields.flatMap((field) => (field.startsWith(prefix) ? field.slice(prefix.length) : []));
  return { files: unique(after('file:')), excludesFile: after('core.excludesfile\n').at(-1) };
}
