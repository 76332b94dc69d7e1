// The projects that the daemon keeps in sync: which there are, and what sets off a pass over each.

import { chain, isWithin, parentOf } from '../basics/paths.ts';
import { vocabularyOf } from '../kinds/vocabulary.ts';
import type { Session } from '../settings/session.ts';
import { isPaused } from '../state/pause.ts';
import { Dispatcher, diskApart } from '../sync/fleet/dispatcher.ts';
import { type Progress, personalProject } from '../sync/fleet/fleet.ts';
import type { Urgency } from '../sync/fleet/queue.ts';
import { knownFolders } from '../sync/pass/cache.ts';
import type { PassOptions } from '../sync/pass/options.ts';
import { runPass } from '../sync/pass/pass.ts';
import type { Report, RepositoryStatus } from '../sync/report.ts';
import { meaningOf } from './events.ts';
import { FileWatcher } from './file-watcher.ts';
import { type Hint, Scheduler } from './scheduler.ts';
import { WatchedProject } from './watched-project.ts';
import { MAX_IN_USE, Watches } from './watches.ts';

export interface ProjectsListener {
  report(report: Report, previous: RepositoryStatus | undefined): void;
  error(error: unknown): void;
}

const PERSONAL = '~';
const SWEEP: Hint = { trigger: 'sweep' };
/** One sweep of everything answers all the gaps of this long. */
const GAP_MS = 1000;
const LOOK_MS = 500;
const LOOKS_UNTIL_HUNG = 8;

