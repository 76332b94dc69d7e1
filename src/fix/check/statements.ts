// What a text says, as the check sees it: each block, with all that gives it its meaning. It shares no code with the merge.

import { type Block, blocksOf, type Container, wordingOf } from '../../formats/markdown/commonmark.ts';
import type { Subject } from '../titles.ts';

export interface Statement {
  type: Block['type'];
  words: string;
  /** A paragraph may be joined by other lines, or wrapped otherwise, so each of its lines is looked for. */
  lines?: readonly string[];
  /** Its headings, outermost first, without the document's title. A heading stands under itself. */
  headings: readonly string[];
  title?: string;
  /** The list items, quotes and columns that it stands under. */
  parents: readonly string[];
  /** The paragraphs just before it, such as "Never run these:". */
  leads: readonly string[];
}

export function statementsOf(body: string): Statement[] {
  const blocks = blocksOf(body);
  const first = blocks.find(({ type, within }) => type === 'heading' && within.length === 0);
  const titleBlock = first?.level === 1 ? first : undefined;
  const openings = new Map<Container, string>();
  const leadsIn = new Map<Container | undefined, { words: string[]; isOver: boolean }>();
  let [open, columns]: [Block[], string] = [[], ''];
  return blocks.map((block) => {
    const { type, within } = block;
    const words = wordingOf(block);
    if (type === 'heading' && within.length === 0) {
      open = [...open.filter(({ level }) => level < block.level), block];
      leadsIn.clear();
    }
    if (type === 'columns') columns = words;
    const parents = within.map((each) => (each.type === 'quote' ? '>' : (openings.get(each) ?? '-')));
    const opensItem = parents.at(-1) === '-';
    for (const each of within) openings.getOrInsert(each, words);

    const isProse = type === 'paragraph' && !opensItem;
    const leads = [undefined, ...within].flatMap((container, depth) => {
      const run = leadsIn.getOrInsert(container, { words: [], isOver: false });
      if (isProse && depth === within.length) {
        if (run.isOver) leadsIn.set(container, { words: [words], isOver: false });
        else run.words.push(words);
        return [];
      }
      run.isOver = true;
      return run.words;
    });
    return {
      type,
      words,
      lines: isProse ? block.words.split('\n').map((line) => wordingOf({ type, words: line }).trim()) : undefined,
      headings: open.filter((heading) => heading !== titleBlock).map(wordingOf),
      title: titleBlock && open[0] === titleBlock ? wordingOf(titleBlock) : undefined,
      parents: type === 'row' ? [...parents, columns] : parents,
      leads,
    };
  });
}

function placeOf({ type, parents }: Statement, headings: readonly string[]): string {
  return JSON.stringify([type, headings, parents]);
}

/** Says whether a text with these statements makes a given one. */
export function holderOf(statements: readonly Statement[], subjectOf: Subject): (statement: Statement) => boolean {
  const places = new Map<string, Map<string, Statement[]>>();
  for (const each of statements)
    for (const headings of each.title ? [each.headings, [each.title, ...each.headings]] : [each.headings])
      places.getOrInsert(placeOf(each, headings), new Map()).getOrInsert(each.words, []).push(each);
  const atTop = statements.filter(({ headings, parents }) => headings.length + parents.length === 0);
  const subjects = new Set(['', ...atTop.map(({ words }) => subjectOf(words))]);

  const isUnder = (wanted: Statement, headings: readonly string[]): boolean => {
    const found = places.get(placeOf(wanted, headings));
    const lead =
      wanted.leads
        .at(-1)
        ?.split(/(?<=[.!?]) /)
        .at(-1) ?? '';
    const needsLead = /:\**$|^\*\*[^*]+\*\*$/.test(lead);
    const isLed = ({ leads }: Statement): boolean => !needsLead || leads.some((each) => each.includes(lead));
    if (found?.get(wanted.words)?.some(isLed)) return true;
    if (!found || !wanted.lines) return false;
    const all = ` ${[...found.keys()].join(' ')} `;
    return wanted.lines.every((line) => line.split(/(?<=[.!?]) /).every((words) => all.includes(` ${words} `)));
  };
  return (wanted) => {
    const { type, title, headings, parents } = wanted;
    if (title === undefined) return isUnder(wanted, headings);
    const isTitle = type === 'heading' && headings.length + parents.length === 0;
    return (
      isUnder(wanted, [title, ...headings]) ||
      (subjects.has(subjectOf(title)) && (isTitle || isUnder(wanted, headings)))
    );
  };
}
