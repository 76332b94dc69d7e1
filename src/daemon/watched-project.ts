// All that the daemon keeps in memory of one project. Its stamps stay in the cache on disk.

import { lstatSync } from 'node:fs';
import { orNothing } from '../basics/errors.ts';
import { inside } from '../basics/paths.ts';
import { slowDiskOf } from '../files/mounts.ts';
import type { Outline } from '../plan/narrow.ts';
import type { Focus } from '../sync/pass/narrow.ts';
import { isWorthShowing, type Report, type RepositoryStatus, statusOf } from '../sync/report.ts';
import type { Known } from './events.ts';
import { Pace } from './pace.ts';
import type { Hint } from './scheduler.ts';

const LARGE_FOLDERS = 100;
const NONE: readonly string[] = [];

export class WatchedProject implements Known {
  readonly root: string;
  readonly pace = new Pace();
  isWorkspace = false;
  /** A whole plan takes long enough to be felt by the others. It stays so while git empties it and fills it again. */
  isLarge = false;
  gitDir: string | undefined;
  read = NONE;
  written = NONE;
  writtenAt = 0;
  nested = NONE;
  status: RepositoryStatus | undefined;
  private outline: Outline | undefined;

  constructor(root: string) {
    this.root = root;
    this.noteUseOf(`${root}/.git`);
  }

  /** A checkout may be left alone for long, since whatever git does there wakes it. */
  get mayRest(): boolean {
    const isTransient = this.status?.problems.some(({ code }) => code === 'contested' || code === 'write-failed');
    return this.gitDir !== undefined && this.status?.state !== 'pending' && !isTransient && !slowDiskOf(this.root);
  }

  focusFor({ edited }: Hint): Focus | undefined {
    return edited && this.outline && { edited, outline: this.outline };
  }

  /** `isRoot` if the user named it, in which case its absence is news. */
  takeIn(report: Report, isRoot: boolean): void {
    const { kind, changes, watch, problems } = report;
    const written = changes.filter(({ id }) => id).map(({ path }) => path);
    this.written = written.length > 0 ? written : NONE;
    this.writtenAt = Date.now();
    if (report.isPartial) return;
    if (watch.gitDir && watch.gitDir !== this.gitDir) this.noteUseOf(watch.gitDir);
    const vanished = problems[0]?.code === 'unavailable' && !isRoot;
    this.status = isWorthShowing(report) && !vanished ? statusOf(report) : undefined;
    this.isWorkspace = kind === 'workspace';
    this.gitDir = watch.gitDir;
    this.read = watch.files.map((path) => inside(this.root, path));
    this.nested = report.nested.length > 0 ? report.nested : NONE;
    this.outline = report.outline;
    this.isLarge ||= (report.outline?.folders.length ?? 0) >= LARGE_FOLDERS;
  }

  private noteUseOf(gitDir: string): void {
    const index = slowDiskOf(gitDir)
      ? undefined
      : orNothing(() => lstatSync(`${gitDir}/index`, { throwIfNoEntry: false }));
    this.pace.usedAt = Math.max(this.pace.usedAt, Math.min(index?.mtimeMs ?? 0, Date.now()));
  }
}
