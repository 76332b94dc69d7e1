// An edit of one of our copies flows back to the file it was copied from.

import { digest } from '../../basics/digest.ts';
import { inside } from '../../basics/paths.ts';
import { withoutReformatting } from '../../formats/markdown/blocks.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import { merge, type Versions } from '../../formats/markdown/three-way-merge.ts';
import { tidy } from '../../formats/text.ts';
import { linksForOrigin } from '../../kinds/copied-links.ts';
import { composedLike } from '../../kinds/instructions/parts.ts';
import { type CopyStyle, copyOf } from '../../kinds/render.ts';
import { originOf } from '../../model/likeness.ts';
import { mayMove } from '../../scopes/audience.ts';
import { type Mark, markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { type Entry, fileOf } from '../../snapshot/world.ts';
import { byFixing, type Problem, problem } from '../../wording/problem.ts';
import type { Change } from '../change.ts';
import { type Merges, othersParts } from './kept.ts';
import { isMostlyGone } from './overwrites.ts';
import { withoutRepeat } from './repeats.ts';
import { rewrite, textNow } from './rewrite.ts';

export interface Flowback {
  edits: Change[];
  /** Copies whose edit could not be merged. They are their editor's until the conflict is settled. */
  conflicts: Map<string, Problem>;
}

/** The copy as we wrote it: from history, from git, or made again if the origin is as it was. */
export function baseOf(
  snapshot: Snapshot,
  view: View,
  path: string,
  mark: Mark,
  origin: Doc | undefined,
): string | undefined {
  const { header } = splitFrontMatter(mark.text);
  const mangling = snapshot.catalogue.flatMap(({ imports }) => (imports?.mangles ? [imports] : []));
  const copiedAgain = (style: CopyStyle): string | undefined =>
    origin && markOf(copyOf(snapshot, view, composedLike(view, origin, mark.text), path, style))?.text;
  const guesses = [
    () => snapshot.textFromHistory(mark.hash),
    () => origin && tidy(origin.file.text),
    ...[undefined, ...mangling].map((protectFor) => () => copiedAgain({ header, protectFor })),
    () => markOf({ kind: 'file', text: snapshot.git.committedText(path) ?? '' })?.text,
  ];
  for (const guess of guesses) {
    const text = guess();
    if (text !== undefined && digest(text) === mark.hash) return text;
  }
  return undefined;
}

/** An editor that has not reloaded the copy since we took its last edit saves the next on top of that one. */
function earlierSave({ recentEdits, textFromHistory }: Snapshot, path: string, mark: Mark): string | undefined {
  const markIn = (hash: string): Mark | undefined => markOf(fileOf(textFromHistory(hash) ?? ''));
  const last = recentEdits.findLast((edit) => edit.path === path);
  const saved = last && markIn(last.after)?.hash !== mark.hash ? markIn(last.before) : undefined;
  return saved?.hash === mark.hash ? saved.text : undefined;
}

/** The edited copy, without what only a formatter did to it. */
function personsPart(base: string, edited: string): string {
  const [was, now] = [splitFrontMatter(base), splitFrontMatter(edited)];
  // A space or an apostrophe inside a word is no formatter's.
  const unquoted = (header: string): string | undefined =>
    header
      .replaceAll("''", "'")
      .match(/[\p{L}\p{N}]+(?:'\p{L}+)*|[^"'\s]/gu)
      ?.join(' ');
  return (
    (unquoted(was.header) === unquoted(now.header) ? was.header : now.header) + withoutReformatting(was.body, now.body)
  );
}

function mergedInto(origin: string, base: string, edited: string): string | undefined {
  const [ours, was, theirs] = [splitFrontMatter(origin), splitFrontMatter(base), splitFrontMatter(edited)];
  // A header in another tool's format cannot go into the origin.
  const header = theirs.header === was.header ? ours.header : ours.header === was.header ? theirs.header : undefined;
  const body = merge(was.body, ours.body, theirs.body);
  return header === undefined || !body?.trim() ? undefined : header + body;
}

/** Undefined with a clash in any file. */
function mergesOf(snapshot: Snapshot, view: View, path: string, origin: Doc, versions: Versions): Merges | undefined {
  const others = othersParts(snapshot, view, path, origin, versions);
  const back = linksForOrigin(view, origin, path);
  const merged = others && mergedInto(textNow(view, origin), back(others.rest.base), back(others.rest.edited));
  return others && merged !== undefined ? [...others.merges, [origin, merged]] : undefined;
}

export function flowBack(
  snapshot: Snapshot,
  view: View,
  owned: ReadonlyMap<string, Entry>,
  origins: () => readonly Doc[],
): Flowback {
  const { root } = view.world;
  const flow: Flowback = { edits: [], conflicts: new Map() };
  for (const [path, file] of owned) {
    const mark = markOf(file);
    if (file.kind !== 'file' || !mark || mark.intact || withoutRepeat(snapshot, path, file.text)) continue;
    const from = originOf({ path, real: path, file });
    const origin = origins().find((doc) => doc.path === from);
    const base = baseOf(snapshot, view, path, mark, origin);
    const edited = base === undefined ? mark.text : personsPart(base, mark.text);
    if (edited === base) continue;

    const [name, originName] = [inside(root, path), inside(root, from ?? path)];
    if (origin && !mayMove(snapshot, path, origin.real)) {
      const message = `The copy ${name} was edited. It is a private file, so the edit does not go to ${originName}, and the copy is no longer kept current.`;
      const remedy = `Move the edit to ${originName} or to a file of your own, then delete the copy.`;
      flow.conflicts.set(path, problem('private-edit', message, remedy, { path: name }));
      continue;
    }
    const isGutted = base !== undefined && isMostlyGone(base, edited);
    const mergesFrom = (start: string | undefined): Merges | undefined =>
      origin && base !== undefined && start !== undefined && !isGutted
        ? mergesOf(snapshot, view, path, origin, { base: personsPart(base, start), edited })
        : undefined;
    const merges = mergesFrom(base) ?? mergesFrom(earlierSave(snapshot, path, mark));
    if (merges) {
      const edits = merges.flatMap(([{ real }, text]) =>
        rewrite(view, real, text, 'merge', `its copy ${name} was edited`),
      );
      const cameFromGit = snapshot.git.tracked(path) && snapshot.git.committedText(path) === tidy(file.text);
      flow.edits.push(...edits.map((edit) => (cameFromGit ? { ...edit, committed: true } : edit)));
      continue;
    }
    const cause = !origin
      ? `${originName} is no longer a source`
      : base === undefined
        ? 'the text it started from is unknown'
        : isGutted
          ? `little is left of the text of ${originName}`
          : `the edit clashes with ${originName}`;
    flow.conflicts.set(
      path,
      problem(
        'conflict',
        `The copy ${name} was edited, and ${cause}. Neither was changed.`,
        `Carry the edit over by hand, then delete ${name}.`,
        { path: name, cures: byFixing('conflict') },
      ),
    );
  }
  return flow;
}
