// Which file holds each folder's instructions.

import { memoised } from '../../basics/collections.ts';
import { child, inside, nameOf, parentOf } from '../../basics/paths.ts';
import { visibleText } from '../../formats/markdown/markdown.ts';
import { follow, INTENDED, intendedImports, mentionsIn } from '../../model/imports.ts';
import { originDoc } from '../../model/likeness.ts';
import { scopeOf } from '../../scopes/index.ts';
import type { Scope } from '../../scopes/scope.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import type { FileEntry } from '../../snapshot/world.ts';
import { note, type Problem, problem } from '../../wording/problem.ts';
import { unreadable } from '../../wording/unreadable.ts';
import { shellWord } from '../../wording/words.ts';

export interface Source {
  folder: string;
  doc: Doc;
  imports: readonly Doc[];
}

export interface Sources {
  sources: Source[];
  /** Folders whose source cannot be read just now. Their bridges stay as they are. */
  frozen: Set<string>;
  problems: Problem[];
}

const FOREIGN_BLOCK =
  /<!--\s*(?:BEGIN:[\w-]+|[\w-]+:start)\s*-->[\s\S]*?(?:<!--\s*(?:END:[\w-]+|[\w-]+:end)\s*-->|$)|<claude-mem-context>[\s\S]*?(?:<\/claude-mem-context>|$)/g;

/** Without the blocks that other programs keep in it. */
export const ownWordsOf: (file: FileEntry) => FileEntry = memoised((file) => {
  const text = file.text.replace(FOREIGN_BLOCK, '');
  return text === file.text ? file : { ...file, text };
});

/** Where links are off, git checks one out as a file that holds its target. */
export function isPlaceholder({ git }: Snapshot, doc: Doc): boolean {
  return git.tracked(doc.real) === 'link';
}

/** A file that is one import and nothing else stands for its target. */
function throughPointer(view: View, doc: Doc): Doc | undefined {
  const [mention, another] = mentionsIn(doc.file, INTENDED);
  if (!mention || another || visibleText(doc.file.text).trim() !== mention.token) return doc;
  return follow(view, doc, mention, INTENDED);
}

function flawOf(scope: Scope, view: View, path: string): { problem: Problem; freezes: boolean } | undefined {
  const { entry, link } = view.resolve(path);
  const name = scope.shown(view, path);
  const about = { path: inside(view.world.root, path) };
  if (entry.kind === 'unreadable') {
    const remedy = `Make it a readable text file: ls -ld ${shellWord(path)}`;
    return { problem: unreadable(name, entry.cause, remedy, about), freezes: true };
  }
  if (entry.kind === 'file' && entry.bytes) {
    const message = `${name} is not UTF-8, so the agents cannot read it.`;
    return { problem: problem('not-utf8', message, 'Save it again with the UTF-8 encoding.', about), freezes: true };
  }
  if (entry.kind === 'outside' && link) {
    const message = `${name} leads out of the repository, where agentsync does not follow.`;
    const remedy = 'Keep the text inside the repository to have it bridged.';
    return { problem: note('outside-link', message, remedy, about), freezes: false };
  }
  return undefined;
}

function sourceOf(snapshot: Snapshot, view: View, folder: string, found: Sources): Doc | undefined {
  for (const name of scopeOf(snapshot).sourceNames(view, folder)) {
    const doc = view.open(folder, name);
    // On a disk that ignores case, a manual page named gemini.md answers to GEMINI.md.
    if (!doc || (doc.link && !doc.opaque && !view.list(view.resolve(parentOf(doc.path)).real).includes(nameOf(name))))
      continue;
    const flaw = doc.opaque || doc.file.bytes ? flawOf(scopeOf(snapshot), view, child(folder, name)) : undefined;
    if (flaw) {
      // A linked tool folder need not hold this file at all.
      if (name.includes('/') && !flaw.freezes) continue;
      found.problems.push(flaw.problem);
      if (flaw.freezes) found.frozen.add(folder);
      return undefined;
    }
    if (isPlaceholder(snapshot, doc) || originDoc(view, doc.real, doc.file)) continue;
    const speaks = nameOf(name) === 'AGENTS.md' ? doc.file.text.trim() !== '' : ownWordsOf(doc.file).text.trim() !== '';
    const source = speaks ? throughPointer(view, doc) : undefined;
    if (source && !source.file.bytes) return source;
  }
  return undefined;
}

export function findSources(snapshot: Snapshot, view: View): Sources {
  const found: Sources = { sources: [], frozen: new Set(), problems: [] };
  const spokenFor = new Set<string>();
  for (const folder of snapshot.folders) {
    const doc = sourceOf(snapshot, view, folder, found);
    // A folder that points at another folder's source has none of its own.
    if (!doc || spokenFor.has(doc.real)) continue;
    spokenFor.add(doc.real);
    found.sources.push({ folder, doc, imports: intendedImports(view, doc) });
  }
  return found;
}
