// Our block of git's info/exclude (format 1). It goes first, so that the user's own bytes never need to change.
// Text here is Latin-1, one character a byte, because the rest of the file may be in any encoding.
import { PRIVATE_NAMES } from '../scopes/private-names.ts';
import { ABSENT, type Entry, fileFromBytes } from '../snapshot/world.ts';

const BEGIN = '# agentsync v1: bridges to your instruction files. This block is rewritten.';
const END = '# agentsync end';
const BLOCK = /^# agentsync v1:[^\n]*\n((?:[^\n]*\n)*?)# agentsync end(?: \(made (file|folder)\))?\r?(?:\n|$)/m;
const NEEDS = /^# agentsync (\w+) needs ([\d ]+)\r?\n/gm;
const BOM = '\xEF\xBB\xBF';

export interface ExcludeFile {
  /** Relative to the root of any worktree. */
  paths: string[];
  /** Those of them that each installation needs, by its id. */
  needs: Record<string, string[]>;
  /** The names of private files, which are hidden in every folder. */
  names: string[];
  /** The file without our block. */
  rest: string;
  /** What would not be there but for the block. */
  made?: 'file' | 'folder';
  /** Git on a Mac matches only the composed form of a name, and git in a container only the disk's, so both are listed. */
  composes: boolean;
}

export function fromLatin1(text: string): string {
  return /[\x80-\xFF]/.test(text) ? Buffer.from(text, 'latin1').toString() : text;
}

export function patternFor(path: string): string {
  return `/${path.replace(/[\\*?[\] ]/g, '\\$&')}`;
}

/** A pattern is one line, so a path with a line break in it cannot be hidden. */
export function canBeListed(path: string): boolean {
  return !/[\r\n]/.test(path);
}

function composedForms(paths: readonly string[]): string[] {
  return paths.filter((path) => path !== path.normalize()).map((path) => path.normalize());
}

/** `isBridgePath` tells our lines from any that a person put inside the block, which are kept. */
export function parseExclude(entry: Entry, isBridgePath: (path: string) => boolean, composes: boolean): ExcludeFile {
  if (entry.kind !== 'file') return { paths: [], names: [], needs: {}, rest: '', made: 'file', composes };
  const text = Buffer.from(entry.bytes ?? entry.text).toString('latin1');
  const bom = text.startsWith(BOM) ? BOM : '';
  const paths: string[] = [];
  const names: string[] = [];
  let made: ExcludeFile['made'];
  const rest = text.slice(bom.length).replace(BLOCK, (_, body: string, what: ExcludeFile['made']) => {
    made = what;
    const withoutNames = body.replace(/^(.*)\r?\n/gm, (line, name: string) =>
      PRIVATE_NAMES.includes(name) && names.push(name) ? '' : line,
    );
    return withoutNames.replace(/^\/(.*)\r?\n/gm, (line, pattern: string) => {
      const path = fromLatin1(pattern).replace(/\\(.)/g, '$1');
      if (!isBridgePath(path) || /(^|\/)\.{0,2}(\/|$)/.test(path)) return line;
      paths.push(path);
      return '';
    });
  });
  const needs = rest
    .matchAll(NEEDS)
    .map(([, id, lines = '']) => [id, lines.split(' ').flatMap((line) => paths[Number(line) - 1] ?? [])]);
  const extras = new Set(composes ? composedForms(paths) : []);
  return {
    paths: paths.filter((path) => !extras.has(path)),
    names,
    needs: Object.fromEntries(needs),
    rest: bom + rest.replace(NEEDS, ''),
    made,
    composes,
  };
}

export function renderExclude({ paths, names, needs, rest, made, composes }: ExcludeFile): Entry {
  const isEmpty = paths.length + names.length === 0;
  if (isEmpty && rest === '' && made) return ABSENT;
  const sorted = paths.toSorted();
  const patterns = [...sorted, ...(composes ? composedForms(sorted) : [])].map((path) =>
    Buffer.from(patternFor(path)).toString('latin1'),
  );
  const needers = Object.entries(needs).flatMap(([id, own]) => {
    const wanted = new Set(own);
    const lines = sorted.flatMap((path, index) => (wanted.has(path) ? index + 1 : []));
    return lines.length > 0 ? `# agentsync ${id} needs ${lines.join(' ')}` : [];
  });
  const lines = [BEGIN, ...patterns, ...names.toSorted(), ...needers.sort(), made ? `${END} (made ${made})` : END, ''];
  const bom = rest.startsWith(BOM) ? BOM : '';
  return fileFromBytes(Buffer.from(bom + (isEmpty ? '' : lines.join('\n')) + rest.slice(bom.length), 'latin1'));
}

/** With these patterns as plain lines of the user's, where the block was, and with no private names of ours. */
export function handedOver(file: ExcludeFile, patterns: readonly string[]): ExcludeFile {
  const bom = file.rest.startsWith(BOM) ? BOM : '';
  const rest = file.rest.slice(bom.length);
  const lines = patterns.map((pattern) => `${Buffer.from(pattern).toString('latin1')}\n`);
  return {
    ...file,
    paths: file.paths.filter((path) => !patterns.includes(patternFor(path))),
    names: [],
    rest: bom + lines.filter((line) => !`\n${rest}`.includes(`\n${line}`)).join('') + rest,
  };
}
