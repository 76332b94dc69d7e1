// The daemon: the watched projects, and the timers, settings and socket around it.

import { type ScheduledTask, schedule } from 'node-cron';
import { BackgroundTrials } from '../advice/background.ts';
import { causeOf } from '../basics/errors.ts';
import { VERSION } from '../installation.ts';
import { openSession, type Session, servedBy } from '../settings/session.ts';
import { DEFAULTS, type Settings } from '../settings/settings.ts';
import { diagnostics } from '../state/loggers.ts';
import { isPaused } from '../state/pause.ts';
import { currentPlaces } from '../state/places.ts';
import { pruneState } from '../state/retention.ts';
import { diskApart } from '../sync/fleet/dispatcher.ts';
import { configuredRoots } from '../sync/fleet/fleet.ts';
import { type Report, type RepositoryStatus, statusOf } from '../sync/report.ts';
import type { DaemonStatus } from './control.ts';
import { FileWatcher } from './file-watcher.ts';
import { type Listener, listen } from './listener.ts';
import { conflictsIn, notifyOfConflicts } from './notify.ts';
import { WatchedProjects } from './watched-projects.ts';

export interface DaemonOptions {
  /** Watched in place of the configured workspaces. */
  roots?: readonly string[];
  /** Started by launchd or systemd, with nobody there to mend a broken settings file. */
  managed: boolean;
  onReport(report: Report): void;
  onError(error: unknown): void;
  /** The reply to a request that is a command's own, and no `Request`. */
  relay(request: string, session: Session, status: DaemonStatus): string | undefined;
}

const TICK_SECONDS = 20;
const TICKS_PER_WATCH_RETRY = 30;
/** A file that is written in place is empty for a moment. */
const SETTINGS_QUIET_MS = 50;

export class Daemon {
  private readonly options: DaemonOptions;
  private readonly log = diagnostics(currentPlaces(), 'daemon').child({ pid: process.pid });
  private readonly projects: WatchedProjects;
  private readonly startedAt = new Date().toISOString();
  private readonly cleanups: (() => unknown)[] = [];
  private readonly trials = new BackgroundTrials(() => ({
    session: this.projects.session,
    repos: this.projects.statuses(),
  }));
  private listener: Listener | undefined;
  private readonly settingsFile: FileWatcher;
  private settingsTimer: NodeJS.Timeout | undefined;
  /** The last that were valid. */
  private settings: Settings | undefined;
  private settingsError: string | undefined;
  private ready = false;
  private stopped = false;
  private ticks = 0;
  private lastTick = Date.now();

  constructor(options: DaemonOptions) {
    this.options = options;
    const session = options.managed ? this.reopen() : openSession({ asDaemon: true });
    if (!this.settingsError) this.settings = session.settings;
    this.projects = new WatchedProjects(session, {
      report: (report, previous) => this.guarded(() => this.tell(report, previous)),
      error: (error) => this.complain(error),
    });
    this.settingsFile = new FileWatcher(session.places.home, () => {
      clearTimeout(this.settingsTimer);
      this.settingsTimer = setTimeout(() => this.guarded(() => this.reload('settings')), SETTINGS_QUIET_MS);
    });
  }

  async start(): Promise<void> {
    const { projects } = this;
    const { places } = projects.session;
    this.listener = await listen(places, (request) => this.answer(request));
    this.cover('start');
    this.every(`*/${TICK_SECONDS} * * * * *`, TICK_SECONDS * 1000, () => this.tick());
    const isOnSlowDisk = (root: string): boolean => diskApart(places, root) !== undefined;
    this.every(
      '17 * * * *',
      3_600_000,
      () => this.settings && pruneState(places, this.settings.historyDays, isOnSlowDisk),
    );
    await projects.firstRound();
    if (this.stopped) return;
    this.ready = true;
    this.log.info({ version: VERSION, roots: projects.roots }, 'ready');
  }

