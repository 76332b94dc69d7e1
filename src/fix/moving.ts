// What must change in a text for it to mean the same in another file.

import { inside, parentOf } from '../basics/paths.ts';
import { inUrl, linkTarget, movedLink, withLinks } from '../formats/markdown/blocks.ts';
import { importLine } from '../kinds/render.ts';
import { follow, INTENDED, mentionsIn } from '../model/imports.ts';
import type { Doc, View } from '../snapshot/view.ts';
import { fileOf } from '../snapshot/world.ts';

/** Rewrites each import in tidy `text` of `doc` that `replacement` answers for. With '', one that is alone takes its line along. */
export function withImports(
  view: View,
  doc: Doc,
  text: string,
  replacement: (target: Doc, isAlone: boolean) => string | undefined,
): string {
  return mentionsIn(fileOf(text), INTENDED).reduceRight((result, mention) => {
    const target = follow(view, doc, mention, INTENDED);
    const [before, after] = [result.slice(0, mention.index), result.slice(mention.index + mention.token.length)];
    const isAlone = (before === '' || before.endsWith('\n')) && /^[ \t]*\n/.test(after);
    const words = target && replacement(target, isAlone);
    if (words === undefined) return result;
    if (words !== '') return before + words + after;
    const rest = after.slice(after.indexOf('\n') + 1);
    if (rest === '') return before.replace(/\n\n$/, '\n');
    return before + (before === '' || before.endsWith('\n\n') ? rest.replace(/^\n/, '') : rest);
  }, text);
}

/** An import as plain words, which no tool expands. */
export function named(view: View, { path }: Doc): string {
  return `\`${inside(view.world.root, path)}\``;
}

/** `text` of `doc` without its imports of `unwanted`. One in a sentence stays there as a name. */
export function withoutImportsOf(view: View, doc: Doc, text: string, unwanted: readonly Doc[]): string {
  return withImports(view, doc, text, (target, isAlone) =>
    !unwanted.some(({ real }) => real === target.real) ? undefined : isAlone ? '' : named(view, target),
  );
}

/** `text` of `doc` as it must read at `path`. `moves` has the other files that move with it. */
export function movedText(
  view: View,
  doc: Doc,
  text: string,
  path: string,
  moves: ReadonlyMap<string, string> = new Map(),
): string {
  const [from, to] = [parentOf(doc.real), parentOf(path)];
  const imported = withImports(view, doc, text, (target, isAlone) => {
    const moved = moves.get(target.real);
    if ((moved ?? target.real) === path) return isAlone ? '' : named(view, target);
    return from === to && !moved ? undefined : importLine(path, moved ?? target.path, './');
  });
  if (from === to && moves.size === 0) return imported;
  const exists = (target: string): boolean => view.resolve(target).entry.kind !== 'absent';
  return withLinks(imported, (link) => {
    const moved = moves.get(linkTarget(from, link));
    if (moved) return movedLink(inUrl(moved), '/', to);
    // Agents work from the root, so people write links that way in a tool's own folder too.
    return link.startsWith('../') || exists(linkTarget(from, link)) ? movedLink(link, from, to) : link;
  });
}
