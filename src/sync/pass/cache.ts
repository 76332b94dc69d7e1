// What earlier passes found. Each cache is kept with the stamps of what it was read from, and is used only while
// every one of them holds. Without one we are slower and nothing else, so a failure here is no error.

import * as z from 'zod/mini';
import { digest } from '../../basics/digest.ts';
import { orNothing } from '../../basics/errors.ts';
import {
  emptyIndex,
  type FolderIndex,
  folderIndexSchema,
  indexFolders,
  isCurrent,
  ownFoldersIn,
  type Walk,
} from '../../files/folders.ts';
import { slowDisksBelow } from '../../files/mounts.ts';
import { everyPacked, pack, packedSchema } from '../../files/packed.ts';
import { holds, NOT_THERE, UNSETTLED } from '../../files/stamps.ts';
import { trackedSchema } from '../../git/queries.ts';
import type { Session } from '../../settings/session.ts';
import { readStateJson, writeStateFile } from '../../state/state-files.ts';
import type { Project } from '../project.ts';
import { type Report, reportSchema } from '../report.ts';
import type { PassOptions } from './options.ts';

export interface Caching extends Pick<PassOptions, 'sameFolders'> {
  /** Leaves the caches as they are. */
  readOnly?: boolean;
  /** Stands in for the index, in a pass that needs only these folders. */
  only?: Pick<FolderIndex, 'marked' | 'nested'>;
}

const passSchema = z.object({
  report: reportSchema,
  outline: z.string(),
  read: packedSchema,
});

const CONTENTS = {
  /** `rules` is the digest of the ignore rules that are not in the tree. */
  folders: z.object({
    rules: z.string(),
    slowDisks: z.string(),
    index: folderIndexSchema,
  }),
  tracked: z.object({ stamp: z.number(), tracked: trackedSchema }),
  pass: passSchema,
  personal: passSchema,
};

type Contents = { [K in keyof typeof CONTENTS]: z.infer<(typeof CONTENTS)[K]> };

const fileSchema = z.object({ version: z.literal(1), fingerprint: z.string(), content: z.unknown() });

function cacheFile({ places }: Session, kind: keyof Contents, root: string): string {
  return `${places.state}/cache/${digest(root)}.${kind}.json`;
}

export function readCache<K extends keyof Contents>(session: Session, kind: K, root: string): Contents[K] | undefined {
  return orNothing(() => {
    const file = readStateJson(cacheFile(session, kind, root), fileSchema);
    return file?.fingerprint === session.fingerprint
      ? (z.parse(CONTENTS[kind], file.content) as Contents[K])
      : undefined;
  });
}

export function writeCache<K extends keyof Contents>(
  session: Session,
  kind: K,
  root: string,
  content: Contents[K],
): void {
  const file = { version: 1, fingerprint: session.fingerprint, content };
  orNothing(() => writeStateFile(cacheFile(session, kind, root), JSON.stringify(file)));
}

/** One from before a slow disk was mounted would have us look at that disk. */
function readIndex(session: Session, root: string): Contents['folders'] | undefined {
  const cached = readCache(session, 'folders', root);
  return cached?.slowDisks === slowDisksBelow(root).join() ? cached : undefined;
}

/** The project's own folders, as the last pass found them. */
export function knownFolders(session: Session, root: string): string[] | undefined {
  const index = readIndex(session, root)?.index;
  return index && ownFoldersIn(index).map((folder) => root + folder);
}

export function foldersOf(
  session: Session,
  walk: Walk,
  rules: string,
  { readOnly, sameFolders, only }: Caching,
): FolderIndex {
  if (only) return { ...emptyIndex(), ...only };
  const cached = readIndex(session, walk.root);
  const previous = cached?.rules === rules ? cached.index : undefined;
  if (previous && (sameFolders || isCurrent(walk.root, previous))) return previous;
  const index = indexFolders(walk, previous);
  if (!readOnly)
    writeCache(session, 'folders', walk.root, { rules, slowDisks: slowDisksBelow(walk.root).join(), index });
  return index;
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
  const content = { report, outline: outlineOf(index), read: pack(stamps) };
  writeCache(session, report.kind === 'personal' ? 'personal' : 'pass', report.path, content);
}

/** `current` is the project's folder index, if it has just been refreshed. */
function cachedReport(
  session: Session,
  { root, kind }: Project,
  { sameFolders, absent }: PassOptions,
  current?: FolderIndex,
): Report | undefined {
  const cached = readCache(session, kind === 'personal' ? 'personal' : 'pass', root);
  const stands = (path: string, stamp: number): boolean => {
    if (!absent || stamp !== NOT_THERE || path.startsWith(root)) return holds(path, stamp);
    return absent.has(path) || (holds(path, stamp) && Boolean(absent.add(path)));
  };
  if (cached?.report.kind !== kind || !everyPacked(cached.read, stands)) return undefined;
  if (kind === 'personal') return cached.report;
  const index = current ?? readIndex(session, root)?.index;
  return index && outlineOf(index) === cached.outline && (current || sameFolders || isCurrent(root, index))
    ? cached.report
    : undefined;
}

/** The last pass's report, if this one would say the same. */
export function cachedPass(
  session: Session,
  project: Project,
  options: PassOptions,
  index?: FolderIndex,
): Report | undefined {
  const { mode, explicit } = options;
  const cached = mode === 'clean' ? undefined : cachedReport(session, project, options, index);
  return cached?.state === 'cleaned' && (explicit || mode === 'check') ? undefined : cached;
}
