// The daemon has steps tried in another process, once things are quiet, so that `status` finds the outcomes waiting.

import type { ChildProcess } from 'node:child_process';
import { setPriority } from 'node:os';
import { digest } from '../basics/digest.ts';
import { orNothing } from '../basics/errors.ts';
import { ENTRY_FILE } from '../installation.ts';
import { resumeSession, type Session, type SessionSeed } from '../settings/session.ts';
import type { RepositoryStatus } from '../sync/report.ts';
import { advise } from './advice.ts';
import { commandFor } from './steps.ts';
import { adviseAfterTrials } from './trials.ts';

interface Order {
  seed: SessionSeed;
  repos: readonly RepositoryStatus[];
}

const QUIET_MS = 1500;
const LONGEST_RUN_MS = 10 * 60_000;
const LOWEST_PRIORITY = 19;

export class BackgroundTrials {
  private readonly current: () => { session: Session; repos: readonly RepositoryStatus[] };
  private timer: NodeJS.Timeout | undefined;
  private child: ChildProcess | undefined;
  /** What the last process was started for. If that is still open, another would do no better. */
  private attempted: string | undefined;
  private stopped = false;

  constructor(current: BackgroundTrials['current']) {
    this.current = current;
  }

  /** A project has changed, and may go on changing. */
  afterQuiet(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.start(), QUIET_MS).unref();
  }

  /** Someone is looking. */
  soon(): void {
    if (!this.timer) this.afterQuiet();
  }

  stop(): void {
    this.stopped = true;
    this.child?.kill('SIGKILL');
  }

  private start(): void {
    this.timer = undefined;
    if (this.stopped || this.child) return;
    const { session, repos } = this.current();
    const { open } = advise(session, { repos, others: [] });
    const [previous, wanted] = [
      this.attempted,
      digest(open.map(({ repo, step }) => repo.basis + commandFor(step)).join()),
    ];
    this.attempted = wanted;
    if (open.length === 0 || wanted === previous) return;

    const { fork } = process.getBuiltinModule('node:child_process');
    const child = fork(ENTRY_FILE, ['--trials'], {
      cwd: '/',
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      timeout: LONGEST_RUN_MS,
      killSignal: 'SIGKILL',
    });
    const ended = (): void => {
      this.child = undefined;
      this.soon();
    };
    this.child = child.on('exit', ended).on('error', ended);
    orNothing(() => child.pid && setPriority(child.pid, LOWEST_PRIORITY));
    const { places, settings, machine } = session;
    child.send({ seed: { places, settings, machine }, repos } satisfies Order);
  }
}

/** What that process runs. */
export function tryForParent(): void {
  process.on('disconnect', () => process.exit());
  process.once('message', async ({ seed, repos }: Order) => {
    await adviseAfterTrials(resumeSession(seed), { repos, others: [] });
    process.exit();
  });
}
