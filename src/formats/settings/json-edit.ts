// Sets or removes one member in someone's JSON file. jsonc-parser's own editing lays out the neighbouring lines afresh, and moves
// a comment that ends the line before, so only its parser is used.
import { isDeepStrictEqual } from 'node:util';
import type { Node } from 'jsonc-parser';
import { jsonc } from './files.ts';

export type JsonKey = readonly (string | number)[];

function spliced(text: string, start: number, end: number, words: string): string {
  return text.slice(0, start) + words + text.slice(end);
}

function onOneLine(value: unknown): string {
  return JSON.stringify(value, null, 1).replace(
    /(\[)\n *|\n *(?=\])|(\n *)/g,
    (_, open, gap) => open ?? (gap ? ' ' : ''),
  );
}

/** Adds to the end of an object, under `name`, or of a list. */
function withMember(text: string, parent: Node, value: unknown, name?: string): string {
  const label = name === undefined ? '' : `${JSON.stringify(name)}: `;
  const close = parent.offset + parent.length - 1;
  const last = parent.children?.at(-1);
  const end = last ? last.offset + last.length : close;
  const lineStart = text.lastIndexOf('\n', close) + 1;
  const margin = /^[ \t]*/.exec(text.slice(lineStart))?.[0] ?? '';
  const closesAlone = lineStart + margin.length === close;
  if (last && !closesAlone) return spliced(text, end, end, `, ${label}${onOneLine(value)}`);

  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  const hasComma = last && jsonc().stripComments(text.slice(end, close)).includes(',');
  const lines = `${label}${JSON.stringify(value, null, unit)}${hasComma ? ',' : ''}`.split('\n');
  const member = lines.map((line) => margin + unit + line + lineEnd).join('');
  if (!closesAlone) return spliced(text, close, close, lineEnd + member + margin);
  return spliced(spliced(text, lineStart, lineStart, member), end, end, last && !hasComma ? ',' : '');
}

/** A list that only grows keeps its items as they are written. Throws when the file has no object for the key. */
export function withJsonKey(text: string, key: readonly string[], value: unknown): string {
  const root = jsonc().parseTree(text, [], { allowTrailingComma: true });
  if (!root) return withJsonKey(`${text.replace(/[^\n]$/, '$&\n')}{}\n`, key, value);
  let node = root;
  for (const [index, name] of key.entries()) {
    if (node.type !== 'object') throw new SyntaxError(`there is no object to hold ${name}`);
    const inner = jsonc().findNodeAtLocation(node, [name]);
    const nested = key.slice(index + 1).reduceRight((held, outer) => ({ [outer]: held }), value);
    if (!inner) return withMember(text, node, nested, name);
    node = inner;
  }
  const items = node.type === 'array' ? node.children?.map((item) => item.value) : undefined;
  if (!items || !Array.isArray(value) || !isDeepStrictEqual(items, value.slice(0, items.length)))
    return spliced(text, node.offset, node.offset + node.length, onOneLine(value));
  return items.length === value.length ? text : withJsonKey(withMember(text, node, value[items.length]), key, value);
}

function nodeAt(text: string, path: JsonKey): Node | undefined {
  const root = jsonc().parseTree(text, [], { allowTrailingComma: true });
  return root && jsonc().findNodeAtLocation(root, [...path]);
}

/** The value as it is written. */
export function jsonTextAt(text: string, key: JsonKey): string | undefined {
  const node = nodeAt(text, key);
  return node && text.slice(node.offset, node.offset + node.length);
}

export function withJsonText(text: string, key: JsonKey, written: string): string {
  const node = nodeAt(text, key);
  return node ? spliced(text, node.offset, node.offset + node.length, written) : text;
}

/** Adds to the end of the list at `key`. Throws when something else is there. */
export function withJsonItem(text: string, key: readonly string[], item: unknown): string {
  const list = nodeAt(text, key);
  if (list && list.type !== 'array') throw new SyntaxError(`${key.join('.')} is not a list`);
  return list ? withMember(text, list, item) : withJsonKey(text, key, [item]);
}

function commaAfter(text: string, { offset, length }: Node): number | undefined {
  const scanner = jsonc().createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** Takes away a member of an object or a list, with its comma and any line that it had to itself. Comments stay. */
export function withoutJsonMember(text: string, path: JsonKey): string {
  const found = nodeAt(text, path);
  const member = found?.parent?.type === 'property' ? found.parent : found;
  const siblings = member?.parent?.children;
  if (!member || !siblings) return text;
  const previous = siblings[siblings.indexOf(member) - 1];
  const own = commaAfter(text, member);
  const earlier = own === undefined && previous ? commaAfter(text, previous) : undefined;
  const after = (own === undefined ? text : spliced(text, own, own + 1, '')).slice(member.offset + member.length);
  const before = text.slice(0, member.offset).replace(/(?<![ \t])[ \t]+$/, '');
  const rest = before + (before.endsWith('\n') ? after.replace(/^[ \t]*\r?\n/, '') : after);
  if (earlier !== undefined) return spliced(rest, earlier, earlier + 1, '');
  const start = member.parent?.offset ?? 0;
  return rest.slice(0, start) + rest.slice(start).replace(/^([[{])\s+(?=[\]}])/, '$1');
}
