// An edit in the part of a copy that keeps or inlines another file belongs to that file.

import { parentOf } from '../../basics/paths.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import { merge, type Versions } from '../../formats/markdown/three-way-merge.ts';
import { linksForOrigin } from '../../kinds/copied-links.ts';
import { keptDoc, partsOf } from '../../kinds/instructions/parts.ts';
import { intendedImports } from '../../model/imports.ts';
import { load } from '../../model/load.ts';
import { mayMove } from '../../scopes/audience.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { splitByImports } from './inlined.ts';
import { textNow } from './rewrite.ts';

/** Files, each with its new text. */
export type Merges = [Doc, string][];

/** The copy's own word is not enough, or a repository could have us write to any of its files. */
function isKept({ catalogue }: Snapshot, view: View, copy: string, origin: Doc, doc: Doc): boolean {
  if (intendedImports(view, origin).some(({ real }) => real === doc.real)) return true;
  const start = parentOf(origin.path);
  return view.supposing([[copy, view.world.files.entry(copy)]], () =>
    catalogue.some((tool) =>
      load(view, tool, undefined, { start }).skipped.some(
        (each) => each.why === 'shadowed' && each.doc.path === doc.path && each.by?.real === copy,
      ),
    ),
  );
}

/** The new text of each other file, and what is left for the origin; undefined with a clash. */
export function othersParts(
  snapshot: Snapshot,
  view: View,
  path: string,
  origin: Doc,
  versions: Versions,
): { merges: Merges; rest: Versions } | undefined {
  const [was, now] = [partsOf(versions.base), partsOf(versions.edited)];
  if (was.openings !== now.openings) return { merges: [], rest: versions };
  const { parts, rest } = splitByImports(snapshot, view, path, origin, { base: was.rest, edited: now.rest });
  for (const [name, base] of was.kept) {
    const edited = now.kept.get(name) ?? base;
    if (edited === base) continue;
    const doc = keptDoc(view, origin, name);
    if (!doc || !isKept(snapshot, view, path, origin, doc)) return undefined;
    parts.push({ doc, base, edited });
  }
  const merges: Merges = [];
  for (const { doc, base, edited } of parts) {
    const { header, body } = splitFrontMatter(textNow(view, doc));
    const back = linksForOrigin(view, doc, path);
    const merged = merge(back(base), body, back(edited));
    if (!merged?.trim() || !mayMove(snapshot, path, doc.real)) return undefined;
    merges.push([doc, header + merged]);
  }
  return { merges, rest };
}
