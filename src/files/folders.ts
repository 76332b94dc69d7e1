// The index of a tree's folders. Refreshing it lists only the folders whose stamp has changed.

import { type Dirent, readdirSync } from 'node:fs';
import * as z from 'zod/mini';
import { groupBy, unique } from '../basics/collections.ts';
import { isMissing } from '../basics/errors.ts';
import { child } from '../basics/paths.ts';
import { withCommas } from '../wording/words.ts';
import { whyUnreadable } from './cloud.ts';
import { isCheckout, readText } from './disk.ts';
import { type IgnoreLayer, layerOf, verdictOn } from './ignore-patterns.ts';
import { everyPacked, pack, packedSchema, unpack } from './packed.ts';
import { holds, type Stamps, stampAt, UNSETTLED } from './stamps.ts';

const MAX_FOLDERS = 250_000;

export const folderIndexSchema = z.object({
  /** Parents first, each without the root: `''`, `/src`, `/src/cli`. */
  folders: packedSchema,
  /** The stamp of each folder's .gitignore. */
  ignoreFiles: z.record(z.string(), z.number()),
  /** The stamp of each `.git` that is no repository, by folder. */
  emptyGits: z.record(z.string(), z.number()),
  /** Folders that hold a name to do with instructions. */
  marked: z.array(z.string()),
  /** Folders that are another project, and so were not entered. */
  nested: z.array(z.string()),
  /** The cause, by folder. */
  unreadable: z.record(z.string(), z.string()),
});

export type FolderIndex = z.infer<typeof folderIndexSchema>;

export interface Walk {
  root: string;
  telltales: ReadonlySet<string>;
  /** In a workspace, any marked folder starts a project. In a project, only a repository does. */
  isWorkspace: boolean;
  /** Rules that rank below the `.gitignore` files. */
  ignores: readonly IgnoreLayer[];
  ignoresCase: boolean;
  isExcluded(folder: string): boolean;
  /** Mount points that count as nested, and are not so much as looked at. */
  slowDisks: readonly string[];
}

export const DEPENDENCY_FOLDERS: ReadonlySet<string> = new Set([
  '.git',
  'node_modules',
  'bower_components',
  '.venv',
  'site-packages',
  '__pycache__',
  '.tox',
  '.terraform',
]);
/** Someone else's code, or files that a test compares byte for byte. A repository may well have one of these names. */
const BORROWED_FOLDERS = new Set(['vendor', 'venv', 'Pods', 'fixtures', '__fixtures__', 'testdata']);

export function isEntered({ isWorkspace, telltales }: Pick<Walk, 'isWorkspace' | 'telltales'>, name: string): boolean {
  if (DEPENDENCY_FOLDERS.has(name)) return false;
  if (isWorkspace) return !name.startsWith('.');
  // A tool's own folder, such as .claude, belongs to its parent.
  return !BORROWED_FOLDERS.has(name) && (name === '.github' || !telltales.has(name));
}

export function foldersIn({ folders }: FolderIndex): string[] {
  return [...unpack(folders).keys()];
}

/** Without those that are another project. */
export function ownFoldersIn(index: FolderIndex): string[] {
  const nested = new Set(index.nested);
  return foldersIn(index).filter((folder) => !nested.has(folder));
}

export function isCurrent(root: string, { folders, ignoreFiles, emptyGits }: FolderIndex): boolean {
  return (
    everyPacked(folders, holds, root) &&
    Object.entries(ignoreFiles).every(([folder, stamp]) => holds(`${root}${folder}/.gitignore`, stamp)) &&
    Object.entries(emptyGits).every(([folder, stamp]) => holds(`${root}${folder}/.git`, stamp))
  );
}

interface Listing {
  stamp: number;
  subfolders: readonly string[];
  marked: boolean;
  nested: boolean;
  /** Set when its subfolders have yet to be checked against the ignore rules. */
  fresh?: { hasIgnoreFile: boolean };
}

