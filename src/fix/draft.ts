// One edit in the making: the files that it writes, and what the check must know to judge it.

import { posix } from 'node:path';
import { parentOf } from '../basics/paths.ts';
import { linesOf } from '../formats/markdown/commonmark.ts';
import { savedLike, tidy } from '../formats/text.ts';
import { resembles } from '../model/likeness.ts';
import { mayMove } from '../scopes/audience.ts';
import { scopeOf } from '../scopes/index.ts';
import { isOurs } from '../snapshot/marks.ts';
import type { Doc } from '../snapshot/view.ts';
import { type Entry, type FileEntry, fileOf } from '../snapshot/world.ts';
import { withCommas } from '../wording/words.ts';
import { merged } from './merge/merge.ts';
import { movedText } from './moving.ts';
import type { State } from './state.ts';
import { subjectFor } from './titles.ts';

export interface Edit {
  entry: Entry;
  reason: string;
  /** It takes text from other files, so it is written before they change. */
  takesText?: boolean;
  /** The file that a new one is the successor of. */
  from?: string;
}

/** Merging and checking are quadratic at worst. */
const MAX_LINES = 10_000;

/** `mode`, closed to the group and to others where they cannot read `origin`. */
function narrowed(mode: number | undefined, origin = 0o777): number | undefined {
  return mode && mode & (0o700 | (origin & 0o040 ? 0o070 : 0) | (origin & 0o004 ? 0o007 : 0));
}

export class Draft {
  readonly state: State;
  /** With the files that it relies on as they are. */
  readonly edits = new Map<string, Edit>();
  /** What counts of a file, where a generator wrote or reads the rest. */
  readonly readings = new Map<string, readonly string[]>();
  /** Files that are one person's own, whatever git says. */
  readonly privatePaths = new Set<string>();
  /** Whether git will ignore a path, where the edit changes that. */
  readonly ignored = new Map<string, boolean>();
  /** The earlier versions of both sides of a conflict. What one side has deleted from them may go. */
  superseded: readonly string[] = [];
  refusal: string | undefined;

  constructor(state: State) {
    this.state = state;
  }

  name(path: string): string {
    return scopeOf(this.state.snapshot).shown(this.state.view, path);
  }

  /** The person's file at `path` by now. */
  file(path: string): FileEntry | undefined {
    const entry = this.edits.get(path)?.entry ?? this.state.view.entry(path);
    return entry.kind === 'file' && !isOurs(entry) ? entry : undefined;
  }

  text(path: string): string {
    return tidy(this.file(path)?.text ?? '');
  }

  put(path: string, entry: Entry, reason: string): void {
    this.edits.set(path, { entry, reason });
  }

  /** The edit counts on the text that `path` has. */
  keep(path: string): void {
    if (!this.edits.has(path)) this.put(path, this.state.view.entry(path), '');
  }

  link(path: string, target: string, reason: string): void {
    this.put(path, { kind: 'link', target: posix.relative(parentOf(path), target) }, reason);
  }

  /** Writes tidy text, saved as the file was. Nobody may read the file who could not read `origin`, where text came from. */
  write(path: string, text: string, reason: string, origin?: Doc): void {
    const own = this.file(path);
    const like = own?.text ? own : origin?.file;
    // A tool's own folder may be closed to others, so a new personal file is too.
    const fresh = this.state.snapshot.scope === 'personal' ? 0o600 : origin?.file.mode;
    const mode = narrowed(own ? own.mode : fresh, origin?.file.mode);
    const isChanged = !own || tidy(own.text) !== text;
    const entry = isChanged ? { ...fileOf(savedLike(like?.text ?? '', text)), mode } : own;
    const earlier = this.edits.get(path);
    const takesText = earlier?.takesText || origin !== undefined;
    this.edits.set(path, {
      entry,
      reason: earlier?.reason || reason,
      takesText,
      from: own ? earlier?.from : origin?.path,
    });
  }

  /** Gives the file at `path` the very bytes of `source`, by which tools know it for a duplicate. */
  twin(path: string, source: string, reason: string): void {
    const [own, { text, mode } = fileOf('')] = [this.file(path), this.file(source)];
    this.put(path, { ...fileOf(text), mode: narrowed(own?.mode, mode) }, reason);
  }

  /** Merges `text`, which is as it must read at `path`, into that file. */
  merge(path: string, text: string, reason: string, origin: Doc, areVersions?: boolean): void {
    const ours = this.text(path);
    if (Math.max(linesOf(ours).length, linesOf(text).length) > MAX_LINES) {
      this.refusal ??= `it does not merge files of more than ${withCommas(MAX_LINES)} lines`;
      return;
    }
    const merging = {
      areVersions: areVersions ?? resembles(fileOf(ours), fileOf(text)),
      subjectOf: subjectFor(this.state.snapshot.catalogue),
    };
    this.write(path, merged(ours, text, merging), reason, origin);
  }

  /** Merges a person's file into the one at `path`. What becomes of `doc` is for the caller to say. */
  absorb(path: string, doc: Doc, text: string = this.text(doc.real)): void {
    const { snapshot, view } = this.state;
    const [from, to] = [this.name(doc.path), this.name(path)];
    if (!mayMove(snapshot, doc.real, path)) this.refusal ??= `it is private, and ${to} is shared`;
    const reason = this.file(path) ? `it takes what only ${from} said` : `it takes over from ${from}`;
    this.merge(path, movedText(view, doc, text, path), reason, doc);
  }
}
