// How a bridge says that it is ours (format 1), so that ownership needs no record outside the repository.
import { dirname, posix } from 'node:path';
import { memoised } from '../basics/collections.ts';
import { DIGEST_PATTERN, digest } from '../basics/digest.ts';
import { nameOf } from '../basics/paths.ts';
import { ignoringFormat, splitFrontMatter } from '../formats/markdown/markdown.ts';
import { tidy } from '../formats/text.ts';
import { type Formatters, guardedCopy, guardedImport, guardedYaml, unguarded } from './guards.ts';
import type { Entry, FileEntry } from './world.ts';

/** A `translation` is of a command or a subagent. `servers` is a settings file of translated MCP servers. */
export type MarkedStrategy = 'import' | 'copy' | 'config' | 'translation' | 'servers';

export interface Mark {
  strategy: MarkedStrategy;
  /** Of the text as we wrote it, without the mark. */
  hash: string;
  /** Relative to the marked file's folder. */
  source: string;
  /** The file's tidy text without any line of ours. */
  text: string;
  /** How many characters those lines take. Two copies of one text differ in it when their guards do. */
  overhead: number;
  intact: boolean;
}

/** Release 0.1.0 would merge a copy's guards into its source. With this in the mark, it leaves the file alone. */
const GUARDED = ' (layout 2)';

const MARK_LINE = new RegExp(
  `^(?:<!-- |# |// |[ \\t]*"\\$comment": ?")agentsync v1 (import|copy|config|translation|servers) (${DIGEST_PATTERN}) of (\\S+): (?:edit that file instead|edits here flow back to it)(${RegExp.escape(GUARDED)})?(?: -->|",?)?[ \\t]*\\n`,
  'm',
);

function hashFor(strategy: MarkedStrategy, text: string): string {
  // A formatter may lay settings out afresh, but each character of a string counts.
  if (strategy === 'servers') return digest(text.replace(/("(?:[^"\\\n]|\\.)*")|[\s,]+/g, '$1'));
  return digest(
    strategy === 'copy' || strategy === 'translation' ? text : ignoringFormat(text).replace(/["',\s]/g, ''),
  );
}

function asComment(path: string, words: string): string {
  if (/\.jsonc?$/.test(path)) return `// ${words}\n`;
  return /\.(ya?ml|toml|npmignore)$/.test(path) ? `# ${words}\n` : `<!-- ${words} -->\n`;
}

/** Where no model is sent it, if there is such a place. Strict JSON has no comments, so there it is the first key. */
function withQuietMark(path: string, text: string, words: string): string {
  if (path.endsWith('.json'))
    return text.replace(/^\{\n([ \t]*)/, (all, indent) => `${all}"$comment": "${words}",\n${indent}`);
  if (!path.endsWith('.md')) return asComment(path, words) + text;
  const { header, body } = splitFrontMatter(text);
  return header ? `${header.replace(/---[ \t]*\n$/, '')}# ${words}\n---\n${body}` : text + asComment(path, words);
}

/**
 * Tidy `text` with our mark in it. An import keeps the first line, and a copy its front matter. A copy is guarded
 * where there can be `formatters`.
 */
export function marked(
  path: string,
  strategy: MarkedStrategy,
  source: string,
  text: string,
  formatters?: Formatters,
): string {
  const advice = strategy === 'copy' ? 'edits here flow back to it' : 'edit that file instead';
  const from = encodeURI(posix.relative(dirname(path), source)).replaceAll('@', '%40');
  const words = `agentsync v1 ${strategy} ${hashFor(strategy, text)} of ${from}: ${advice}`;
  if (strategy === 'translation' || strategy === 'servers') return withQuietMark(path, text, words);
  const line = asComment(path, words);
  if (strategy === 'import') return guardedImport(text, line);
  if (strategy === 'config' && /\.ya?ml$/.test(path)) return guardedYaml(text, line);
  const guarded = formatters && path.endsWith('.md') && guardedCopy(text, asComment(path, words + GUARDED), formatters);
  const { header, body } = splitFrontMatter(text);
  return guarded || header + line + body;
}

export function decodePath(encoded: string): string {
  try {
    return decodeURIComponent(encoded);
  } catch {
    return encoded;
  }
}

const parseMark: (file: FileEntry) => Mark | null = memoised((file) => {
  if (file.bytes || !file.text.includes('agentsync v1 ')) return null;
  const whole = tidy(file.text);
  const found = MARK_LINE.exec(whole);
  const [line, kind, hash, source, isGuarded] = found ?? [];
  if (!found || !line || !hash || !source) return null;
  const strategy = kind as MarkedStrategy;
  const [before, after] = [whole.slice(0, found.index), whole.slice(found.index + line.length)];
  const text = isGuarded || strategy === 'import' || strategy === 'config' ? unguarded(before, after) : before + after;
  const [intact, overhead] = [hashFor(strategy, text) === hash, whole.length - text.length];
  return { strategy, hash, source: decodePath(source), text, overhead, intact };
});

export function markOf(entry: Entry): Mark | undefined {
  return (entry.kind === 'file' && parseMark(entry)) || undefined;
}

/** A link cannot hold a comment, so ours are spelt with a needless `/./` before the last name. */
export function markedTarget(path: string, source: string): string {
  return `${posix.relative(dirname(path), dirname(source)) || '.'}/./${nameOf(source)}`;
}

export function isOurLink(entry: Entry): boolean {
  return entry.kind === 'link' && /^[^/].*\/\.\/[^/]+$|^\.\/\.\/[^/]+$/s.test(entry.target);
}

/**
 * An edited copy is still ours, because its edit flows back, and so is a file of servers, which must stay hidden. Any
 * other edited bridge is the editor's.
 */
export function isOurs(entry: Entry): boolean {
  const mark = markOf(entry);
  return mark ? mark.intact || mark.strategy === 'copy' || mark.strategy === 'servers' : isOurLink(entry);
}

export function isTranslation(entry: Entry): boolean {
  const strategy = markOf(entry)?.strategy;
  return strategy === 'translation' || strategy === 'servers';
}
