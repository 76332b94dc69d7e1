// Whether one file says what another says. Compared by lines, so that order, spacing and line ends do not matter.

import { posix } from 'node:path';
import { memoised, remember } from '../basics/collections.ts';
import { parentOf } from '../basics/paths.ts';
import { bodyOf } from '../formats/markdown/markdown.ts';
import { markOf } from '../snapshot/marks.ts';
import type { Doc, View } from '../snapshot/view.ts';
import type { Entry, FileEntry } from '../snapshot/world.ts';
import type { Loaded } from './load.ts';

const NEAR_COPY_SHARE = 0.5;
const FOLDERS_IN_A_LINK = /(\]\(<?|^\s*\[[^\]]+\]: <?|\b(?:src|href)=")(?:[^:/()"]+\/)+/g;

export const linesOf: (file: FileEntry) => ReadonlySet<string> = memoised((file) => {
  const lines = bodyOf(markOf(file)?.text ?? file.text).split('\n');
  // A copy puts imports and stray @words in backticks, and its links lead from another folder.
  return new Set(
    lines.map((line) => line.replace(/[@`]/g, '').replace(FOLDERS_IN_A_LINK, '$1').trim()).filter(Boolean),
  );
});

const sharesOf: (file: FileEntry) => WeakMap<FileEntry, number> = memoised(() => new WeakMap());

/** How much of `part`, from 0 to 1 by characters, stands in `whole` too. */
export function shareIn(whole: FileEntry, part: FileEntry): number {
  return remember(sharesOf(part), whole, () => {
    const lines = linesOf(whole);
    let [shared, total] = [0, 0];
    for (const line of linesOf(part)) {
      total += line.length;
      if (lines.has(line)) shared += line.length;
    }
    return total === 0 ? 0 : shared / total;
  });
}

export function resembles(a: FileEntry, b: FileEntry): boolean {
  return Math.max(shareIn(a, b), shareIn(b, a)) >= NEAR_COPY_SHARE;
}

/** A file of a line or two can share all of itself with another, or nothing, by chance. */
export const MIN_LINES = 3;

export function isNearCopy({ file }: Doc, source: Doc): boolean {
  return resembles(file, source.file) && linesOf(file).size >= Math.min(MIN_LINES, linesOf(source.file).size);
}

/** The path that a copy of ours was made from. */
export const originOf: (doc: Doc) => string | null = memoised(({ real, file }) => {
  const mark = markOf(file);
  return mark?.strategy === 'copy' ? posix.resolve(parentOf(real), mark.source) : null;
});

/** Whether loading `doc` delivers `wanted`, which belongs to `folder`. Equal text in another folder is another source. */
export function carries({ doc, stop }: Pick<Loaded, 'doc' | 'stop'>, wanted: Doc, folder: string): boolean {
  if (doc.real === wanted.real || originOf(doc) === wanted.path) return true;
  return stop.folder === folder && shareIn(doc.file, wanted.file) === 1;
}

/** The file that a copy of ours was made from, if that is still there. */
export function originDoc(view: View, path: string, entry: Entry): Doc | undefined {
  const from = entry.kind === 'file' ? originOf({ path, real: path, file: entry }) : null;
  const origin = from ? view.openPath(from) : undefined;
  return origin?.real === path ? undefined : origin;
}
