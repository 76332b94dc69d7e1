// A file that was saved over is no edit of what it held, so what it lacks must not be taken from other files.

import { merge } from '../../formats/markdown/three-way-merge.ts';
import { tidy } from '../../formats/text.ts';
import { linesOf, MIN_LINES, shareIn } from '../../model/likeness.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { fileOf } from '../../snapshot/world.ts';

const LEAST_SHARE = 0.25;

export function isMostlyGone(base: string, text: string): boolean {
  const was = fileOf(base);
  return linesOf(was).size >= MIN_LINES && shareIn(fileOf(text), was) < LEAST_SHARE;
}

/** Whether `text` was written afresh, as by `/init`. */
export function isUnrelated(base: string, text: string): boolean {
  return isMostlyGone(base, text) && shareIn(fileOf(base), fileOf(text)) < LEAST_SHARE;
}

/**
 * An editor or a script that read `path` before we added lines to it saves `text` without them. Returns `text` with those
 * lines again. `shared` is what we last left there.
 */
export function withOverwrittenLines(
  { recentEdits, textFromHistory, git }: Snapshot,
  path: string,
  shared: string,
  text: string,
): string {
  const earlier = recentEdits
    .flatMap((edit) => (edit.path === path ? (textFromHistory(edit.before) ?? []) : []))
    .map(tidy);
  // To go back to an earlier text, and change nothing else, is to take the lines out.
  if (text === shared || earlier.includes(text) || text === git.committedText(path)) return text;
  const [ours, theirs] = [linesOf(fileOf(shared)), linesOf(fileOf(text))];
  const read = earlier.find((each) => {
    const added = ours.difference(linesOf(fileOf(each)));
    return added.size > 0 && added.isDisjointFrom(theirs);
  });
  return (read !== undefined && merge(read, shared, text)) || text;
}
