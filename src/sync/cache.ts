// What earlier passes found. Each cache is kept with the stamps of what it was read from, and is used only while
// every one of them holds.
import { type FolderIndex, indexFolders, isCurrent, type Walk } from '../repo/folders.ts';
import { listTracked, type Tracked } from '../repo/git.ts';
import type { GitLayout } from '../repo/git-layout.ts';
import type { Project } from '../repo/project.ts';
import { holds, stampAt, UNSETTLED } from '../repo/stamps.ts';
import { readStateJson, writeStateFile } from '../store/state-files.ts';
import { digest } from '../text/digest.ts';
import { vocabularyOf } from '../tools/vocabulary.ts';
import type { Report } from './report.ts';
import type { Session } from './session.ts';

export interface Caching {
  /** Leaves the caches as they are. */
  readOnly?: boolean;
  /** Takes the last folder index as it is, when the caller knows that only a file's text changed. */
  sameFolders?: boolean;
}

interface CachedPass {
  report: Report;
  outline: string;
  paths: string[];
  stamps: number[];
}

interface Contents {
  /** `rules` is the digest of the ignore rules that are not in the tree. */
  folders: { rules: string; index: FolderIndex };
  tracked: { stamp: number; tracked: Tracked };
  pass: CachedPass;
  personal: CachedPass;
}

function fileOf({ places }: Session, kind: keyof Contents, root: string): string {
  return `${places.state}/cache/${digest(root)}.${kind}.json`;
}

function read<K extends keyof Contents>(session: Session, kind: K, root: string): Contents[K] | undefined {
  const file = readStateJson<{ version: 1; fingerprint: string; content: Contents[K] }>(fileOf(session, kind, root), 1);
  return file?.fingerprint === session.fingerprint ? file.content : undefined;
}

function write<K extends keyof Contents>(session: Session, kind: K, root: string, content: Contents[K]): void {
  try {
    writeStateFile(
      fileOf(session, kind, root),
      JSON.stringify({ version: 1, fingerprint: session.fingerprint, content }),
    );
  } catch {
    // Without a cache we are slower, and nothing else.
  }
}

export function foldersOf(
  session: Session,
  walk: Walk,
  rules: string,
  { readOnly, sameFolders }: Caching,
): FolderIndex {
  const cached = read(session, 'folders', walk.root);
  const previous = cached?.rules === rules ? cached.index : undefined;
  if (previous && (sameFolders || isCurrent(walk.root, previous))) return previous;
  const index = indexFolders(walk, previous);
  if (!readOnly) write(session, 'folders', walk.root, { rules, index });
  return index;
}

export function trackedIn(session: Session, root: string, { gitDir }: GitLayout, { readOnly }: Caching): Tracked {
  const stamp = stampAt(`${gitDir}/index`);
  const cached = read(session, 'tracked', root);
  if (cached?.stamp === stamp) return cached.tracked;
  const tracked = listTracked(root, vocabularyOf(session.catalogue));
  if (!readOnly && stamp !== UNSETTLED) write(session, 'tracked', root, { stamp, tracked });
  return tracked;
}

/** The part of a folder index that a plan depends on. */
function outlineOf(index: FolderIndex | undefined): string {
  return JSON.stringify([index?.marked, index?.nested, index?.unreadable]);
}

export function cacheReport(
  session: Session,
  report: Report,
  index: FolderIndex | undefined,
  stamps: ReadonlyMap<string, number>,
): void {
  if ([...stamps.values()].includes(UNSETTLED)) return;
  const content = { report, outline: outlineOf(index), paths: [...stamps.keys()], stamps: [...stamps.values()] };
  write(session, report.kind === 'personal' ? 'personal' : 'pass', report.path, content);
}

export function cachedReport(
  session: Session,
  { root, kind }: Project,
  { sameFolders }: Caching = {},
): Report | undefined {
  const cached = read(session, kind === 'personal' ? 'personal' : 'pass', root);
  if (
    cached?.report.kind !== kind ||
    !cached.paths.every((path, index) => holds(path, cached.stamps[index] ?? UNSETTLED))
  )
    return undefined;
  if (kind === 'personal') return cached.report;
  const index = read(session, 'folders', root)?.index;
  return index && outlineOf(index) === cached.outline && (sameFolders || isCurrent(root, index))
    ? cached.report
    : undefined;
}
