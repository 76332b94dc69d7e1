// The daemon: the keeper, and the timers, settings and socket around it.
import { watch } from 'chokidar';
import { type ScheduledTask, schedule } from 'node-cron';
import { VERSION } from '../installation.ts';
import { pruneState } from '../store/retention.ts';
import { DEFAULTS, type Settings } from '../store/settings.ts';
import { configuredRoots } from '../sync/fleet.ts';
import { type Report, type RepositoryStatus, statusOf } from '../sync/report.ts';
import { openSession, type Session, servedBy } from '../sync/session.ts';
import { causeOf } from '../text/errors.ts';
import { type DaemonStatus, type Listener, listen, type Request } from './control.ts';
import { Keeper } from './keeper.ts';
import { conflictsIn, notifyOfConflicts } from './notify.ts';

export interface DaemonOptions {
  /** Watched in place of the configured workspaces. */
  roots?: readonly string[];
  /** Started by launchd or systemd, with nobody there to mend a broken settings file. */
  managed: boolean;
  onReport(report: Report): void;
  onError(error: unknown): void;
}

const TICK_SECONDS = 20;
/** Each tick sweeps one share of the projects, so each is swept every 100 seconds. */
const TICKS_PER_ROUND = 5;
const TICKS_PER_WATCH_RETRY = 30;
const RECENT_SWEEP_MS = 1000;
const FIRST_RECENT_SWEEP_MS = 50;

export class Daemon {
  private readonly options: DaemonOptions;
  private readonly keeper: Keeper;
  private readonly startedAt = new Date().toISOString();
  private readonly cleanups: (() => unknown)[] = [];
  private listener: Listener | undefined;
  private recentTimer: NodeJS.Timeout | undefined;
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
    this.keeper = new Keeper(
      session,
      (report, previous) => this.guarded(() => this.tell(report, previous)),
      () => this.sweepRecentSoon(),
    );
  }

  async start(): Promise<void> {
    const { places } = this.keeper.session;
    this.listener = await listen(places, (request) => this.answer(request));
    const settingsWatcher = watch(places.settingsFile, {
      ignoreInitial: true,
      awaitWriteFinish: { stabilityThreshold: 50, pollInterval: 25 },
    });
    settingsWatcher.on('all', () => this.guarded(() => this.reload('settings'))).on('error', () => {});
    this.cleanups.push(() => settingsWatcher.close());

    this.cover();
    await this.keeper.sweep('start');
    await this.keeper.watchesLive();
    if (this.stopped) return;
    this.ready = true;
    this.sweepRecentSoon();
    this.every(`*/${TICK_SECONDS} * * * * *`, TICK_SECONDS * 1000, () => this.tick());
    this.every('17 * * * *', 3_600_000, () => this.settings && pruneState(places, this.settings.historyDays));
  }

  async stop(): Promise<void> {
    this.stopped = true;
    clearTimeout(this.recentTimer);
    this.listener?.close();
    await Promise.all([this.keeper.stop(), ...this.cleanups.map((cleanup) => cleanup())]);
  }

  status(): DaemonStatus {
    const { roots, session, watchError } = this.keeper;
    const { ready, startedAt, settingsError } = this;
    return {
      pid: process.pid,
      version: VERSION,
      ready,
      startedAt,
      managed: this.options.managed,
      roots,
      served: servedBy(session),
      settingsError,
      watchError,
      repos: this.keeper.statuses(),
    };
  }

  private answer(request: Request): DaemonStatus {
    if (request === 'refresh') setImmediate(() => this.guarded(() => this.reload('command', true)));
    return this.status();
  }

  /** One failure must not take the daemon down with it. */
  private async guarded(work: () => unknown): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.options.onError(error);
    }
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

  private cover(): void {
    const { keeper, settings, options } = this;
    keeper.cover(options.roots ?? configuredRoots(keeper.session), settings !== undefined);
  }

  /** Returns whether it swept. */
  private async reload(trigger: string, always = false): Promise<boolean> {
    const { keeper } = this;
    const describe = (): string =>
      JSON.stringify([keeper.session.fingerprint, keeper.roots, this.settings !== undefined]);
    const before = describe();
    keeper.session = this.reopen();
    this.cover();
    if (!always && describe() === before) return false;
    await keeper.sweep(trigger);
    return true;
  }

  private async tick(): Promise<void> {
    const { keeper } = this;
    const slept = Date.now() - this.lastTick > TICK_SECONDS * 3000;
    this.lastTick = Date.now();
    if (!this.listener?.isReachable()) {
      this.listener?.close();
      this.listener = await listen(keeper.session.places, (request) => this.answer(request));
    }
    if (keeper.watchError && this.ticks % TICKS_PER_WATCH_RETRY === TICKS_PER_WATCH_RETRY - 1) {
      keeper.retryWatches();
      await keeper.sweep('sweep');
    }
    if (!(await this.reload(slept ? 'wake' : 'tools', slept)))
      await keeper.sweep('sweep', this.ticks++ % TICKS_PER_ROUND, TICKS_PER_ROUND);
  }

  /** The timer runs only while some project is in use. */
  private sweepRecentSoon(delay: number = FIRST_RECENT_SWEEP_MS): void {
    if (this.recentTimer || !this.ready || this.stopped) return;
    this.recentTimer = setTimeout(() => {
      this.guarded(() => {
        this.recentTimer = undefined;
        if (this.keeper.sweepRecent()) this.sweepRecentSoon(RECENT_SWEEP_MS);
      });
    }, delay);
  }

  private tell(report: Report, previous: RepositoryStatus | undefined): void {
    this.options.onReport(report);
    const { places, settings } = this.keeper.session;
    const changed = conflictsIn(report).join() !== conflictsIn(previous ?? { problems: [] }).join();
    if (changed && settings.notifications && report.state !== 'busy') notifyOfConflicts(places, statusOf(report));
  }
}
