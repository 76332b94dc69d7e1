// One entry of a table in a tool's JSON or TOML settings, such as one MCP server.

import { isDeepStrictEqual } from 'node:util';
import { isTable } from '../definitions/dialect.ts';
import { withoutBom } from '../text.ts';
import { parseSettings, toml, valueAt } from './files.ts';
import { withJsonKey, withoutJsonMember } from './json-edit.ts';
import { withTomlTable } from './toml-edit.ts';

export type EntryKey = readonly [table: string, name: string];

const LEADING_KEYS = ['url', 'command', 'type'];
const LINE_WIDTH = 80;

function sorted(_: string, value: unknown): unknown {
  if (!isTable(value)) return value;
  const keys = Object.keys(value)
    .sort()
    .sort((a, b) => LEADING_KEYS.indexOf(b) - LEADING_KEYS.indexOf(a));
  return Object.fromEntries(keys.map((key) => [key, value[key]]));
}

/** As Prettier and Biome lay JSON out: a list of texts stays on one line if it fits. */
function laidOut(json: string): string {
  return json.replace(/^(.*)\[\n((?:[ \t]*".*\n)+)[ \t]*\](,?)$/gm, (all, start: string, items: string, comma) => {
    const line = `${start}[${items.trim().replace(/\n\s*/g, ' ')}]${comma}`;
    return line.replaceAll('\t', '  ').length <= LINE_WIDTH ? line : all;
  });
}

/** The same for equal values, however their file spells them. */
export function entryText(value: unknown): string {
  return `${laidOut(JSON.stringify(value, sorted, 2))}\n`;
}

/** By name. Throws when the file is not valid. */
export function entriesIn(path: string, text: string, table: string): Map<string, string> {
  const entries = valueAt(parseSettings(path, text), table) ?? {};
  if (!isTable(entries)) throw new SyntaxError(`${table} is not an object`);
  return new Map(Object.entries(entries).map(([name, value]) => [name, entryText(value)]));
}

/** A whole new file. JSON is indented as `like` is, since that has passed the repository's formatter. */
export function settingsText(path: string, settings: Record<string, unknown>, like: string): string {
  if (path.endsWith('.toml')) return toml().stringify(settings);
  return `${laidOut(JSON.stringify(settings, null, /^[ \t]{1,8}(?=")/m.exec(like)?.[0] ?? 2))}\n`;
}

function plain(path: string, text: string): Record<string, unknown> {
  return JSON.parse(JSON.stringify(parseSettings(path, text) ?? {}));
}

/** Sets the entry, or with none removes it. Throws unless the result says all else that the file said. */
export function withEntry(path: string, text: string, key: EntryKey, entry: string | undefined): string {
  const [table, name] = key;
  const value: unknown = entry === undefined ? undefined : JSON.parse(entry);
  const body = withoutBom(text);
  const inJson = (): string => (value === undefined ? withoutJsonMember(body, key) : withJsonKey(body, key, value));
  const edited =
    text.slice(0, -body.length || undefined) + (path.endsWith('.toml') ? withTomlTable(body, key, value) : inJson());

  const [was, now] = [plain(path, text), plain(path, edited)];
  const meant = JSON.parse(JSON.stringify({ ...(was[table] as object), [name]: value }));
  if (!isDeepStrictEqual({ [table]: {}, ...now }, { ...was, [table]: meant }))
    throw new SyntaxError(`${table} is laid out in a way that cannot be edited safely`);
  return edited;
}

/** TOML leaves nothing of a table that has no entries. */
export function withoutEmptyTable(path: string, text: string, table: string): string {
  const isEmpty = !path.endsWith('.toml') && entriesIn(path, text, table).size === 0;
  const body = withoutBom(text);
  return isEmpty ? text.slice(0, -body.length) + withoutJsonMember(body, [table]) : text;
}