function knownListings(previous: FolderIndex | undefined): (folder: string) => Listing | undefined {
  if (!previous) return () => undefined;
  const stamps = unpack(previous.folders);
  const subfolders = groupBy(unique([...stamps.keys().drop(1), ...previous.nested]), (folder) =>
    folder.slice(0, folder.lastIndexOf('/')),
  );
  const [marked, nested] = [new Set(previous.marked), new Set(previous.nested)];
  return (folder) => {
    const stamp = stamps.get(folder);
    return stamp === undefined || folder in previous.emptyGits
      ? undefined
      : { stamp, subfolders: subfolders.get(folder) ?? [], marked: marked.has(folder), nested: nested.has(folder) };
  };
}

function list(walk: Walk, folder: string, index: FolderIndex): Listing {
  let stamp = stampAt(walk.root + folder);
  let entries: Dirent[] = [];
  try {
    entries = readdirSync(walk.root + folder, { withFileTypes: true });
  } catch (error) {
    if (folder === '') throw error;
    if (!isMissing(error)) index.unreadable[folder] = whyUnreadable(error);
    else if (folder.includes('\uFFFD')) index.unreadable[folder] = 'its name is not UTF-8';
    stamp = UNSETTLED;
  }
  const has = (wanted: string): boolean => entries.some(({ name }) => name === wanted);
  const marked = entries.some(({ name }) => walk.telltales.has(name));
  const isRepository = has('.git') && isCheckout(walk.root + folder);
  if (has('.git') && !isRepository) index.emptyGits[folder] = stampAt(`${walk.root}${folder}/.git`);
  const nested = folder !== '' && (isRepository || (marked && walk.isWorkspace));
  const subfolders = nested
    ? []
    : entries
        .filter((entry) => entry.isDirectory() && isEntered(walk, entry.name))
        .map(({ name }) => `${folder}/${name}`);
  return {
    stamp,
    subfolders,
    marked: marked && !nested,
    nested,
    fresh: { hasIgnoreFile: !nested && has('.gitignore') },
  };
}

export function emptyIndex(): FolderIndex {
  return { folders: pack(new Map()), ignoreFiles: {}, emptyGits: {}, marked: [], nested: [], unreadable: {} };
}

export function indexFolders(walk: Walk, previous?: FolderIndex): FolderIndex {
  const { root } = walk;
  const index = emptyIndex();
  const known = knownListings(previous);
  const stamps: Stamps = new Map();

  const visit = (folder: string, inherited: () => readonly IgnoreLayer[], trusted: boolean): void => {
    const path = root + folder;
    const ignoreFile = child(path, '.gitignore');
    const ignoreStamp = previous?.ignoreFiles[folder];
    const sameRules = trusted && (ignoreStamp === undefined || holds(ignoreFile, ignoreStamp));
    const before = sameRules ? known(folder) : undefined;
    const listing = before && holds(path, before.stamp) ? before : list(walk, folder, index);
    const hasIgnoreFile = listing.fresh?.hasIgnoreFile ?? ignoreStamp !== undefined;

    if (stamps.set(folder, listing.stamp).size > MAX_FOLDERS)
      throw new Error(`it has more than the limit of ${withCommas(MAX_FOLDERS)} folders; exclude some`);
    if (hasIgnoreFile)
      index.ignoreFiles[folder] = sameRules && ignoreStamp !== undefined ? ignoreStamp : stampAt(ignoreFile);
    if (listing.marked) index.marked.push(folder);
    if (listing.nested) index.nested.push(folder);

    let layers: readonly IgnoreLayer[] | undefined;
    const own = (): readonly IgnoreLayer[] => {
      layers ??= [...inherited(), ...layerOf(path, readText(ignoreFile), walk.ignoresCase)];
      return layers;
    };
    const rules = hasIgnoreFile ? own : inherited;
    for (const subfolder of listing.subfolders) {
      if (
        listing.fresh &&
        (verdictOn(`${root}${subfolder}/`, rules()) === 'ignored' || walk.isExcluded(root + subfolder))
      )
        continue;
      if (walk.slowDisks.includes(root + subfolder)) index.nested.push(subfolder);
      else visit(subfolder, rules, sameRules && hasIgnoreFile === (ignoreStamp !== undefined));
    }
  };
  visit('', () => walk.ignores, previous !== undefined);
  return { ...index, folders: pack(stamps) };
}
