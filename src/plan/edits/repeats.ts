// An installer adds one section to each instruction file in turn. If we carry it across in between, it stands twice.

import { isDeepStrictEqual } from 'node:util';
import { unique } from '../../basics/collections.ts';
import { digest } from '../../basics/digest.ts';
import { tidy } from '../../formats/text.ts';
import { markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { directEntry, type View } from '../../snapshot/view.ts';
import { fileOf } from '../../snapshot/world.ts';
import type { Change } from '../change.ts';
import { rewrite } from './rewrite.ts';

function wordsOf(text: string | undefined): string[] {
  const file = fileOf(text ?? '');
  return tidy(markOf(file)?.text ?? file.text)
    .split('\n')
    .filter((line) => line.trim() !== '');
}

/** The one run of lines that `after` adds to `before`, as late as it can stand; undefined for any other change. */
function insertion(before: readonly string[], after: readonly string[]): { at: number; lines: string[] } | undefined {
  const differs = before.findIndex((line, index) => line !== after[index]);
  const at = differs < 0 ? before.length : differs;
  const end = at + after.length - before.length;
  return end > at && isDeepStrictEqual(before.slice(at), after.slice(end))
    ? { at, lines: after.slice(at, end) }
    : undefined;
}

/** Whether `run` ends `lines`, but for other runs of `ours` that leave a second `run` with the meaning of the first. */
function endsIn(lines: readonly string[], run: readonly string[], ours: readonly string[][]): boolean {
  const opensSection = /^(#|<!--)/.test(run[0] ?? '');
  for (let end = lines.length; ;) {
    const last = ours.filter((each) => isDeepStrictEqual(each, lines.slice(end - each.length, end)));
    if (last.some((each) => isDeepStrictEqual(each, run))) return true;
    const between = last.find((each) => opensSection || !each.some((line) => /^#|:\W*$/.test(line)));
    if (!between) return false;
    end -= between.length;
  }
}

/** The text that we last wrote at `path`, if all that `text` adds to it is what we had just added, right behind that. */
export function withoutRepeat(
  { recentEdits, textFromHistory }: Snapshot,
  path: string,
  text: string,
): string | undefined {
  const edits = recentEdits.filter((edit) => edit.path === path);
  const last = edits.at(-1);
  const written = last && last.after !== digest(text) ? textFromHistory(last.after) : undefined;
  const lines = wordsOf(written);
  const theirs = written === undefined ? undefined : insertion(lines, wordsOf(text));
  if (!theirs) return undefined;
  const ours = edits
    .flatMap(({ before, after }) => insertion(wordsOf(textFromHistory(before)), wordsOf(textFromHistory(after))) ?? [])
    .map((each) => each.lines);
  return endsIn(lines.slice(0, theirs.at), theirs.lines, ours) ? written : undefined;
}

/** For people's files. A copy's repeat goes when the copy is written afresh. */
export function dropRepeats(snapshot: Snapshot, view: View): Change[] {
  return unique(snapshot.recentEdits.map(({ path }) => path)).flatMap((path) => {
    const entry = directEntry(view, path);
    const once = entry.kind === 'file' && !markOf(entry) ? withoutRepeat(snapshot, path, entry.text) : undefined;
    // A repeat that was committed is not ours to take out.
    if (once === undefined || entry.kind !== 'file' || tidy(entry.text) === snapshot.git.committedText(path)) return [];
    return rewrite(view, path, tidy(once), 'mirror', 'the same lines had just been added to it');
  });
}
