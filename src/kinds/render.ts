// The content of each kind of bridge.

import { extname, posix } from 'node:path';
import { chain, parentOf } from '../basics/paths.ts';
import { bodyOf, splitFrontMatter, withoutEndPunctuation } from '../formats/markdown/markdown.ts';
import { tidy } from '../formats/text.ts';
import { follow, INTENDED, MAX_IMPORTS, mentionsIn } from '../model/imports.ts';
import { mayCopy } from '../scopes/audience.ts';
import type { Formatters } from '../snapshot/guards.ts';
import { marked, markedTarget } from '../snapshot/marks.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import type { Doc, View } from '../snapshot/view.ts';
import { type Entry, fileOf, isOwnersOnly } from '../snapshot/world.ts';
import type { Candidate, ImportRules } from '../tools/schema.ts';
import { linksForCopy } from './copied-links.ts';

export interface CopyStyle {
  /** Replaces the source's own front matter. */
  header?: string;
  /** The reader's import rules, when it would mangle a stray `@word`. */
  protectFor?: ImportRules;
}

export function importLine(from: string, target: string, prefix = ''): string {
  const path = posix.relative(parentOf(from), target).replaceAll(' ', '\\ ');
  return `@${path.startsWith('../') ? '' : prefix}${path}`;
}

export function isProse({ real }: Doc): boolean {
  return /^(\.(md|mdc|markdown|txt))?$/.test(extname(real));
}

function embedded(doc: Doc, text: string): string {
  return isProse(doc) ? bodyOf(text) : `\`\`\`\`${extname(doc.real).slice(1)}\n${text}\`\`\`\`\n`;
}

/** The tidy text of `doc` for a copy at `path`, with each import's text below the line that names it. */
function inlined(snapshot: Snapshot, view: View, doc: Doc, path: string, trail: Set<string>, depth = 0): string {
  const text = tidy(doc.file.text);
  const file = fileOf(isProse(doc) ? linksForCopy(view, doc, path, text) : text);
  let [result, cursor, below] = ['', 0, ''];
  const advanceTo = (index: number): void => {
    const passed = file.text.slice(cursor, index);
    const lineEnd = passed.indexOf('\n') + 1;
    result += lineEnd > 0 ? passed.slice(0, lineEnd) + below + passed.slice(lineEnd) : passed;
    if (lineEnd > 0) below = '';
  };
  for (const mention of mentionsIn(file, INTENDED)) {
    const target = follow(view, doc, mention, INTENDED);
    if (!target || target.file.bytes) continue;
    advanceTo(mention.index);
    cursor = mention.index + mention.token.length;
    if (!mayCopy(snapshot, target.real)) {
      result += importLine(path, target.path, './');
      continue;
    }
    result += `\`${mention.target}\``;
    if (trail.has(target.real) || depth >= INTENDED.depth || trail.size > MAX_IMPORTS) continue;
    trail.add(target.real);
    below += `\n${embedded(target, inlined(snapshot, view, target, path, trail, depth + 1))}\n`;
  }
  advanceTo(file.text.length);
  return result;
}

/** The text of `doc` as it stands in a copy at `path`, without that of its imports. */
export function ownPart(snapshot: Snapshot, view: View, doc: Doc, path: string): string {
  return embedded(doc, inlined(snapshot, view, doc, path, new Set(), INTENDED.depth));
}

function protect(view: View, path: string, text: string, rules: ImportRules): string {
  const copy: Doc = { path, real: path, file: fileOf(text) };
  const strays = mentionsIn(copy.file, rules).filter((mention) => !follow(view, copy, mention, rules));
  const pieces = strays.map(({ token, index }, nth) => {
    const word = withoutEndPunctuation(token);
    return `\`${word}\`${text.slice(index + word.length, strays[nth + 1]?.index)}`;
  });
  return text.slice(0, strays[0]?.index) + pieces.join('');
}

export function formattersOver(view: View, path: string): Formatters {
  const folders = chain(view.world.root, parentOf(path));
  // No plan adds or removes a formatter's settings.
  const names = folders.flatMap((folder) => view.world.files.list(folder));
  const has = (name: RegExp): boolean => names.some((each) => name.test(each));
  const uses = (name: string): boolean =>
    folders.some((folder) => view.open(folder, 'package.json')?.file.text.includes(`"${name}"`));
  return {
    prettier: has(/^(\.prettierrc|prettier\.config\.|\.editorconfig$)/) || uses('prettier'),
    biome: has(/^\.?biome\.jsonc?$/),
    remark: has(/^\.remarkrc/) || uses('remark-cli'),
  };
}

export function copyOf(snapshot: Snapshot, view: View, source: Doc, path: string, style: CopyStyle = {}): Entry {
  const inputs = new Set([source.real]);
  const { header, body } = splitFrontMatter(inlined(snapshot, view, source, path, inputs));
  const safeBody = style.protectFor ? protect(view, path, body, style.protectFor) : body;
  const formatters = snapshot.scope === 'personal' ? undefined : formattersOver(view, path);
  const copy = fileOf(marked(path, 'copy', source.path, (style.header ?? header) + safeBody, formatters));
  return inputs.values().some((real) => isOwnersOnly(view.entry(real))) ? { ...copy, mode: 0o600 } : copy;
}

export function importOf(path: string, source: string, prefix?: string): Entry {
  return fileOf(marked(path, 'import', source, `${importLine(path, source, prefix)}\n`));
}

/** `named` is the source's path as the tool's settings should spell it. */
export function configOf(
  path: string,
  source: string,
  named: string,
  { template }: Extract<Candidate, { strategy: 'config' }>,
): Entry {
  return fileOf(marked(path, 'config', source, tidy(template.replaceAll('{source}', () => JSON.stringify(named)))));
}

export function linkTo(path: string, source: string): Entry {
  return { kind: 'link', target: markedTarget(path, source) };
}
