// The ways in which tools match a rule's patterns, each read into the neutral form and spelt from it.

import { unique } from '../../basics/collections.ts';
import type { Matching } from './format.ts';
import { EVERY_FILE, endsInName, extensionOf, floatingFolderOf, mayNameFolder, neutral, type Tree } from './globs.ts';

interface Dialect {
  /** The neutral patterns for one without braces or `!`; undefined when there are none. */
  read(pattern: string, tree: Tree): (string | undefined)[];
  spell(pattern: string): string;
  /** Whether `!` takes files out again. To the others it means every other file, or nobody knows. */
  subtracts?: boolean;
}

const asItIs = (pattern: string): string => pattern;
const withoutDotSlash = (pattern: string): string => pattern.replace(/^\.\//, '');
const floats = (pattern: string): boolean => pattern === EVERY_FILE || pattern.startsWith('**/');
const atAnyDepth = (pattern: string): string => (floats(pattern) ? pattern : `**/${pattern}`);

/** Matched against a file's whole address, so also against the folders that the project lies in. */
function readInAddress(pattern: string, tree: Tree): (string | undefined)[] {
  const read = neutral(pattern);
  const names = read?.split('/') ?? [];
  if (read === undefined || names.length < 3) return [read];
  const folder = floatingFolderOf(read);
  return folder === undefined || tree.liesIn(folder) ? [read, neutral(`**/${names.at(-1)}`)] : [read];
}

/** Claude Code drops a final `/**` first, so `src/**` is any folder named src. A folder stands for all that is in it. */
function readIgnoreLine(line: string, tree: Tree): (string | undefined)[] {
  const name = line.replace(/\/\*\*$/, '').replace(/\/$/, '');
  const path = neutral(name.includes('/') ? name.replace(/^\//, '') : atAnyDepth(name));
  if (path === undefined || /(^|\/)\*\*$/.test(path)) return [path];
  if (line.endsWith('/') || (name !== line && endsInName(path))) return [`${path}/**`];
  if (/(^|\/)\*$/.test(path)) return [neutral(`${path}*`)];
  return name === line && extensionOf(path) && !mayNameFolder(path, tree) ? [path] : [path, `${path}/**`];
}

function spellIgnoreLine(pattern: string): string {
  // Both Claude Code and Copilot, which reads its folder, take `src/**` with a further `/*` to start at the root.
  const folder = pattern.slice(0, -'/**'.length);
  if (pattern.endsWith('**') && !(folder.includes('/') && endsInName(folder))) return `${pattern}/*`;
  return pattern.includes('/') ? pattern : `/${pattern}`;
}

const DIALECTS: Record<Matching, Dialect> = {
  root: { read: (pattern) => [neutral(withoutDotSlash(pattern))], spell: asItIs },
  basename: {
    read: (pattern) => [withoutDotSlash(pattern)].map((each) => neutral(each.includes('/') ? each : atAnyDepth(each))),
    spell: asItIs,
  },
  anywhere: { read: (pattern, tree) => readInAddress(atAnyDepth(pattern), tree), spell: asItIs },
  address: {
    read: (pattern, tree) => (floats(pattern) ? readInAddress(pattern, tree) : [undefined]),
    spell: atAnyDepth,
    subtracts: true,
  },
  gitignore: { read: readIgnoreLine, spell: spellIgnoreLine, subtracts: true },
};

/** Neutral patterns, or the first written one that has no neutral form. */
export type Reading = { patterns: string[] } | { odd: string };

const isNegated = (pattern: string): boolean => pattern.startsWith('!');

/** In .gitignore, `x` and then `!x/` are the files named x, and not the folders. */
function filesOnly(lines: readonly string[]): string[] {
  const end = lines.findIndex((line, index) => index % 2 === 0 && lines[index + 1] !== `!${line}/`);
  return lines.slice(0, end < 0 ? undefined : end).filter((_, index) => index % 2 === 0);
}

/** `written` has no braces. */
export function readPatterns(written: readonly string[], matching: Matching, tree: Tree): Reading {
  const { read, subtracts } = DIALECTS[matching];
  const isIgnoreFile = matching === 'gitignore';
  const files = isIgnoreFile ? filesOnly(written) : [];
  const lines = written.slice(files.length * 2);
  const patterns: string[] = [];
  for (const line of files) {
    const pattern = neutral(line.includes('/') ? line.replace(/^\//, '') : atAnyDepth(line));
    if (pattern === undefined || pattern.endsWith('**')) return { odd: line };
    patterns.push(pattern);
  }
  for (const line of lines) {
    const sign = isNegated(line) ? '!' : '';
    for (const pattern of read(line.slice(sign.length), tree)) {
      if (pattern === undefined) return { odd: line };
      patterns.push(sign + pattern);
    }
  }
  const negated = lines.find(isNegated);
  if (negated === undefined) return { patterns: patterns.includes(EVERY_FILE) ? [EVERY_FILE] : unique(patterns) };
  // A .gitignore goes by its last line that matches, and cannot take a file out of a folder that it has matched.
  const isUndone =
    !lines.slice(lines.indexOf(negated)).every(isNegated) || patterns.some((pattern) => !extensionOf(pattern));
  const isSound = subtracts && !patterns.every(isNegated) && !(isIgnoreFile && isUndone);
  return isSound ? { patterns: unique(patterns) } : { odd: negated };
}

/** The nearest that a dialect has. Only reading it back shows whether it is the same. */
export function spellPatterns(patterns: readonly string[], matching: Matching, tree: Tree): string[] {
  const { spell } = DIALECTS[matching];
  const spelt = (pattern: string): string => (isNegated(pattern) ? `!${spell(pattern.slice(1))}` : spell(pattern));
  const ordered = patterns.toSorted((a, b) => Number(isNegated(a)) - Number(isNegated(b)));
  if (matching !== 'gitignore') return ordered.map(spelt);
  const takesInFolder = (pattern: string): boolean =>
    !isNegated(pattern) &&
    !pattern.endsWith('**') &&
    !patterns.includes(`${pattern}/**`) &&
    mayNameFolder(pattern, tree);
  return [
    ...ordered.filter(takesInFolder).flatMap((pattern) => [spell(pattern), `!${spell(pattern)}/`]),
    ...ordered.filter((pattern) => !takesInFolder(pattern)).map(spelt),
  ];
}
