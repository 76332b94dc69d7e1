// A copy holds the text of its origin's imports. That text, and any edit of it, belongs to the imported file.

import { bodyOf } from '../../formats/markdown/markdown.ts';
import { cutOut, type Versions } from '../../formats/markdown/three-way-merge.ts';
import { linksForCopy } from '../../kinds/copied-links.ts';
import { isProse, ownPart } from '../../kinds/render.ts';
import { INTENDED, intendedImports, mentionsIn } from '../../model/imports.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';

export interface EditedPart extends Versions {
  doc: Doc;
}

/** Both versions with the imports of `doc`, which the copy only names. Undefined if the edit took a name away. */
function withImportsOf(
  snapshot: Snapshot,
  view: View,
  path: string,
  doc: Doc,
  versions: Versions,
): Versions | undefined {
  const own = linksForCopy(view, doc, path, bodyOf(doc.file.text)).split('\n');
  const written = ownPart(snapshot, view, doc, path).split('\n');
  if (own.length !== written.length) return versions;
  const imports = new Map(written.flatMap((line, index) => (own.includes(line) ? [] : [[line, own[index]]])));
  const restored = (text: string): string => text.replace(/^.+$/gm, (line) => imports.get(line) ?? line);
  const [base, lines] = [restored(versions.base), restored(versions.edited).split('\n')];
  for (const { token, target } of mentionsIn(doc.file, INTENDED)) {
    if (!base.includes(token) || versions.base.includes(token) || lines.some((line) => line.includes(token))) continue;
    const name = `\`${target}\``;
    const at = lines.findIndex((line) => line.includes(name) && !own.includes(line));
    if (at < 0) return undefined;
    lines[at] = lines[at]?.replace(name, () => token) ?? '';
  }
  return { base, edited: lines.join('\n') };
}

/** The edited imports of the copy at `path`, and what is left for `origin`. One that cannot be told apart stays in that. */
export function splitByImports(
  snapshot: Snapshot,
  view: View,
  path: string,
  origin: Doc,
  versions: Versions,
): { parts: EditedPart[]; rest: Versions } {
  const imports = intendedImports(view, origin);
  const parts: EditedPart[] = [];
  let left = versions;
  // The deepest first, since each stands inside the one that imports it.
  for (const doc of imports.toReversed()) {
    const base = ownPart(snapshot, view, doc, path);
    const found = cutOut(left, `\n${base}\n`);
    if (!found) continue;
    const edited = found.cut.replace(/^\n/, '').replace(/\n\n$/, '\n');
    const part = edited !== base && isProse(doc) && withImportsOf(snapshot, view, path, doc, { base, edited });
    if (part) parts.push({ doc, ...part });
    if (part || edited === base) left = found.rest;
  }
  const rest = left !== versions && withImportsOf(snapshot, view, path, origin, left);
  return rest ? { parts, rest } : { parts: [], rest: versions };
}
