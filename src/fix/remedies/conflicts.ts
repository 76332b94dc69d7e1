// Keeps both sides of an edited copy that could not be merged.

import { diff3Merge } from 'node-diff3';
import { absoluteIn } from '../../basics/paths.ts';
import { withoutReformatting } from '../../formats/markdown/blocks.ts';
import { linesOf } from '../../formats/markdown/commonmark.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import { linksForOrigin } from '../../kinds/copied-links.ts';
import { keptDoc, partsOf } from '../../kinds/instructions/parts.ts';
import { originOf } from '../../model/likeness.ts';
import { baseOf } from '../../plan/edits/flow-back.ts';
import { splitByImports } from '../../plan/edits/inlined.ts';
import { type Mark, markOf } from '../../snapshot/marks.ts';
import type { Doc } from '../../snapshot/view.ts';
import { ABSENT, fileOf } from '../../snapshot/world.ts';
import type { Draft } from '../draft.ts';
import type { Fixing } from '../fixing.ts';

/** Comparing three versions is quadratic in their lines. */
const MAX_LINES = 5000;

/** Each side, with those of the other's edits that do not clash with its own. */
function withCommonEdits(base: string, ours: string, theirs: string): [string, string] {
  const [a, o, b] = [linesOf(ours), linesOf(base), linesOf(theirs)];
  if (Math.max(a.length, o.length, b.length) > MAX_LINES) return [ours, theirs];
  const regions = diff3Merge(a, o, b, { excludeFalseConflicts: true });
  const side = (name: 'a' | 'b'): string =>
    regions.flatMap(({ ok, conflict }) => ok ?? conflict?.[name] ?? []).join('');
  return [side('a'), side('b')];
}

function isMergeable(doc: Doc | undefined): doc is Doc {
  return doc !== undefined && !doc.opaque && !doc.file.bytes && /\.mdc?$|rules$/.test(doc.path);
}

function settle(draft: Draft, copy: Doc, origin: Doc, base: string, edited: string): void {
  const { view } = draft.state;
  const [was, now] = [splitFrontMatter(base), splitFrontMatter(edited)];
  const { header, body } = splitFrontMatter(draft.text(origin.real));
  const moved = linksForOrigin(view, origin, copy.path);
  const [ours, theirs] = withCommonEdits(moved(was.body), body, moved(withoutReformatting(was.body, now.body)));
  const reason = `it takes the edit of ${draft.name(copy.path)}`;
  draft.write(origin.real, header + ours, reason, copy);
  draft.merge(origin.real, (now.header === was.header ? '' : now.header) + theirs, reason, copy, true);
}

function keepBothSides(draft: Draft, copy: Doc, mark: Mark, origin: Doc): void {
  const { snapshot, view } = draft.state;
  const written = baseOf(snapshot, view, copy.path, mark, origin) ?? '';
  const [was, now] = [partsOf(written), partsOf(mark.text)];
  const { parts, rest } = splitByImports(snapshot, view, copy.path, origin, { base: was.rest, edited: now.rest });
  draft.superseded = [written, rest.base, ...parts.map(({ base }) => base)].filter(Boolean);
  // An import's text stands under other headings in the copy than in its own file.
  if (parts.length > 0)
    draft.readings.set(copy.real, [rest.edited, ...parts.map(({ edited }) => edited), ...now.kept.values()]);
  for (const part of [{ doc: origin, ...rest }, ...parts]) settle(draft, copy, part.doc, part.base, part.edited);
  for (const [name, edited] of now.kept) {
    const [kept, base = ''] = [keptDoc(view, origin, name), was.kept.get(name)];
    if (edited !== base && isMergeable(kept)) settle(draft, copy, kept, base, edited);
  }
  draft.put(copy.path, ABSENT, 'it will be copied afresh');
}

export function settleCopies(fixing: Fixing): void {
  const { plan, view } = fixing.state();
  const { root } = view.world;
  for (const { code, path: name = '' } of plan.problems) {
    const copy = code === 'conflict' ? view.openPath(absoluteIn(root, name)) : undefined;
    const mark = copy && markOf(copy.file);
    if (!copy || !mark) continue;
    const origin = view.openPath(originOf(copy) ?? copy.path);
    const draft = (each: Draft): void =>
      isMergeable(origin)
        ? keepBothSides(each, copy, mark, origin)
        : each.put(copy.path, { ...fileOf(mark.text), mode: copy.file.mode }, 'it is your own file now');
    const otherwise = 'Move the edit to the source by hand, then delete the copy.';
    fixing.attempt({ code: 'conflict', path: copy.path, folders: [root], ways: [{ draft }], otherwise });
  }
}
