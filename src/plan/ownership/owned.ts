// The bridges that are on disk now, of every kind.

import { child, nameOf } from '../../basics/paths.ts';
import { MANIFEST, ownedCopy } from '../../kinds/folder-copy.ts';
import { vocabularyOf } from '../../kinds/vocabulary.ts';
import { originDoc, resembles } from '../../model/likeness.ts';
import { scopeOf } from '../../scopes/index.ts';
import { isOurs, markOf } from '../../snapshot/marks.ts';
import { isRewritten } from '../../snapshot/rewritten.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { directEntry, type View } from '../../snapshot/view.ts';
import type { Entry } from '../../snapshot/world.ts';

/** The longest slot that `path` ends in. */
function slotOf({ catalogue }: Snapshot, path: string): string | undefined {
  return vocabularyOf(catalogue)
    .files.filter((slot) => path.endsWith(`/${slot}`))
    .sort((a, b) => b.length - a.length)[0];
}

/** A person may take a copy of ours, mark and all, to start a file of their own. */
function isBridge(snapshot: Snapshot, view: View, path: string, entry: Entry, isClaimed: boolean): boolean {
  const mark = markOf(entry);
  if (entry.kind !== 'file' || mark?.strategy !== 'copy') return isOurs(entry) || isRewritten(snapshot, path, entry);
  const origin = originDoc(view, path, entry);
  if (!mark.intact) return origin !== undefined;
  if (isClaimed || (snapshot.team.length > 0 && snapshot.git.tracked(path))) return true;
  if (origin && resembles(origin.file, entry)) return true;
  // One that moved with its folder is in the slot it had before.
  const slot = slotOf(snapshot, path);
  return (
    slot !== undefined &&
    mark.source !== nameOf(path) &&
    snapshot.claimed.some((other) => slotOf(snapshot, other) === slot)
  );
}

/** A person may take a file of ours to start another beside it, so there our mark counts only under our name. */
function hasOurName(path: string, entry: Entry): boolean {
  const stemOf = (each: string): string | undefined => nameOf(each).split('.', 1)[0];
  return (
    entry.kind === 'link' ||
    nameOf(path).startsWith('agentsync') ||
    stemOf(markOf(entry)?.source ?? '') === stemOf(path)
  );
}

/** Translations keep their origin's subfolders. */
function translationsIn(view: View, folder: string): [string, Entry][] {
  return (directEntry(view, folder).kind === 'folder' ? view.filesUnder(folder) : [])
    .map((path): [string, Entry] => [path, view.entry(path)])
    .filter(([path, entry]) => markOf(entry)?.strategy === 'translation' && hasOurName(path, entry));
}

/** What may be ours in a folder with a file or folder for each item. */
function itemsIn(view: View, folder: string): [string, Entry][] {
  return (directEntry(view, folder).kind === 'folder' ? view.list(folder) : []).flatMap((name): [string, Entry][] => {
    const path = child(folder, name);
    const entry = view.entry(path);
    return entry.kind === 'folder' || hasOurName(path, entry) ? [[path, entry]] : [];
  });
}

export function findOwned(snapshot: Snapshot, view: View): Map<string, Entry> {
  const scope = scopeOf(snapshot);
  const { kindsOff } = snapshot.preferences;
  const locations = vocabularyOf(snapshot.catalogue).locations.filter(
    ({ onlyWith = '' }) => !kindsOff.includes(onlyWith),
  );
  const found = snapshot.folders.flatMap((folder) =>
    scope.worthALook(view, folder, locations).flatMap((location) => {
      const path = scope.pathOf(view, folder, location);
      if (!path) return [];
      if (location.isFolder && location.onlyWith) return translationsIn(view, path);
      return location.isFolder ? itemsIn(view, path) : [[path, directEntry(view, path)] as const];
    }),
  );
  const claimed = new Set(snapshot.claimed);
  const entries = [...found, ...snapshot.claimed.map((path) => [path, directEntry(view, path)] as const)];
  const inCopiedFolders = new Map(
    entries.flatMap(([path, entry]) => (entry.kind === 'folder' ? ownedCopy(view, path) : [])),
  );
  const single = entries.filter(
    ([path, entry]) => nameOf(path) !== MANIFEST && isBridge(snapshot, view, path, entry, claimed.has(path)),
  );
  return new Map([...single, ...inCopiedFolders]);
}