  /** The socket goes last, so that whoever finds it gone can be sure that we write no more. */
  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.settingsTimer);
    this.trials.stop();
    await Promise.all([this.projects.stop(), this.settingsFile.close(), ...this.cleanups.map((cleanup) => cleanup())]);
    this.listener?.close();
  }

  status(): DaemonStatus {
    const { roots, session, watches } = this.projects;
    const { ready, startedAt, settingsError } = this;
    return {
      pid: process.pid,
      version: VERSION,
      ready,
      startedAt,
      managed: this.options.managed,
      roots: [...roots],
      served: servedBy(session),
      settingsError,
      watchError: watches.error,
      progress: ready ? undefined : this.projects.progress(),
      repos: this.projects.statuses(),
    };
  }

  private async answer(request: string): Promise<string> {
    if (request === 'stop') process.kill(process.pid, 'SIGTERM');
    if (request === 'refresh') {
      // A pass in this process asks about the pause and writes in one go, so none is writing now.
      if (isPaused(this.projects.session.places)) await this.projects.dispatcher.finishWriting();
      setImmediate(() => this.guarded(() => this.reload('command', true)));
    }
    if (this.ready) this.trials.soon();
    const status = this.status();
    return this.options.relay(request, this.projects.session, status) ?? `${JSON.stringify(status)}\n`;
  }

  /** One failure must not take the daemon down with it. */
  private async guarded(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.complain(error);
    }
  }

  private complain(error: unknown): void {
    this.log.error({ err: error });
    this.options.onError(error);
  }

  /** A slot missed in sleep still runs, once. */
  private every(expression: string, period: number, work: () => unknown): void {
    const task: ScheduledTask = schedule(expression, () => this.guarded(work), {
      missedExecutionTolerance: period,
      suppressMissedWarning: true,
    });
    this.cleanups.push(() => task.destroy());
  }

  private reopen(): Session {
    try {
      const session = openSession({ asDaemon: true });
      this.settings = session.settings;
      this.settingsError = undefined;
      return session;
    } catch (error) {
      this.settingsError = causeOf(error);
      return openSession({ asDaemon: true, readOnly: true, settings: this.settings ?? DEFAULTS });
    }
  }

  private cover(trigger: string): void {
    const { projects, settings, options } = this;
    const { session } = projects;
    projects.cover(options.roots ?? configuredRoots(session), settings !== undefined, trigger);
    void this.guarded(() => this.settingsFile.follow([session.places.settingsFile]));
  }

  private reload(trigger: string, always = false): void {
    if (this.stopped) return;
    const { projects } = this;
    const describe = (): string =>
      JSON.stringify([projects.session.fingerprint, projects.roots, this.settings !== undefined]);
    const before = describe();
    projects.session = this.reopen();
    this.cover(trigger);
    if (always || describe() !== before) projects.sweep(trigger);
  }

  private async tick(): Promise<void> {
    const { projects } = this;
    const slept = Date.now() - this.lastTick > TICK_SECONDS * 3000;
    this.lastTick = Date.now();
    if (!this.listener?.isReachable()) {
      this.listener?.close();
      this.listener = await listen(projects.session.places, (request) => this.answer(request));
    }
    // Each pass asks again for the watches that its project lacks.
    const retriesWatches = ++this.ticks % TICKS_PER_WATCH_RETRY === 0 && projects.watches.error !== undefined;
    if (retriesWatches) projects.watches.error = undefined;
    this.reload(slept ? 'wake' : 'tools', slept || retriesWatches);
    projects.sweepThoseDue();
  }

  private tell(report: Report, previous: RepositoryStatus | undefined): void {
    this.options.onReport(report);
    const { path: repo, state, problems } = report;
    if (report.isPartial) return void this.log.debug({ repo }, 'narrow pass');
    if (report.basis !== previous?.basis) this.trials.afterQuiet();
    this.log[state === 'unreadable' && previous?.state !== state ? 'warn' : 'debug']({ repo, state, problems }, 'pass');
    const { places, settings } = this.projects.session;
    const changed = conflictsIn(report).join() !== conflictsIn(previous ?? { problems: [] }).join();
    if (changed && settings.notifications && report.state !== 'busy') notifyOfConflicts(places, statusOf(report));
  }
}
