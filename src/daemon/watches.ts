// What is watched: in each project the folders of its instruction files, and in those in use, every folder.

import { causeOf, codeOf } from '../basics/errors.ts';
import { child, shallowest } from '../basics/paths.ts';
import { slowDiskOf } from '../files/mounts.ts';
import type { Report } from '../sync/report.ts';
import { FolderWatcher } from './folder-watcher.ts';
import { TreeWatcher } from './tree-watcher.ts';
import type { WatchedProject } from './watched-project.ts';
import type { Watcher, WatchListener } from './watcher.ts';

export const MAX_IN_USE = 8;
/** For those together. Each costs a kilobyte. */
const MAX_WIDE_WATCHES = 8000;
/** For each that does not fit. A new source is most likely near the top, where the packages are. */
const TOP_WATCHES = 1000;

function wideKey({ root }: WatchedProject): string {
  return `${root}\0all`;
}

export class Watches {
  /** Set while the system has no watches to spare. */
  error: string | undefined;
  private readonly watcher: Watcher;
  /** Least lately used first, each with how many watches it has for that. Infinite if it would need too many. */
  private readonly inUse = new Map<WatchedProject, number>();

  constructor(home: string, listener: Omit<WatchListener, 'failure'>) {
    const failure = (error: unknown): void => {
      if (['ENOSPC', 'EMFILE', 'ENFILE'].includes(codeOf(error) ?? '')) this.error = causeOf(error);
    };
    this.watcher =
      process.platform === 'darwin'
        ? new TreeWatcher({ ...listener, failure }, home)
        : new FolderWatcher({ ...listener, failure });
  }

  /** So that an edit can take a project to the front before its first pass. */
  begin({ root }: WatchedProject): void {
    if (!slowDiskOf(root)) this.watcher.follow(root, { folders: [root], trees: [root] });
  }

  /** Returns whether an event may have gone unseen. */
  follow({ root }: WatchedProject, { folders, gitDir }: Report['watch']): boolean {
    const ofGit = gitDir ? [gitDir] : [];
    return this.watcher.follow(root, {
      folders: [...folders, ...ofGit],
      trees: folders.length > 0 ? [root, ...ofGit] : [],
    });
  }

  /** Returns whether it was not among those in use before. */
  noteUse(project: WatchedProject): boolean {
    const watches = this.inUse.get(project);
    this.inUse.delete(project);
    this.inUse.set(project, watches ?? 0);
    const [oldest] = this.inUse.keys();
    if (oldest && this.inUse.size > MAX_IN_USE) this.narrow(oldest);
    return watches === undefined;
  }

  /** Returns whether a project in use needs another sweep soon: for a new watch, or for want of any. */
  widen(project: WatchedProject, allFolders: () => string[] | undefined): boolean {
    const had = this.inUse.get(project);
    if (had === undefined) return false;
    if (!project.pace.isInUse) return this.narrow(project);
    const { root, gitDir } = project;
    // Such a disk says nothing of what another machine does to it.
    if (this.error || slowDiskOf(root) || had === Number.POSITIVE_INFINITY) return true;
    if (this.watcher.isRecursive) return false;

    const folders = allFolders();
    if (!folders) return true;
    const taken = this.inUse.values().reduce((sum, each) => (Number.isFinite(each) ? sum + each : sum), -had);
    const fits = taken + folders.length <= MAX_WIDE_WATCHES;
    this.inUse.set(project, fits ? folders.length : Number.POSITIVE_INFINITY);
    const wanted = [...(fits ? folders : shallowest(folders, TOP_WATCHES)), ...(gitDir ? [child(gitDir, 'info')] : [])];
    return this.watcher.follow(wideKey(project), { folders: wanted, trees: [root] }) || !fits;
  }

  drop(project: WatchedProject): void {
    this.narrow(project);
    this.watcher.drop(project.root);
  }

  close(): void {
    this.watcher.close();
  }

  private narrow(project: WatchedProject): false {
    this.inUse.delete(project);
    this.watcher.drop(wideKey(project));
    return false;
  }
}
