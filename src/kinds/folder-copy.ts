// A copy of a whole folder.

import { digest } from '../basics/digest.ts';
import { child, inside, isWithin, nameOf } from '../basics/paths.ts';
import { mayCopy } from '../scopes/audience.ts';
import { marked, markOf } from '../snapshot/marks.ts';
import { directEntry, type View } from '../snapshot/view.ts';
import { type Entry, type FileEntry, fileOf } from '../snapshot/world.ts';
import type { Planning } from './kind.ts';

/** Programs and images cannot hold a mark, so a copied folder lists its files' digests here. */
export const MANIFEST = '.agentsync';

const MAX_COPIED_FILES = 500;
/** Counting those that git ignores. */
const MAX_LOOKED_AT = 20_000;
const MAX_DEPTH = 10;

function digestOf({ text, bytes }: FileEntry): string {
  return digest(bytes ?? text);
}

/** Once a person changes or adds a file in a copied folder, the whole folder is theirs. */
export function ownedCopy(view: View, folder: string): [string, Entry][] {
  const manifest = child(folder, MANIFEST);
  const mark = markOf(directEntry(view, manifest));
  if (!mark?.intact) return [];
  const isAsCopied = (path: string, entry: Entry): boolean => {
    if (entry.kind !== 'file') return false;
    // An interrupted update leaves files that match their origin but not the manifest.
    const origin = view.open(folder, `${mark.source}/${inside(folder, path)}`);
    return (
      path === manifest ||
      mark.text.includes(digestOf(entry)) ||
      (origin !== undefined && digestOf(origin.file) === digestOf(entry))
    );
  };
  const files = view.filesUnder(folder).map((path): [string, Entry] => [path, view.entry(path)]);
  // The manifest is removed last, so that an interrupted removal can be finished.
  return files.every(([path, entry]) => isAsCopied(path, entry))
    ? files.sort(([a], [b]) => Number(a === manifest) - Number(b === manifest))
    : [];
}

/** By path within the folder. */
export type FolderFiles = ReadonlyMap<string, FileEntry>;

/** All of a folder but what git ignores, through its links; or a clause that says why that cannot be had. */
export function filesToCopy({ snapshot, view }: Planning, origin: string): FolderFiles | string {
  const files = new Map<string, FileEntry>();
  const pending = view.list(origin).flatMap((name) => (name === MANIFEST ? [] : { name, folder: origin }));
  for (const [looked, { name, folder }] of pending.entries()) {
    const path = child(folder, nameOf(name));
    const { real, entry } = view.resolve(path);
    if (looked > MAX_LOOKED_AT || files.size > MAX_COPIED_FILES) break;
    // A skill may be a checkout of its own.
    if (nameOf(name) === '.git' || entry.kind === 'absent') continue;
    if (entry.kind === 'folder' && real === path) {
      if (name.split('/').length >= MAX_DEPTH) return `its folders nest more than ${MAX_DEPTH} deep`;
      pending.push(...view.list(real).map((inner) => ({ name: `${name}/${inner}`, folder: real })));
    } else if (!mayCopy(snapshot, path)) continue;
    else if (entry.kind === 'outside') return `its ${name} leads out of the repository`;
    else if (entry.kind === 'unreadable') return `its ${name} cannot be read: ${entry.cause}`;
    else if (!mayCopy(snapshot, real)) return `its ${name} leads to what git ignores`;
    else if (entry.kind === 'file') files.set(name, entry);
    else if (isWithin(real, folder) || name.split('/').length >= MAX_DEPTH) return `its link ${name} leads in a circle`;
    else pending.push(...view.list(real).map((inner) => ({ name: `${name}/${inner}`, folder: real })));
  }
  const isTooMany = files.size > MAX_COPIED_FILES || pending.length > MAX_LOOKED_AT;
  return isTooMany ? `it has more than the limit of ${MAX_COPIED_FILES} files` : files;
}

export function copyOfFolder(origin: string, path: string, files: FolderFiles): [string, Entry][] {
  const manifest = child(path, MANIFEST);
  const digests = [...files.values()].map((file) => `${digestOf(file)}\n`).join('');
  // A copy that its owner may not write could never be brought up to date.
  const writable = (file: FileEntry): FileEntry => ({ ...file, mode: file.mode && file.mode | 0o200 });
  return [
    [manifest, fileOf(marked(manifest, 'config', origin, digests))],
    ...[...files].map(([name, file]): [string, Entry] => [child(path, name), writable(file)]),
  ];
}
