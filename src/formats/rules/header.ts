// A rule's condition, read from and written to each tool's front matter.

import { type Fields, frontMatterByLine, frontMatterOf, valuesOf } from '../markdown/front-matter.ts';
import { RECOGNISABLE_FORMATS } from './dialects.ts';
import type { RuleFormat } from './format.ts';
import { readPatterns, spellPatterns } from './glob-dialects.ts';
import { EVERY_FILE, matchSameFiles, NO_FOLDERS, splitAtCommas, type Tree, withoutBraces } from './globs.ts';

/** A `manual` rule loads only when the person or the model asks for it. Patterns are in the neutral form of globs.ts. */
export type Condition = 'always' | 'manual' | readonly string[];

export interface Meaning {
  condition: Condition;
  /** Why no other tool can be given the condition, as a clause about the rule. Patterns are then as written. */
  obstacle?: string;
}

const ON_REQUEST: Meaning = { condition: 'manual', obstacle: 'it loads only when it is asked for' };
const UNSTATED: Meaning = { condition: 'manual', obstacle: 'its header does not say which files it is for' };
const ALWAYS: Meaning = { condition: 'always' };
const AT_START = ['**', '**/*'];

function unquoted(value: string): string {
  return value.replace(/^"([^"]*)"$|^'([^']*)'$/, '$1$2');
}

/** A header line that keeps the rule from loading by itself. */
function gateIn(fields: Fields, { manual = {} }: RuleFormat): Meaning | undefined {
  for (const [key, closing] of Object.entries(manual)) {
    const value = valuesOf(fields, key).find((each) => closing === true || [closing].flat().includes(each));
    if (value !== undefined)
      return { condition: 'manual', obstacle: `no other tool can keep to its \`${key}: ${value.slice(0, 60)}\`` };
  }
  return undefined;
}

function patternsIn(fields: Fields, { globs, alias = '', keepsCommas }: RuleFormat): string[] {
  const values = globs ? valuesOf(fields, fields.has(globs.key) ? globs.key : alias).map(unquoted) : [];
  return keepsCommas ? values : values.flatMap(splitAtCommas);
}

function scopeOf(written: readonly string[], format: RuleFormat, tree: Tree): Meaning {
  const { matching = 'basename', atStart = AT_START } = format;
  if (written.every((pattern) => atStart.includes(pattern))) return ALWAYS;
  const expanded = withoutBraces(written);
  if (!expanded) return { condition: written, obstacle: 'its patterns are too many or too long' };
  const reading = readPatterns(expanded, matching, tree);
  return 'patterns' in reading
    ? { condition: reading.patterns }
    : { condition: written, obstacle: `tools do not agree on what the pattern \`${reading.odd}\` matches` };
}

/** Undefined when the header gives no condition in this format. */
function statedIn(fields: Fields, format: RuleFormat, scope: (written: string[]) => Meaning): Meaning | undefined {
  const says = ([key, value]: [string, string]): boolean => valuesOf(fields, key)[0] === unquoted(value);
  const modes = Object.entries(format.always ?? {}).filter(([key]) => key !== format.globs?.key);
  if (modes.length > 0 && modes.every(says)) return ALWAYS;
  // `alwaysApply: false` may be left out; a mode such as `trigger: glob` may not.
  const modeFits = Object.entries(format.scoped ?? {}).every((line) => line[1] === 'false' || says(line));
  const written = patternsIn(fields, format);
  if (written.length > 0 && modeFits) return scope(written);
  return modes.some(([key]) => valuesOf(fields, key).length > 0) ? ON_REQUEST : undefined;
}

function behaviourOf(text: string, format: RuleFormat, tree: Tree): Meaning {
  const fields = format.globs?.style === 'commas' ? frontMatterByLine(text) : (frontMatterOf(text) ?? new Map());
  const stated = gateIn(fields, format) ?? statedIn(fields, format, (written) => scopeOf(written, format, tree));
  return stated ?? { condition: format.otherwise };
}

/** When the tool loads a rule, whatever its author hoped for. */
export function conditionOf(text: string, format: RuleFormat, tree: Tree = NO_FOLDERS): Condition {
  const reads = format.globs || format.always || format.manual;
  return reads ? behaviourOf(text, format, tree).condition : format.otherwise;
}

