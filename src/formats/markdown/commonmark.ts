// Markdown as a CommonMark parser reads it. The parser is required on first use, because most passes need none.
import type { Env, MarkdownIt, Token } from 'markdown-it';
import { remember } from '../../basics/collections.ts';
import { digest } from '../../basics/digest.ts';

/** What holds no other block: a heading, a paragraph, a piece of code, a row of a table, and so on. */
export interface Block {
  type: 'heading' | 'paragraph' | 'code' | 'html' | 'columns' | 'row' | 'rule' | 'definition' | 'empty';
  /** Its lines, counted from 0, without `end`. */
  start: number;
  end: number;
  /** The quotes and list items around it, outermost first. */
  within: readonly Container[];
  /** Of a heading; otherwise 0. */
  level: number;
  /** What it says, without padding or the escapes that formatters add. */
  words: string;
  /** What follows the opening of a fence. */
  language?: string;
}

export interface Container {
  type: 'quote' | 'item';
  start: number;
  /** Of an item in a numbered list, as a reader would count it. */
  number?: number;
}

export type Context = 'prose' | 'span' | 'fence' | 'tilde-fence' | 'indented' | 'comment' | 'html' | 'destination';

const LEAVES: Record<string, Block['type']> = {
  heading_open: 'heading',
  paragraph_open: 'paragraph',
  fence: 'code',
  code_block: 'code',
  html_block: 'html',
  tr_open: 'row',
  hr: 'rule',
  reference_definition: 'definition',
};

let parser: MarkdownIt | undefined;

function parse(text: string, env: Env = {}): Token[] {
  if (!parser) {
    // Emphasis stays text: here `*` and `_` are as often part of a pattern or a file's name.
    const asWritten = ['emphasis', 'strikethrough', 'entity', 'text_join', 'strip_references'];
    parser = new (require('markdown-it') as typeof import('markdown-it').default)({ html: true }).disable(asWritten);
    parser.normalizeLink = (url) => url;
  }
  return parser.parse(text, env);
}

export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+$/g) ?? [];
}

function inlineWords(tokens: readonly Token[]): string {
  const spelt = tokens.map(({ type, content, markup, attrs, children }) => {
    if (type === 'text' || type === 'html_inline') return content;
    if (type === 'text_special') return /[-*_[\]<>#+|~]/.test(content) ? content : markup;
    if (type.endsWith('break')) return '\n';
    // Spaces count in code.
    if (type === 'code_inline') return `\`${content.replaceAll(' ', '\0')}\``;
    return `\0${type}${JSON.stringify(attrs)}${inlineWords(children ?? [])}`;
  });
  return spelt.join('').replace(/[ \t]+/g, ' ');
}

/** The blocks of tidy text, in order. */
export function blocksOf(text: string): Block[] {
  const [tokens, lines] = [parse(text), linesOf(text)];
  const blocks: Block[] = [];
  const numbers: (number | undefined)[] = [];
  let within: readonly Container[] = [];
  for (const [index, token] of tokens.entries()) {
    const [start, end] = token.map ?? [0, 0];
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    const add = (type: Block['type'], words: string, until: number = end): number =>
      blocks.push({ type, start, end: until, within, level: type === 'heading' ? Number(token.tag[1]) : 0, words });
    const written = (until: number = end): string => lines.slice(start, until).join('');
    const type = LEAVES[token.type];

    if (token.type.endsWith('list_open'))
      numbers.push(token.tag === 'ol' ? Number(token.attrGet('start') ?? 1) : undefined);
    else if (token.type.endsWith('list_close')) numbers.pop();
    else if (token.type === 'blockquote_open') within = [...within, { type: 'quote', start }];
    else if (token.type === 'list_item_open') {
      const number = numbers.pop();
      numbers.push(number === undefined ? undefined : number + 1);
      within = [...within, { type: 'item', start, number }];
      if (after?.type === 'list_item_close') add('empty', '', start + 1);
    } else if (token.type === 'blockquote_close' || token.type === 'list_item_close') within = within.slice(0, -1);
    else if (type === 'heading' || type === 'paragraph') add(type, inlineWords(after?.children ?? []));
    else if (type === 'code')
      blocks.push({ type, start, end, within, level: 0, words: token.content, language: token.info.trim() });
    else if (type === 'html') add(type, token.content.replace(/(?<![ \t])[ \t]+$/gm, ''));
    else if (type === 'rule') add(type, '');
    else if (type === 'definition') add(type, written().trim().replace(/\s+/g, ' '));
    else if (type === 'row') {
      // From the line itself, as the parser drops the cells that have no column.
      const cells = written()
        .replace(/\\(?=[*_])/g, '')
        .replace(/\s+/g, ' ')
        .replace(/ ?\| ?/g, '|')
        .replace(/^[ >]*\|?|[| ]$/g, '');
      const alignment = lines[end]?.match(/:?-+:?/g)?.join('|');
      if (before?.type === 'thead_open') add('columns', `${cells}\n${alignment?.replace(/-+/g, '-')}`, end + 1);
      else add(type, cells);
    }
  }
  return blocks;
}

/** A block's words, however it is wrapped and whichever emphasis marks it has. */
export function wordingOf({ type, words }: Pick<Block, 'type' | 'words'>): string {
  if (type === 'code' || type === 'html' || type === 'definition') return words;
  return words.replace(/`[^`\n]*`|_/g, (part) => (part === '_' ? '*' : part)).replace(/[ \n]+/g, ' ');
}

/** True when nothing in `text` could start code, HTML or a comment that lasts to its end. It needs no parser. */
export function isAllProse(text: string): boolean {
  return !/[`<\t]|~~~| {4}/.test(text.replace(/^<!--[^\n@>]*-->$/gm, ''));
}

