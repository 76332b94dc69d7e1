// Finds `@path` imports the way each tool does, and what they point at.

import { posix } from 'node:path';
import { memoised, remember } from '../basics/collections.ts';
import { parentOf } from '../basics/paths.ts';
import { type Context, contextsAt, isAllProse } from '../formats/markdown/commonmark.ts';
import { withoutEndPunctuation } from '../formats/markdown/markdown.ts';
import type { Doc, View } from '../snapshot/view.ts';
import type { FileEntry } from '../snapshot/world.ts';
import type { ImportRules } from '../tools/schema.ts';

export interface Mention {
  /** As written, with its `@`. */
  token: string;
  index: number;
  target: string;
}

/** In one file, and in one load: tools that repeat imports can be made to expand without end. */
export const MAX_IMPORTS = 2000;

const LOOK_BACK = 2000;

/** What an author means by an import, whichever tools agree. */
export const INTENDED: ImportRules = {
  depth: 5,
  within: 'repository',
  base: 'target',
  inertIn: ['tilde-fence', 'comment', 'indented'],
  trailingPunctuation: true,
  syntax: 'markdown',
};

/** Not constants, because making them loads Unicode's tables. */
function patternFor({ syntax }: ImportRules): RegExp {
  if (syntax === 'markdown') return /(?<=^|\s|-->|\*\*|\[)@[\p{L}\p{N}._~/](?:\\ |(?!<!--)[^\s*\]`])*/gu;
  if (syntax === 'paths') return /(?<=^|[\s(])@(?=[^\s./]{0,255}[./])[\p{L}\p{N}._~/][^\s`]*/gu;
  return /(?<=^|\s)@[\p{L}\p{N}._~/][^\s`]*/gu;
}

/** CommonMark says what stands at `index`. Which of those things a client recognises is its `inertIn`. */
function isInert(text: string, index: number, context: Context | undefined, { inertIn }: ImportRules): boolean {
  if (context === 'span' || context === 'fence') return true;
  if (index === 1 && text.startsWith('\uFEFF')) return inertIn.includes('bom');
  if (context === undefined || context === 'prose' || context === 'destination') return false;
  // A client that takes such a block for prose still heeds the backticks in it.
  const before = text
    .slice(Math.max(0, index - LOOK_BACK), index)
    .split(/\n\r?\n/)
    .at(-1);
  return inertIn.includes(context) || (before?.match(/`+/g)?.length ?? 0) % 2 === 1;
}

function scan(text: string, rules: ImportRules): Mention[] {
  if (!text.includes('@')) return [];
  const words = [...text.matchAll(patternFor(rules))];
  const offsets = words.map(({ index }) => index + 1);
  const contexts = isAllProse(text.slice(0, offsets.at(-1) ?? 0)) ? [] : contextsAt(text, offsets);
  const live = words.filter(({ index }, nth) => !isInert(text, index, contexts[nth], rules));
  return live.slice(0, MAX_IMPORTS).map(({ 0: written, index }) => {
    const token = rules.trailingPunctuation ? withoutEndPunctuation(written) : written;
    const path = token.slice(1);
    return {
      token,
      index,
      target: rules.syntax === 'markdown' ? path.replace(/#.*/, '').replaceAll('\\ ', ' ') : path,
    };
  });
}

const scansOf: (file: FileEntry) => Map<ImportRules, Mention[]> = memoised(() => new Map());

export function mentionsIn(file: FileEntry, rules: ImportRules): Mention[] {
  return remember(scansOf(file), rules, () => scan(file.text, rules));
}

/** The readable file that a mention in `from` names, if there is one inside `fence`. */
export function follow(
  view: View,
  from: Doc,
  { target }: Mention,
  rules: ImportRules,
  fence: string = view.fence,
): Doc | undefined {
  if (target.startsWith('/') && !rules.absolute) return undefined;
  const personal = fence === '/' && target.startsWith('~/') ? view.world.user?.home : undefined;
  const base = parentOf(rules.base === 'target' ? from.real : from.path);
  const doc = view.openPath(personal ? posix.join(personal, target.slice(2)) : posix.resolve(base, target), fence);
  return doc?.opaque ? undefined : doc;
}

/** Every file that the author of `doc` means to bring in, each once. */
export function intendedImports(view: View, doc: Doc): Doc[] {
  const found = new Map([[doc.real, doc]]);
  let level = [doc];
  for (let depth = 0; depth < INTENDED.depth && level.length > 0; depth++) {
    level = level.flatMap((from) =>
      mentionsIn(from.file, INTENDED).flatMap((mention) => {
        const next = follow(view, from, mention, INTENDED);
        if (!next || next.file.bytes || found.has(next.real)) return [];
        found.set(next.real, next);
        return [next];
      }),
    );
  }
  return [...found.values()].slice(1);
}
