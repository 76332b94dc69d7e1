// Changes to Markdown that leave its meaning alone: taking back a formatter's work, and moving it to another folder.
import { posix } from 'node:path';
import { orNothing } from '../../basics/errors.ts';
import { type Block, blocksOf, contextsAt, linesOf, wordingOf } from './commonmark.ts';

/** Lining up two texts is quadratic in the blocks that differ. */
const MAX_DIFFERING_BLOCKS = 2000;

/** What formatters take for emphasis and respell. More of these is a person's repair. */
const MISREAD = /__|(?<!\*)\*\.\w/g;

const MARKER = /^[ \t>]*(?:[-*+] +)?/;

interface Piece {
  /** The lines between it and the block before. */
  gap: string;
  text: string;
  /** Equal for two blocks when only a formatter may have come between them. */
  meaning: string;
  /** Each `*` and `_` of its prose, in order. */
  marks: string;
}

function meaningOf(block: Block, previousEnd: number): string {
  const place = block.within.map(({ type, start, number }) => [type, start >= previousEnd, number]);
  return JSON.stringify([block.type, block.level, block.language, place, wordingOf(block)]);
}

/** The last piece is empty, and holds what follows the last block. */
function piecesOf(text: string): Piece[] {
  const lines = linesOf(text);
  const last: Block = { type: 'empty', start: lines.length, end: lines.length, within: [], level: 0, words: '' };
  return [...blocksOf(text), last].map((block, index, blocks) => {
    const previousEnd = blocks[index - 1]?.end ?? 0;
    const gap = lines.slice(previousEnd, block.start).join('');
    return {
      gap,
      text: lines.slice(block.start, block.end).join(''),
      // The parser skips what is nested too deeply, which leaves it in the gap.
      meaning: meaningOf(block, previousEnd) + (/[^\s>*+-]/.test(gap) ? gap : ''),
      marks: block.words.replace(/[^*_]/g, ''),
    };
  });
}

/** A formatter respells emphasis marks in pairs. */
function isReformatted(was: Piece, now: Piece): boolean {
  const respelt = [...was.marks].filter((mark, index) => mark !== now.marks[index]).length;
  const misread = ({ text }: Piece): number => text.match(MISREAD)?.length ?? 0;
  return respelt === 0 || (respelt % 2 === 0 && misread(now) <= misread(was));
}

/** For each piece of `now`, the index of the one in `was` that it is a reformatting of. */
function origins(was: readonly Piece[], now: readonly Piece[]): (number | undefined)[] {
  const { diffArrays } = require('diff') as typeof import('diff');
  const parts = diffArrays([...was], [...now], {
    comparator: (a, b) => a.meaning === b.meaning && isReformatted(a, b),
    maxEditLength: MAX_DIFFERING_BLOCKS,
  });
  let next = 0;
  return (parts ?? []).flatMap(({ added, removed, value }) => {
    const indexes = value.map(() => (added ? undefined : next++));
    return removed ? [] : indexes;
  });
}

/**
 * `edited`, with every block that only a formatter changed put back as `base` has it. It equals `base` when nothing
 * else came between them. Both are tidy, and without front matter.
 */
export function withoutReformatting(base: string, edited: string): string {
  if (base === edited) return base;
  const [was, now] = [piecesOf(base), piecesOf(edited)];
  const from = origins(was, now);
  const originOf = (index: number): Piece | undefined => was[from[index] ?? -1];
  const markerOf = ({ text }: Piece): string => MARKER.exec(text)?.[0] ?? '';
  const markers = new Map(now.flatMap((piece, index) => (originOf(index) ? [[markerOf(piece), index]] : [])));

  /** A person's item takes the marker and indentation that its neighbours get back. */
  const fitted = (piece: Piece): string => {
    const marker = markerOf(piece);
    const neighbour = originOf(markers.get(marker) ?? -1);
    if (!neighbour || marker === '') return piece.text;
    const [old, indent] = [markerOf(neighbour), (like: string): string => `\n${' '.repeat(like.length)}`];
    return old + piece.text.slice(marker.length).replaceAll(indent(marker), indent(old));
  };
  const restored = (isRestored: (piece: Piece) => boolean): string =>
    now
      .map((piece, index) => {
        const origin = originOf(index);
        if (!isRestored(piece)) return piece.gap + piece.text;
        const follows = from[index] === (index === 0 ? 0 : (from[index - 1] ?? Number.NaN) + 1);
        return (origin && follows ? origin : piece).gap + (origin?.text ?? fitted(piece));
      })
      .join('');

  // Old and new indentation side by side can nest differently, so the result is read again.
  const meanings = (pieces: readonly Piece[]): string => pieces.map(({ meaning }) => meaning).join('\n');
  const attempts = [restored(() => true), restored(({ text }) => !/^(?:[ \t>]|[-*+] |\d+[.)] )/.test(text))];
  return attempts.find((text) => text === base || meanings(piecesOf(text)) === meanings(now)) ?? edited;
}