function cpuTime(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export class WatchedProjects {
  session: Session;
  roots: readonly string[] = [];
  readonly watches: Watches;
  readonly dispatcher = new Dispatcher();
  private readonly listener: ProjectsListener;
  private readonly watched = new Map<string, WatchedProject>();
  /** The checkouts whose git folder is not their own `.git`, by that folder. */
  private readonly byGitDir = new Map<string, WatchedProject>();
  /** The projects that have had no pass yet. */
  private readonly unseen = new Set<string>();
  private readonly scheduler: Scheduler;
  private readonly personalFiles: FileWatcher;
  private gapTimer: NodeJS.Timeout | undefined;
  private personal = false;
  private stopped = false;
  private onFirstPass: (() => void) | undefined;

  constructor(session: Session, listener: ProjectsListener) {
    const { home } = session.places;
    this.session = session;
    this.listener = listener;
    this.scheduler = new Scheduler((...turn) => this.pass(...turn).catch(listener.error));
    this.personalFiles = new FileWatcher(home, () => this.scheduler.whenQuiet(PERSONAL, { trigger: 'watch' }));
    this.watches = new Watches(home, {
      event: (path, isNameChange) => this.hear(path, isNameChange),
      gap: () => this.closeGap(),
    });
  }

  cover(roots: readonly string[], personal: boolean, trigger: string): void {
    this.roots = roots;
    this.personal = personal;
    this.reconcile(trigger);
  }

  statuses(): RepositoryStatus[] {
    return [...this.watched.values()].flatMap(({ status }) => status ?? []);
  }

  progress(): Progress {
    const total = this.watched
      .values()
      .reduce((sum, { root, isWorkspace }) => sum + Number(!isWorkspace && root !== PERSONAL), 0);
    return { done: total - this.unseen.size + Number(this.unseen.has(PERSONAL)), total };
  }

  /** Resolves when every project has had a pass, but for any that hang. */
  async firstRound(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>();
    // Counted in looks, so that a long plan or our own sleep is not taken for a hang.
    let looksInVain = 0;
    const looking = setInterval(() => ++looksInVain > LOOKS_UNTIL_HUNG && resolve(), LOOK_MS).unref();
    this.onFirstPass = (): void => {
      looksInVain = 0;
      if (this.unseen.size === 0) resolve();
    };
    this.onFirstPass();
    await promise;
    clearInterval(looking);
    this.onFirstPass = undefined;
    const lately = [...this.watched.values()].filter(({ pace }) => pace.isInUse);
    for (const project of lately.sort((a, b) => a.pace.usedAt - b.pace.usedAt).slice(-MAX_IN_USE))
      this.noteUse(project);
  }

  sweep(trigger: string, isWanted: (project: WatchedProject) => boolean = () => true): void {
    for (const project of this.watched.values())
      if (isWanted(project))
        this.scheduler.enqueue(project.root, { trigger }, project.pace.isInUse ? 'soon' : 'whenever');
  }

  /** The personal files are few, and on a Mac not all of them are watched. */
  sweepThoseDue(): void {
    this.sweep(
      'sweep',
      ({ root, pace, mayRest, status }) =>
        root === PERSONAL || status?.problems[0]?.code === 'unavailable' || pace.isDue(mayRest && !this.watches.error),
    );
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.watches.close();
    for (const { pace } of this.watched.values()) pace.stop();
    using _dispatcher = this.dispatcher;
    await Promise.all([this.scheduler.stop(), this.personalFiles.close(), this.dispatcher.finishWriting()]);
  }

  private hear(path: string, isNameChange: boolean): void {
    const ownerAt = (folder: string): WatchedProject | undefined =>
      this.byGitDir.get(folder) ?? this.watched.get(folder);
    const project = ownerAt(chain('/', parentOf(path)).findLast(ownerAt) ?? '');
    // A folder that comes or goes takes its projects along.
    for (const root of isNameChange ? [path, ...(project?.nested ?? [])] : []) {
      if (isWithin(path, root) && this.watched.has(root)) this.scheduler.whenQuiet(root, { trigger: 'watch' });
    }
    if (!project) return;
    const { use, sweep, hint } = meaningOf(project, path, isNameChange, vocabularyOf(this.session.catalogue).telltales);
    if (use) this.noteUse(project, Date.now());
    if (hint) this.scheduler.whenQuiet(project.root, hint, !use);
    if (sweep) this.sweepSoon(project);
  }

  private noteUse(project: WatchedProject, time: number = project.pace.usedAt): void {
    project.pace.usedAt = time;
    if (this.watches.noteUse(project)) this.sweepSoon(project);
  }

  private closeGap(): void {
    this.gapTimer ??= setTimeout(() => {
      this.gapTimer = undefined;
      this.sweep('sweep');
    }, GAP_MS).unref();
  }

  private sweepSoon({ root, pace }: WatchedProject): void {
    pace.soon(() => this.scheduler.enqueue(root, SWEEP, pace.isInUse ? 'soon' : 'whenever'));
  }

  private async pass(root: string, hint: Hint, urgency: Urgency, standAside: () => void): Promise<void> {
    const project = this.watched.get(root);
    if (!project) return;
    const { session } = this;
    const { trigger, sameFolders } = hint;
    const options: PassOptions = {
      mode: 'sync',
      heedsPause: true,
      trigger,
      sameFolders,
      focus: project.focusFor(hint),
    };
    // For a pass in this process, time spent waiting for git or a busy machine is no cost of ours.
    const clock = project.isLarge || diskApart(session.places, root) ? Date.now : cpuTime;
    const started = clock();
    try {
      const report = await (root === PERSONAL
        ? runPass(session, personalProject(session), options)
        : this.dispatcher.pass(session, { root, options, urgency, isLarge: project.isLarge }, standAside));
      if (this.stopped || this.watched.get(root) !== project) return;
      if (report.isPartial) project.pace.noteNarrowPass();
      else project.pace.noteWholePass(!sameFolders, trigger === 'sweep' ? clock() - started : undefined);
      this.takeIn(project, report, hint);
    } finally {
      if (this.unseen.delete(root)) this.onFirstPass?.();
    }
  }

  private takeIn(project: WatchedProject, report: Report, hint: Hint): void {
    const { root, status, nested, gitDir } = project;
    project.takeIn(report, this.roots.includes(root));
    if (gitDir && this.byGitDir.get(gitDir) === project) this.byGitDir.delete(gitDir);
    if (project.gitDir && project.gitDir !== `${root}/.git`) this.byGitDir.set(project.gitDir, project);

    if (root === PERSONAL) this.personalFiles.follow(report.watch.files).catch(this.listener.error);
    else if (report.isPartial) this.sweepSoon(project);
    else this.watch(project, report, hint);
    if (project.nested.join('\0') !== nested.join('\0')) this.reconcile(hint.trigger);
    // What a tool loads in a repository depends on the files above it too.
    const inner = project.written.length > 0 ? project.nested.filter((each) => isWithin(root, each)) : [];
    for (const other of [...report.disturbed, ...inner])
      this.scheduler.enqueue(other, { trigger: hint.trigger, sameFolders: true }, 'soon');
    this.listener.report(report, status);
  }

  private watch(project: WatchedProject, { watch, state, changes }: Report, { sameFolders }: Hint): void {
    const { session } = this;
    const { root, pace } = project;
    if (this.watches.follow(project, watch))
      this.scheduler.enqueue(root, { ...SWEEP, sameFolders: !project.isWorkspace }, 'whenever');
    // It waits for git to move HEAD, which may never come.
    const isPending = state === 'pending' || changes.some(({ id }) => id === undefined);
    const isWaiting = isPending && pace.isInUse && !isPaused(session.places);
    const needsSweep = !sameFolders && this.watches.widen(project, () => knownFolders(session, root));
    if (isWaiting || needsSweep) this.sweepSoon(project);
  }

  /** Keeps exactly the projects that the roots lead to. */
  private reconcile(trigger: string): void {
    const wanted = new Set([...(this.personal ? [PERSONAL] : []), ...this.roots]);
    const admitted: WatchedProject[] = [];
    for (const root of wanted) {
      const project = this.watched.get(root) ?? new WatchedProject(root);
      if (!this.watched.has(root)) admitted.push(project);
      this.watched.set(root, project);
      for (const nested of project.nested) wanted.add(nested);
    }
    for (const project of this.watched.values()) if (!wanted.has(project.root)) this.release(project);
    for (const project of admitted.sort((a, b) => b.pace.usedAt - a.pace.usedAt)) {
      const { root, pace } = project;
      this.unseen.add(root);
      if (root !== PERSONAL) this.watches.begin(project);
      // Someone has just made it.
      if (trigger === 'watch' || trigger === 'git' || trigger === 'sweep') this.noteUse(project, Date.now());
      this.scheduler.enqueue(root, { trigger }, pace.isInUse || this.roots.includes(root) ? 'soon' : 'whenever');
    }
  }

  private release(project: WatchedProject): void {
    const { root, gitDir = '' } = project;
    this.watched.delete(root);
    if (this.byGitDir.get(gitDir) === project) this.byGitDir.delete(gitDir);
    if (this.unseen.delete(root)) this.onFirstPass?.();
    this.watches.drop(project);
    project.pace.stop();
  }
}