/** People write `/src/` and `./src/` for a folder at the root, and quote each of several patterns, whatever the tool. */
function meantScope(written: readonly string[], format: RuleFormat, tree: Tree): Meaning {
  const patterns = written.flatMap(splitAtCommas).map(unquoted);
  if (format.matching === 'gitignore')
    return scopeOf(
      patterns.map((pattern) => pattern.replace(/^(!?)\.\//, '$1/')),
      format,
      tree,
    );
  const fromRoot = patterns.map((pattern) => pattern.replace(/^\/(?=.*\/)/, '').replace(/\/$/, '/**'));
  return scopeOf(fromRoot, format, tree);
}

/** Of a file's several meanings, the one that lets it load least. */
function narrowest(meanings: readonly (Meaning | undefined)[]): Meaning | undefined {
  const stated = meanings.filter((meaning) => meaning !== undefined);
  return (
    stated.find(({ condition }) => Array.isArray(condition)) ??
    stated.find(({ condition }) => condition === 'manual') ??
    stated[0]
  );
}

/**
 * The condition that the author gave a rule which lies in folders of these formats. With none in any of them, a header
 * in another tool's format counts.
 */
export function meaningOf(text: string, formats: readonly RuleFormat[], tree: Tree = NO_FOLDERS): Meaning {
  const byLine = formats.some(({ globs }) => globs?.style === 'commas');
  const fields = frontMatterOf(text) ?? (byLine ? frontMatterByLine(text) : undefined);
  if (!fields) return { condition: 'manual', obstacle: 'its front matter is not valid YAML' };
  const asMeant = (format: RuleFormat): RuleFormat => ({ ...format, ...format.meant });
  const [own, foreign] = [formats.map(asMeant), RECOGNISABLE_FORMATS.map(asMeant)];
  const statedInAny = (some: readonly RuleFormat[]): Meaning | undefined =>
    narrowest(some.map((format) => statedIn(fields, format, (written) => meantScope(written, format, tree))));
  const gate = narrowest([...own, ...foreign].map((format) => gateIn(fields, format)));
  const unstated = own.some(({ otherwise }) => otherwise === 'always') ? ALWAYS : UNSTATED;
  return gate ?? statedInAny(own) ?? statedInAny(foreign) ?? unstated;
}

export function sameCondition(a: Condition, b: Condition, tree: Tree = NO_FOLDERS): boolean {
  return typeof a === 'string' || typeof b === 'string' ? a === b : matchSameFiles(a, b, tree);
}

/** Whether a rule loads whatever the work is: at the start, or with the first file. */
export function isUnconditional(condition: Condition): boolean {
  return condition === 'always' || (condition.length === 1 && condition[0] === EVERY_FILE);
}

/** Whether `given` is as good as `wanted`. Many tools have only "always" for a rule about every file. */
export function honours(given: Condition, wanted: Condition, tree: Tree = NO_FOLDERS): boolean {
  return sameCondition(given, wanted, tree) || (given === 'always' && isUnconditional(wanted));
}

function patternLines(patterns: readonly string[], format: RuleFormat, tree: Tree): string[] {
  const { globs, matching = 'basename', groups } = format;
  if (!globs) return [];
  const spelt = spellPatterns(patterns, matching, tree).map((each) => (groups ? each.replace(/[()]/g, '[$&]') : each));
  if (globs.style === 'list') return [`${globs.key}:`, ...spelt.map((each) => `  - ${JSON.stringify(each)}`)];
  return [`${globs.key}: ${globs.style === 'commas' ? spelt.join(',') : JSON.stringify(spelt.join(','))}`];
}

/** The front matter that gives exactly `condition` in `format`; undefined when the format cannot say it. */
export function headerFor(condition: Condition, format: RuleFormat, tree: Tree = NO_FOLDERS): string | undefined {
  if (condition === 'manual') return undefined;
  const fixed = Object.entries((condition === 'always' ? format.always : format.scoped) ?? {});
  const lines = fixed.map(([key, value]) => `${key}: ${value}`);
  if (condition !== 'always') lines.push(...patternLines(condition, format, tree));
  // Claude Code and Cursor end the header at the first three dashes, wherever they stand.
  if (lines.some((line) => line.includes('---'))) return undefined;
  const header = lines.length > 0 ? `---\n${lines.join('\n')}\n---\n` : '';
  const readBack = behaviourOf(header, format, tree);
  return !readBack.obstacle && honours(readBack.condition, condition, tree) ? header : undefined;
}
