// The ways in which a rule names other files, turned into the one way that a copy understands.

import { posix } from 'node:path';
import { unique } from '../../basics/collections.ts';
import { inside, parentOf } from '../../basics/paths.ts';
import { contextsAt } from '../../formats/markdown/commonmark.ts';
import { splitFrontMatter, visibleText } from '../../formats/markdown/markdown.ts';
import type { RuleFormat } from '../../formats/rules/format.ts';
import { tidy } from '../../formats/text.ts';
import { follow, INTENDED, mentionsIn } from '../../model/imports.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { fileOf } from '../../snapshot/world.ts';
import { importLine } from '../render.ts';

export interface Portable {
  /** The rule with its imports and links starting beside it. */
  toCopy: Doc;
  /** The files that a copy takes in. */
  imports: Doc[];
  /** It has no words but its imports. */
  isThin: boolean;
}

interface Reference {
  index: number;
  token: string;
  target: Doc;
}

const IN_BRACKETS = /#\[\[file:([^[\]\n]+)\]\]/g;
const ROOT_LINK = /(?<=\]\()mdc:([^\s)]+)/g;

function matchesIn(text: string, pattern: RegExp, context: 'prose' | 'destination'): RegExpExecArray[] {
  const matches = [...text.matchAll(pattern)];
  if (matches.length === 0) return [];
  const contexts = contextsAt(
    text,
    matches.map(({ index }) => index),
  );
  return matches.filter((_, nth) => contexts[nth] === context);
}

function replaced<T extends Omit<Reference, 'target'>>(
  text: string,
  found: readonly T[],
  by: (each: T) => string,
): string {
  const pieces = found.map((each, nth) => by(each) + text.slice(each.index + each.token.length, found[nth + 1]?.index));
  return text.slice(0, found[0]?.index) + pieces.join('');
}

/** `folder` is the root or the rule's package. An import of what `arrives` anyway becomes a mere name. */
export function portable(
  view: View,
  { doc, folder }: { doc: Doc; folder: string },
  formats: readonly RuleFormat[],
  arrives: (target: Doc) => boolean,
): Portable {
  const { root } = view.world;
  const uses = (style: RuleFormat['references']): boolean => formats.some(({ references }) => references === style);
  const fromRoot = (path: string): Doc | undefined =>
    [folder, root].map((base) => view.openPath(posix.join(base, path))).find((found) => found && !found.opaque);

  const { header, body: written } = splitFrontMatter(tidy(doc.file.text));
  const links = uses('at') ? matchesIn(written, ROOT_LINK, 'destination') : [];
  const body = replaced(
    written,
    links.map(({ 0: token, 1: path = '', index }) => ({ index, token, path })),
    ({ path }) => {
      const base = fromRoot(path)?.path === posix.join(folder, path) ? folder : root;
      return posix.join(posix.relative(parentOf(doc.real), base), path);
    },
  );

  const named = [
    ...mentionsIn(fileOf(body), INTENDED).map((mention) => {
      const beside = follow(view, doc, mention, INTENDED);
      const isFromRoot = uses('at') && !(beside && /^\.\.?\//.test(mention.target));
      return { ...mention, target: (isFromRoot && fromRoot(mention.target)) || beside };
    }),
    ...(uses('brackets') ? matchesIn(body, IN_BRACKETS, 'prose') : []).map(({ 0: token, 1: path = '', index }) => ({
      index,
      token,
      target: fromRoot(path.trim()),
    })),
  ];
  const references = named
    .filter((each): each is typeof each & Reference => each.target !== undefined && !each.target.file.bytes)
    .sort((a, b) => a.index - b.index);
  if (references.length + links.length === 0) return { toCopy: doc, imports: [], isThin: false };

  const text = replaced(body, references, ({ target }) =>
    arrives(target) ? `\`${inside(root, target.path)}\`` : importLine(doc.real, target.path),
  );
  return {
    toCopy: { ...doc, file: { ...doc.file, text: header + text } },
    imports: unique(references.map(({ target }) => target)).filter((target) => !arrives(target)),
    isThin: !/[^\s*+-]/.test(visibleText(header + replaced(body, references, () => ''))),
  };
}
