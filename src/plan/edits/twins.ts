// A twin is a person's own file with the same text as the source. An uncommitted edit of either goes to the other.

import { inside, nameOf } from '../../basics/paths.ts';
import { merge } from '../../formats/markdown/three-way-merge.ts';
import { isPlaceholder, type Source } from '../../kinds/instructions/sources.ts';
import { intendedImports } from '../../model/imports.ts';
import { isNearCopy, linesOf, shareIn } from '../../model/likeness.ts';
import { mayCopy } from '../../scopes/audience.ts';
import { scopeOf } from '../../scopes/index.ts';
import { markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { fileOf } from '../../snapshot/world.ts';
import { byFixing, type Problem, problem } from '../../wording/problem.ts';
import { count } from '../../wording/words.ts';
import type { Change } from '../change.ts';
import { deletedBeside, type Newcomers, noteSame, wouldTake } from './newcomers.ts';
import { isUnrelated, withOverwrittenLines } from './overwrites.ts';
import { rewrite, textNow } from './rewrite.ts';

/** The text that a twin shares with its source, or last did. */
export interface Shared {
  text: string;
  source: string;
}

export interface Mirroring {
  edits: Change[];
  shared: Map<string, Shared>;
  /** See `Snapshot.twinEditors`. */
  editors: Set<string>;
  /** See `Snapshot.newcomers`. */
  newcomers: Newcomers;
  problems: Problem[];
}

const KEPT_SHARE = 0.5;

/** The person's other instruction files in the source's folder. */
export function siblingsOf(snapshot: Snapshot, view: View, { folder, doc }: Source): Doc[] {
  return scopeOf(snapshot)
    .sourceNames(view, folder)
    .flatMap((name) => view.open(folder, name) ?? [])
    .filter((other) => !other.link && !other.opaque && !other.file.bytes && other.real !== doc.real)
    .filter((other) => !markOf(other.file) && !isPlaceholder(snapshot, other));
}

/** A file that has taken the place of a deleted source is no edit of it, unless it was that one's twin too. */
function rememberedText({ twins, textFromHistory }: Snapshot, source: Doc, twin: Doc): string | undefined {
  const last = twins[twin.real];
  if (!last) return undefined;
  const wasWithIt = (last.source ?? source.real) === source.real || twins[source.real]?.hash === last.hash;
  return wasWithIt ? textFromHistory(last.hash) : undefined;
}

function linesApart(a: string, b: string): number {
  return linesOf(fileOf(a)).symmetricDifference(linesOf(fileOf(b))).size;
}

/** What both last said, unless their difference came from git rather than from an edit. */
function commonText(
  snapshot: Snapshot,
  view: View,
  source: Doc,
  twin: Doc,
  remembered: string | undefined,
): string | undefined {
  const { git, twinEditors } = snapshot;
  const [committedSource, committedTwin] = [git.committedText(source.real), git.committedText(twin.real)];
  if (committedSource === committedTwin) {
    // Remembered text from another branch would make this branch's commits look like edits.
    const texts = [textNow(view, source), textNow(view, twin)];
    // To discard our mirroring of an edit is not to discard the edit.
    const discarded = texts.indexOf(committedSource ?? '');
    if (committedSource && discarded >= 0 && twinEditors.includes((discarded === 0 ? twin : source).real))
      return committedSource;
    return remembered !== undefined && (committedSource === undefined || texts.includes(remembered))
      ? remembered
      : committedSource;
  }
  if (remembered === undefined) return undefined;
  const cameFromGit = (doc: Doc, committed: string | undefined): boolean => {
    const text = textNow(view, doc);
    if (committed === undefined || committed === remembered) return false;
    // It may have been edited since the pull.
    return text === committed || linesApart(text, committed) < linesApart(text, remembered);
  };
  return cameFromGit(source, committedSource) || cameFromGit(twin, committedTwin) ? undefined : remembered;
}

/** Whether `doc` has given up its text for the name of `other`, which then holds all that there is. */
function defersTo(view: View, doc: Doc, other: Doc, base: string): boolean {
  const [text, name] = [textNow(view, doc), nameOf(other.path)];
  const namesIt = text.split('\n').some((line) => line.includes(name) && !base.includes(line));
  return namesIt && shareIn(fileOf(text), fileOf(base)) < KEPT_SHARE;
}

function noteEditors({ git }: Snapshot, view: View, pair: readonly Doc[], base: string, editors: Set<string>): void {
  for (const doc of pair) {
    const [text, committed] = [textNow(view, doc), git.committedText(doc.real)];
    if (base === committed || text === committed) editors.delete(doc.real);
    if (text !== base && text !== committed) editors.add(doc.real);
  }
}

function mirror(snapshot: Snapshot, view: View, source: Doc, twins: readonly Doc[], result: Mirroring): Set<Doc> {
  const { root } = view.world;
  const started = textNow(view, source);
  const clashing = new Set<Doc>();
  const following: Doc[] = [];
  let text = started;
  for (const twin of twins) {
    const own = textNow(view, twin);
    const remembered = rememberedText(snapshot, source, twin);
    const base = own === started ? own : commonText(snapshot, view, source, twin, remembered);
    if (base === undefined || base.trim() === '') continue;
    if (own === started) noteSame(result.newcomers, source, twin);
    else if (wouldTake(snapshot, source, started, twin, base) || wouldTake(snapshot, twin, own, source, base)) continue;
    // The source may have been deleted unseen, and a new file given its name.
    if (remembered === undefined && isUnrelated(base, started)) continue;
    // An edit that is in both already may be a person's in either.
    const earlier = own === started ? (remembered ?? '') : base;
    noteEditors(snapshot, view, [source, twin], earlier, result.editors);
    // An empty file is more likely half saved than meant, and one written afresh, as by `/init`, is no edit of the source.
    const isReplaced =
      own.trim() === '' ||
      isUnrelated(base, own) ||
      defersTo(view, twin, source, base) ||
      defersTo(view, source, twin, base);
    const ours = own === base ? withOverwrittenLines(snapshot, source.real, base, text) : text;
    const theirs = started === base ? withOverwrittenLines(snapshot, twin.real, base, own) : own;
    const merged = isReplaced ? undefined : merge(base, ours, theirs);
    result.shared.set(twin.real, { text: base, source: source.real });
    if (merged === undefined) clashing.add(twin);
    else following.push(twin);
    text = merged ?? text;
  }
  if (!snapshot.preferences.mirrorTwins && following.some((twin) => textNow(view, twin) !== started)) return clashing;
  result.edits.push(...rewrite(view, source.real, text, 'mirror', 'its twin was edited'));
  for (const twin of following) {
    result.edits.push(...rewrite(view, twin.real, text, 'mirror', `it is a twin of ${inside(root, source.path)}`));
    result.shared.set(twin.real, { text, source: source.real });
  }
  return clashing;
}

function apart(view: View, { folder, doc }: Source, sibling: Doc, clashes: boolean): Problem {
  const { root } = view.world;
  const [name, sourceName] = [inside(root, sibling.path), inside(root, doc.path)];
  const code = clashes ? 'conflict' : 'drifted';
  const about = { path: name, causes: [inside(folder, sibling.path)], cures: byFixing(code) };
  if (clashes) {
    const message = `${name} and ${sourceName} were the same, and have been edited in ways that clash. Neither was changed.`;
    return problem(code, message, 'Make the two say the same again.', about);
  }
  const [theirs, ours] = [linesOf(fileOf(textNow(view, sibling))), linesOf(fileOf(textNow(view, doc)))];
  const extras = [
    { holder: name, size: theirs.difference(ours).size },
    { holder: sourceName, size: ours.difference(theirs).size },
  ].flatMap(({ holder, size }) => (size > 0 ? `${count(size, 'line')} only in ${holder}` : []));
  const how = extras.join(', and ') || 'the same lines, laid out differently';
  const message = `${name} is a copy of ${sourceName} that has drifted: ${how}. A tool that loads both gets most of it twice.`;
  return problem(code, message, `Merge it into ${sourceName}.`, about);
}

export function mirrorTwins(snapshot: Snapshot, view: View, sources: readonly Source[]): Mirroring {
  const result: Mirroring = {
    edits: [],
    shared: new Map(),
    editors: new Set(snapshot.twinEditors),
    newcomers: { ...snapshot.newcomers },
    problems: [],
  };
  for (const source of sources) {
    const siblings = siblingsOf(snapshot, view, source);
    const twins = siblings
      .filter((twin) => mayCopy(snapshot, twin.real) && mayCopy(snapshot, source.doc.real))
      // When one was replaced by an import of the other, that other must not come to import itself.
      .filter((twin) => !intendedImports(view, twin).some(({ real }) => real === source.doc.real))
      .filter((twin) => !source.imports.some(({ real }) => real === twin.real));
    for (const path of deletedBeside(snapshot, view, source)) result.newcomers[path] = [];
    const clashing = twins.length > 0 ? mirror(snapshot, view, source.doc, twins, result) : undefined;

    for (const sibling of siblings) {
      if (textNow(view, sibling) === textNow(view, source.doc)) continue;
      const clashes = clashing?.has(sibling) ?? false;
      if (clashes || rememberedText(snapshot, source.doc, sibling) !== undefined || isNearCopy(sibling, source.doc))
        result.problems.push(apart(view, source, sibling, clashes));
    }
  }
  return result;
}
