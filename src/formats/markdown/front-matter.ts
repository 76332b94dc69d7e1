// The keys and values of a file's front matter.

import { tidy } from '../text.ts';
import { splitFrontMatter } from './markdown.ts';

export type Fields = ReadonlyMap<string, unknown>;

const MAX_YAML_LENGTH = 65_536;
const ONE_LINE_VALUE = /^([\w-]+):[ \t]+(\S.*)$(?!\n[ \t])/gm;

/** Undefined when it is not a YAML mapping. The parser is required on first use, because most passes need none. */
export function yamlFields(yaml: string): Fields | undefined {
  if (yaml.trim() === '') return new Map();
  if (yaml.length > MAX_YAML_LENGTH) return undefined;
  try {
    const document = (require('yaml') as typeof import('yaml')).parseDocument(yaml, { uniqueKeys: false });
    if (document.errors.length + document.warnings.length > 0) return undefined;
    const value: unknown = document.toJS({ mapAsMap: true }) ?? new Map();
    return value instanceof Map ? value : undefined;
  } catch {
    return undefined;
  }
}

/** `paths: *.ts` and `description: Use when: ...` are not YAML. The clients put such values in quotes and try again. */
function repaired(yaml: string): string {
  return yaml
    .replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length))
    .replace(ONE_LINE_VALUE, (line, key: string, value: string) =>
      yamlFields(line) ? line : `${key}: ${JSON.stringify(value.split(' #', 1)[0]?.trim())}`,
    );
}

function headerOf(text: string): string {
  return splitFrontMatter(tidy(text)).header.split('\n').slice(1, -2).join('\n');
}

/** Empty with no front matter, and undefined when it cannot be read. */
export function frontMatterOf(text: string): Fields | undefined {
  const yaml = headerOf(text);
  return yamlFields(yaml) ?? (yaml.length > MAX_YAML_LENGTH ? undefined : yamlFields(repaired(yaml)));
}

/** As Cursor and JetBrains read it: line by line, with `- item` lists and nothing else of YAML. */
export function frontMatterByLine(text: string): Fields {
  const fields = new Map<string, string | string[]>();
  let items: string[] = [];
  for (const line of headerOf(text).split('\n')) {
    const [, key, value = ''] = /^([\w-]+):(.*)$/.exec(line) ?? /^\s*()- (.*)$/.exec(line) ?? [];
    if (key) {
      items = [];
      fields.set(key, value.trim() || items);
    } else if (key === '') items.push(value.trim());
  }
  return fields;
}

/** A field as a list of texts, whether it holds one value or several. Empty values are left out. */
export function valuesOf(fields: Fields, key: string): string[] {
  return [fields.get(key) ?? []]
    .flat()
    .filter((value) => value !== null && value !== '')
    .map((value) => (value instanceof Map ? '{...}' : Array.isArray(value) ? '[...]' : String(value)));
}
