// The comments that make linters and formatters pass over a file of ours. They are spelt without the usual spaces,
// which tells them from an author's.
import { splitFrontMatter } from '../formats/markdown/markdown.ts';

/** The formatters that a repository has set up. Any Markdown is guarded from markdownlint and plain Prettier. */
export interface Formatters {
  prettier?: boolean;
  biome?: boolean;
  remark?: boolean;
}

const NO_LINT = '<!--markdownlint-disable-file-->\n';
const START = '<!--prettier-ignore-start-->\n';
const END = '<!--prettier-ignore-end-->\n';
const NO_BIOME = '<!--biome-ignore-all format: a copy-->\n';
const NO_REMARK = '<!--lint disable-->\n';
const NO_YAML_LINT = '# yamllint disable-file\n';
const NEXT_KEY = '#prettier-ignore\n';

const GUARDS = [NO_LINT, START, END, NO_BIOME, NO_REMARK, NEXT_KEY];
const anyOf = (...lines: string[]): string => lines.map((line) => RegExp.escape(line)).join('|');

/** Each with the blank line that sets it apart. */
const GUARD_LINES = new RegExp(
  `^(?:(?:${anyOf(NO_LINT + START, NO_LINT, START)})\\n?|\\n?${anyOf(END)}|${anyOf(NO_BIOME, NO_REMARK, NEXT_KEY)})`,
  'gm',
);

/** Prettier's settings decide how YAML is quoted and indented. */
function withKeysGuarded(yaml: string): string {
  return yaml.replace(/^(?=[\w-]+:(?:.*["'[{]|\n[ -]))/gm, NEXT_KEY);
}

export function guardedImport(line: string, mark: string): string {
  return `${line}\n${mark}${NO_LINT}`;
}

export function guardedYaml(text: string, mark: string): string {
  return NO_YAML_LINT + mark + withKeysGuarded(text);
}

/** Undefined for a text that has such lines of its own, since they could not be told from ours. */
export function guardedCopy(text: string, mark: string, { prettier, biome, remark }: Formatters): string | undefined {
  if (GUARDS.some((line) => text.includes(line))) return undefined;
  const { header, body } = splitFrontMatter(text);
  const top = header ? `${prettier ? withKeysGuarded(header) : header}\n` : biome ? NO_BIOME : '';
  // These ranges do not nest, and an author who writes one has formatted the rest.
  const [start, end] = body.includes('prettier-ignore-end') ? ['', ''] : [START, `\n${END}`];
  return `${top}${mark}${remark ? NO_REMARK : ''}${NO_LINT}${start}\n${body}${end}`;
}

/** The text of a guarded file, from the parts before and after its mark. */
export function unguarded(before: string, after: string): string {
  const top = before === NO_YAML_LINT ? '' : before.replace(/\n\n$/, '\n');
  return withoutGuards(top + after);
}

export function withoutGuards(text: string): string {
  return text.replace(GUARD_LINES, '');
}
