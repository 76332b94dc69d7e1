// What a pass found, kept with the stamps of all it read. A cache is used only while every one of them holds.
import type { FolderIndex } from '../repo/folders.ts';
import { holds, type Stamps, UNSETTLED } from '../repo/stamps.ts';
import { readStateJson, writeStateFile } from '../store/state-files.ts';
import { digest } from '../text/digest.ts';
import type { Report } from './report.ts';
import type { Session } from './session.ts';

export interface Contents {
  /** `rules` is the digest of the ignore rules that are not in the tree. */
  folders: { rules: string; index: FolderIndex };
  pass: { report: Report; layout: string; paths: string[]; stamps: number[] };
}

interface CacheFile<T> {
  version: 1;
  fingerprint: string;
  content: T;
}

function pathOf({ places }: Session, kind: keyof Contents, root: string): string {
  return `${places.state}/cache/${digest(root)}.${kind}.json`;
}

export function readCache<K extends keyof Contents>(session: Session, kind: K, root: string): Contents[K] | undefined {
  const file = readStateJson<CacheFile<Contents[K]>>(pathOf(session, kind, root), 1);
  return file?.fingerprint === session.fingerprint ? file.content : undefined;
}

export function writeCache<K extends keyof Contents>(
  session: Session,
  kind: K,
  root: string,
  content: Contents[K],
): void {
  try {
    writeStateFile(
      pathOf(session, kind, root),
      JSON.stringify({ version: 1, fingerprint: session.fingerprint, content }),
    );
  } catch {
    // Without a cache we are slower, and nothing else.
  }
}

/** The part of a folder index that a plan depends on. */
export function layoutOf(index: FolderIndex | undefined): string {
  return JSON.stringify([index?.marked, index?.nested, index?.unreadable]);
}

export function cacheReport(session: Session, key: string, report: Report, layout: string, stamps: Stamps): void {
  if ([...stamps.values()].includes(UNSETTLED)) return;
  writeCache(session, 'pass', key, { report, layout, paths: [...stamps.keys()], stamps: [...stamps.values()] });
}

export function cachedPass(session: Session, key: string): Contents['pass'] | undefined {
  const cached = readCache(session, 'pass', key);
  return cached?.paths.every((path, index) => holds(path, cached.stamps[index] ?? UNSETTLED)) ? cached : undefined;
}