/** Planning by trial drafts the same copy again and again. */
const recentContexts = new Map<string, readonly (Context | undefined)[]>();
const MAX_RECENT = 256;

const PROBE = /\uE000(\d+)\uE001/g;

/**
 * What each of these ascending offsets stands in; undefined where that is markup. The parser keeps no columns, so a
 * numbered probe is put at each offset, and looked for in the tokens.
 */
export function contextsAt(text: string, offsets: readonly number[]): readonly (Context | undefined)[] {
  if (recentContexts.size >= MAX_RECENT) recentContexts.clear();
  return remember(recentContexts, digest(`${offsets} ${text}`), () => probedContexts(text, offsets));
}

function probedContexts(text: string, offsets: readonly number[]): (Context | undefined)[] {
  const contexts: (Context | undefined)[] = offsets.map(() => undefined);
  const note = (content: string, context: Context): void => {
    for (const [, index] of content.matchAll(PROBE)) contexts[Number(index)] = context;
  };
  const visit = ({ type, content, info, markup, attrs, children }: Token): void => {
    if (type === 'text') note(content, 'prose');
    else if (type === 'code_inline') note(content, 'span');
    else if (type === 'code_block') note(content, 'indented');
    else if (type === 'fence') note(info + content, markup.startsWith('~') ? 'tilde-fence' : 'fence');
    else if (type.startsWith('html_')) {
      note(content, 'html');
      for (const [comment] of content.matchAll(/<!--[\s\S]*?(?:-->|$)/g)) note(comment, 'comment');
    } else if (type === 'link_open' || type === 'image') note(String(attrs?.[0]?.[1]), 'destination');
    for (const child of children ?? []) visit(child);
  };
  const plain = text.replace(/^\uFEFF/, '\n').replaceAll('\uE000', '\uE002');
  const probed = offsets.map((offset, index) => `\uE000${index}\uE001${plain.slice(offset, offsets[index + 1])}`);
  const env: Env = {};
  for (const token of parse(plain.slice(0, offsets[0]) + probed.join(''), env)) visit(token);
  for (const { href } of Object.values(env.references ?? {})) note(href, 'destination');
  return contexts;
}
