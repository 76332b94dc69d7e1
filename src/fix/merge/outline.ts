// Markdown as a tree whose parts can be moved, and printed again exactly as they were written.

import { type Block, blocksOf, linesOf, wordingOf } from '../../formats/markdown/commonmark.ts';

export interface Part {
  /** A heading holds its section, `columns` the rows of its table, and an item all but its first block. */
  type: Block['type'] | 'bullets' | 'steps' | 'item' | 'quote';
  /** Its own lines, without its children's. */
  text: string;
  /** Equal when `text` says the same. */
  words: string;
  level: number;
  children: Part[];
  /** The blank lines above it, and the part that they parted it from. */
  gap: string;
  follows?: Part;
}

const MARKER = /^[ \t]*(?:[-*+]|\d+[.)])[ \t]+/;

export function partOf(type: Part['type'], text = '', words = '', level = 0): Part {
  return { type, text, words, level, children: [], gap: '' };
}

export function isList({ type }: Part): boolean {
  return type === 'bullets' || type === 'steps';
}

export function outlineOf(text: string): Part {
  const [lines, blocks] = [linesOf(text), blocksOf(text)];
  let [next, line] = [0, 0];

  /** Takes the blocks that `belongs` is true of, from the next one on, as one part. */
  const take = (type: Part['type'], belongs: (block: Block) => boolean = () => false): Part => {
    const first = next++;
    while (blocks[next] && belongs(blocks[next] as Block)) next++;
    const taken = blocks.slice(first, next);
    const [{ start, level }, { end }] = [taken[0] as Block, taken.at(-1) as Block];
    // A marker may stand on a line of its own, above the block.
    const top = lines.slice(line, start).findIndex((each) => each.trim() !== '');
    const from = top < 0 ? start : line + top;
    const words = taken.map((block) => wordingOf(block)).join('\n');
    const part = {
      ...partOf(type, lines.slice(from, end).join(''), words, level),
      gap: lines.slice(line, from).join(''),
    };
    line = end;
    return part;
  };
  const add = (parent: Part, part: Part): void => {
    part.follows = parent.children.at(-1) ?? parent;
    parent.children.push(part);
  };

  /** The next part inside `depth` containers, with all that it holds. */
  const read = (depth: number): Part => {
    const block = blocks[next] as Block;
    const container = block.within[depth];
    if (container?.type === 'quote') return take('quote', ({ within }) => within[depth] === container);
    if (!container) {
      const part = take(block.type);
      while (block.type === 'columns' && blocks[next]?.type === 'row') add(part, take('row'));
      return part;
    }
    const list = partOf(container.number === undefined ? 'bullets' : 'steps');
    // To the parser, two numbered lists in a row are one.
    const startsAgain = ({ start }: Block): boolean =>
      /^\s*1[.)]/.test(lines[start] ?? '') && /^\s*(?!1[.)])\d/.test(list.children.at(-1)?.text ?? '');
    const isSibling = ({ within }: Block): boolean =>
      within[depth]?.type === 'item' &&
      within[depth - 1] === block.within[depth - 1] &&
      within[depth].number === (container.number === undefined ? undefined : container.number + list.children.length);
    while (blocks[next] && isSibling(blocks[next] as Block) && !startsAgain(blocks[next] as Block)) {
      const { within, type } = blocks[next] as Block;
      const isInside = (other: Block): boolean => other.within[depth] === within[depth];
      const item = take('item', within.length > depth + 1 || type === 'columns' ? isInside : undefined);
      while (blocks[next] && isInside(blocks[next] as Block)) add(item, read(depth + 1));
      if (list.children.length === 0) [list.gap, item.gap] = [item.gap, ''];
      add(list, item);
    }
    return list;
  };

  const root = partOf('heading');
  const open = [root];
  while (next < blocks.length) {
    const part = read(0);
    while (part.type === 'heading' && (open.at(-1) as Part).level >= part.level) open.pop();
    add(open.at(-1) as Part, part);
    if (part.type === 'heading') open.push(part);
  }
  return root;
}

function gapAbove(parent: Part, part: Part, index: number): string {
  if (part.follows === (parent.children[index - 1] ?? parent)) return part.gap;
  if (index === 0 && parent.text === '') return '';
  if (isList(parent)) return parent.children.find(({ gap }) => gap !== '')?.gap ?? '';
  const isTight = parent.type === 'item' && part.type === 'bullets' && index === 0;
  return parent.type === 'columns' || isTight ? '' : '\n';
}

export function printed(part: Part): string {
  return part.text + part.children.map((child, index) => gapAbove(part, child, index) + printed(child)).join('');
}

/** An item's indentation, its bullet or number, and the spaces after that. */
export function markerOf({ text }: Part): string {
  return MARKER.exec(text)?.[0] ?? '';
}

function widthOf(prefix: string): number {
  return [...prefix].reduce((width, character) => (character === '\t' ? width + 4 - (width % 4) : width + 1), 0);
}

/** Moves all of an item but its marker sideways, to go with another `marker`. */
export function setMarker(item: Part, marker: string): void {
  const old = markerOf(item);
  if (old === '' || marker === '') return;
  const by = widthOf(marker) - widthOf(old);
  const shifted = (text: string): string =>
    by === 0 ? text : text.replace(/^[ \t]*(?=\S)/gm, (indent) => ' '.repeat(Math.max(0, widthOf(indent) + by)));
  const shift = (part: Part): void => {
    part.text = shifted(part.text);
    part.children.forEach(shift);
  };
  const [first = '', ...rest] = linesOf(item.text);
  item.text = marker + first.slice(old.length) + shifted(rest.join(''));
  item.children.forEach(shift);
}

/** Makes a heading one of `level`, and moves those below it along. */
export function setLevel(heading: Part, level: number): void {
  const by = level - heading.level;
  if (by === 0) return;
  const underlined = /\n[ \t]*[=-]+[ \t]*\n$/;
  const words = underlined.test(heading.text)
    ? ` ${heading.text.replace(underlined, '').trim().replace(/\s+/g, ' ')}\n`
    : heading.text.replace(/^ *#+/, '');
  heading.text = '#'.repeat(Math.min(level, 6)) + words;
  heading.level = level;
  for (const child of heading.children) if (child.type === 'heading') setLevel(child, child.level + by);
}