/** Where a destination may start: in a link, a definition or a tag. The parser says which of these are real. */
const BEFORE_PATH = /(?:(\]\(|\]:)\s*(?:<|(?![<\s]))|\b(?:src|href)=["'])(?![a-z][a-z\d+.-]*:|[/#?~${)>"'])/gi;

export function inUrl(folder: string): string {
  const escaped = (character: string): string =>
    `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, '0')}`;
  return posix.resolve('/', folder).replace(/[ \t\n"#%&'()<>?\\|]/g, escaped);
}

function pathAt(text: string, offset: number): string {
  const opener = text[offset - 1];
  const rest = text.slice(offset, offset + 4096);
  if (opener === '<') return /^[^>#?\n]*/.exec(rest)?.[0] ?? '';
  return (opener === '"' || opener === "'" ? /^[^"'#?]*/ : /^(?:\\.|\([^\s()]*\)|[^\s()#?])*/).exec(rest)?.[0] ?? '';
}

/** Rewrites the path of each relative link, image and link definition. Code is left alone. */
export function withLinks(text: string, rewritten: (path: string) => string): string {
  const found = [...text.matchAll(BEFORE_PATH)].map(({ 0: opener, 1: markdown, index }) => ({
    offset: index + opener.length,
    context: markdown ? 'destination' : 'html',
    isFootnote: markdown === ']:' && /\[\^[^[]*$/.test(text.slice(Math.max(0, index - 100), index)),
  }));
  if (found.length === 0) return text;
  const contexts = contextsAt(
    text,
    found.map(({ offset }) => offset),
  );
  let [result, copied] = ['', 0];
  for (const [index, { offset, context, isFootnote }] of found.entries()) {
    if (contexts[index] !== context || isFootnote || offset < copied) continue;
    const path = pathAt(text, offset);
    result += text.slice(copied, offset) + rewritten(path);
    copied = offset + path.length;
  }
  return result + text.slice(copied);
}

/** The file that a link's `path` leads to from `folder`. */
export function linkTarget(folder: string, path: string): string {
  const plain = path.replace(/\\(\W)/g, '$1');
  return posix.resolve(folder, orNothing(() => decodeURIComponent(plain)) ?? plain);
}

/** A link's `path`, for a file that moves between two folders. */
export function movedLink(path: string, fromFolder: string, toFolder: string): string {
  const way = posix.relative(inUrl(toFolder), posix.resolve(inUrl(fromFolder), path));
  const moved = (way || '.') + (path.endsWith('/') ? '/' : '');
  const needsDot = (path.startsWith('./') && !/^\.\.?(\/|$)/.test(moved)) || /^[^/]*:/.test(moved);
  return needsDot ? `./${moved}` : moved;
}

/**
 * `text` of a file in `fromFolder`, with its relative links and images leading to the same files from `toFolder`.
 * `choose` has the last word on each.
 */
export function relinked(
  text: string,
  fromFolder: string,
  toFolder: string,
  choose: (written: string, moved: string) => string = (_, moved) => moved,
): string {
  if (fromFolder === toFolder) return text;
  return withLinks(text, (path) => choose(path, movedLink(path, fromFolder, toFolder)));
}
