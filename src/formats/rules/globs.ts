// The neutral form of a file pattern. It starts at the root and names files: `*` and `?` stay within one name, `**` is
// any number of folders, and `[ab]` is one character, which is also how a special one is quoted. It has no braces.
// In a list, one that starts with `!` takes files out again.

import { remember, unique } from '../../basics/collections.ts';
import { chain } from '../../basics/paths.ts';

export const EVERY_FILE = '**';

/** What a project's folders say about patterns that differ only where some folder exists. */
export interface Tree {
  /** Whether a folder's path, with `/` for the root, ends in this. */
  hasFolderEnding(ending: string): boolean;
  /** Whether this relative path is also that of a folder further down. */
  recurs(folder: string): boolean;
  /** Whether this relative path can begin in the project's own address. */
  liesIn(folder: string): boolean;
}

/** `folders` are as in `/src/cli`. */
export function treeOf(folders: readonly string[], address = ''): Tree {
  const matches = new Map<string, string[]>();
  const endingIn = (ending: string): string[] =>
    remember(matches, ending, () => folders.filter((folder) => folder.endsWith(ending)));
  return {
    hasFolderEnding: (ending) => endingIn(ending).length > 0,
    recurs: (folder) => endingIn(`/${folder}`).some((each) => each !== `/${folder}`),
    liesIn: (folder) =>
      `${address}/`.includes(`/${folder}/`) || chain('/', `/${folder}`).some((start) => address.endsWith(start)),
  };
}

export const NO_FOLDERS: Tree = treeOf([]);

const MAX_PATTERNS = 1000;
const MAX_LENGTH = 1000;
const WILDCARD = /[*?[]/;
const QUOTED = /\[([*?[])\]/g;
const PLAIN_CLASS = /\[[\w.-]+\]/g;

/** Extended globs, negated and named classes, escapes and `..`: no two tools read them alike. */
const NOT_PORTABLE = /[@+!?*]\(|[[\\{},"\p{Cc}]|(^|\/)\.{0,2}(\/|$)|^[!#\s]|\s$/u;

/** Splits at commas outside braces. */
export function splitAtCommas(list: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of list) {
    depth += Number(character === '{') - Number(character === '}');
    if (character === ',' && depth <= 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Undefined when there would be too many. */
export function withoutBraces(patterns: readonly string[]): string[] | undefined {
  if (patterns.length > MAX_PATTERNS || patterns.some(({ length }) => length > MAX_LENGTH)) return undefined;
  const next = patterns.flatMap((pattern) => {
    const group = /\{[^{},]*,[^{}]*\}/.exec(pattern);
    if (!group) return pattern;
    const [before, after] = [pattern.slice(0, group.index), pattern.slice(group.index + group[0].length)];
    const choices = group[0].slice(1, -1).split(',');
    return choices.map((choice) => before + choice + after);
  });
  return next.length === patterns.length ? unique(next) : withoutBraces(next);
}

/** The pattern for exactly this path. What no tool can quote becomes `?`. */
export function patternFor(path: string): string {
  return path.replace(/[*?[]/g, '[$&]').replace(/[\\{},"\p{Cc}]|^[!#\s]|(?<=[@+!])\(/gu, '?');
}

/** One spelling for a pattern that starts at the root; undefined when it has no neutral form. */
export function neutral(pattern: string): string | undefined {
  const plain = pattern
    .replace(/\\([*?[])/g, '[$1]')
    .replace(/\\([\]() ])|\[([()])\]/g, '$1$2')
    .replace(/^\*\*(?=[^*/][^/]*$)/, '**/*')
    .split('/')
    .map((name) => (name === '**' ? name : name.replace(/\*+/g, '*')))
    .filter((name, index, names) => name !== '**' || names[index - 1] !== '**')
    .join('/')
    .replace(/(?<=^|\/)\*\*\/\*$/, '**');
  return NOT_PORTABLE.test(plain.replace(QUOTED, 'x').replace(PLAIN_CLASS, 'x')) ? undefined : plain;
}

function lastNameOf(pattern: string): string {
  return pattern.slice(pattern.lastIndexOf('/') + 1);
}

/** Whether the last name is spelt out. */
export function endsInName(pattern: string): boolean {
  return !WILDCARD.test(lastNameOf(pattern).replace(QUOTED, ''));
}

export function extensionOf(pattern: string): string | undefined {
  return /(?<=[^/])\.\w+$/.exec(pattern)?.[0];
}

/** Whether the last name of a pattern could be that of one of the tree's folders. */
export function mayNameFolder(pattern: string, tree: Tree): boolean {
  const name = lastNameOf(pattern);
  const ending = endsInName(name) ? `/${name.replace(QUOTED, '$1')}` : extensionOf(name);
  return ending === undefined || tree.hasFolderEnding(ending);
}

/** The named folder that a pattern looks for at any depth, such as `src/api`. */
export function floatingFolderOf(pattern: string): string | undefined {
  return /^\*\*\/((?:(?:[^*?[/]|\[[*?[]\])+\/)+)/.exec(pattern)?.[1]?.slice(0, -1).replace(QUOTED, '$1');
}

/** Without what makes no difference in this tree. */
function essenceOf(patterns: readonly string[], tree: Tree): Set<string> {
  const all = new Set(patterns);
  const isNeedless = (pattern: string): boolean =>
    pattern.endsWith('/**') && all.has(pattern.slice(0, -3)) && !mayNameFolder(pattern.slice(0, -3), tree);
  const anchored = (pattern: string): string => {
    if (pattern.startsWith('!')) return `!${anchored(pattern.slice(1))}`;
    const folder = floatingFolderOf(pattern);
    return folder && !tree.recurs(folder) ? pattern.slice(3) : pattern;
  };
  return new Set(patterns.filter((pattern) => !isNeedless(pattern)).map(anchored));
}

/** Whether two lists are known to match the same files of this tree. */
export function matchSameFiles(a: readonly string[], b: readonly string[], tree: Tree): boolean {
  return essenceOf(a, tree).symmetricDifference(essenceOf(b, tree)).size === 0;
}
