// Another process of ours that runs passes, and that can be ended whatever it is doing. side-process-main.ts is its code.

import type { ChildProcess } from 'node:child_process';
import { ENTRY_FILE } from '../../installation.ts';
import type { SessionSeed } from '../../settings/session.ts';
import type { PassOptions } from '../pass/options.ts';
import type { Report } from '../report.ts';
import type { Urgency } from './queue.ts';

export interface Order {
  id: number;
  session: SessionSeed;
  root: string;
  options: PassOptions;
  urgency: Urgency;
}

/** A process answers a `roll-call` as soon as it is in the middle of nothing. */
export type Question = Order | 'roll-call';
export type Reply = { id: number; report: Report } | 'roll-call';

export const PULSE_MS = 500;
const ROLL_CALL_MS = 1000;
/** After a failure, no other is started for this long. */
const COOLING_MS = 10_000;

/** In milliseconds: how long it is kept with nothing to do, and how long it may give no sign of life. */
export interface Patience {
  idle: number;
  silent: number;
}

export class SideProcess {
  private readonly patience: Patience;
  private readonly open = new Map<number, { order: Order; resolve(report: Report | undefined): void }>();
  private child: ChildProcess | undefined;
  /** Ended, but still stuck in the disk. There is no use in starting another. */
  private stuck: ChildProcess | undefined;
  private silentAt = Number.NEGATIVE_INFINITY;
  private pulse: NodeJS.Timeout | undefined;
  private nextId = 0;

  constructor(patience: Patience) {
    this.patience = patience;
  }

  /** How many passes it has in hand. */
  get load(): number {
    return this.open.size;
  }

  /** Undefined if the process has hung or died. */
  pass(details: Omit<Order, 'id'>): Promise<Report | undefined> {
    if (this.stuck || performance.now() - this.silentAt < COOLING_MS) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const order = { ...details, id: this.nextId++ };
      this.open.set(order.id, { order, resolve });
      this.send(order);
    });
  }

  /** Resolves once no write that began before this call can go on. */
  async finishWriting(): Promise<void> {
    const { child } = this;
    if (!child || this.open.size === 0) return;
    const { promise, resolve } = Promise.withResolvers<boolean>();
    const listener = (reply: Reply): unknown => reply === 'roll-call' && resolve(true);
    setTimeout(resolve, ROLL_CALL_MS, false);
    child.on('message', listener);
    this.send('roll-call');
    const hasAnswered = await promise;
    child.off('message', listener);
    if (hasAnswered || child !== this.child) return;
    this.end();
    for (const { order } of this.open.values()) this.send(order);
  }

  /** Any pass is safe to interrupt. */
  end(): void {
    const { child } = this;
    this.child = undefined;
    clearInterval(this.pulse);
    child?.kill('SIGKILL');
    // One that is stuck must not keep us from exiting.
    child?.unref();
    child?.channel?.unref();
    child?.stdout?.destroy();
  }

  private send(question: Question): void {
    this.child ??= this.start();
    this.child.send(question, () => {});
  }

  private start(): ChildProcess {
    const { fork } = process.getBuiltinModule('node:child_process');
    const child = fork(ENTRY_FILE, ['--side-process'], {
      cwd: '/',
      serialization: 'advanced',
      stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
    });
    // Counted in pulses, so that our own sleep is not taken for its silence.
    let [silence, idleness] = [0, 0];
    this.pulse = setInterval(() => {
      idleness = this.open.size > 0 ? 0 : idleness + PULSE_MS;
      silence += PULSE_MS;
      if (idleness > this.patience.idle) this.end();
      else if (silence > this.patience.silent) this.giveUp(child);
    }, PULSE_MS);
    child.stdout?.on('data', () => {
      silence = 0;
    });
    child.on('message', (reply: Reply) => {
      if (reply === 'roll-call') return;
      this.open.get(reply.id)?.resolve(reply.report);
      this.open.delete(reply.id);
    });
    const gone = (): void => {
      if (child === this.child) this.giveUp(child);
      if (child === this.stuck) this.stuck = undefined;
    };
    return child.on('error', gone).on('exit', gone);
  }

  private giveUp(child: ChildProcess): void {
    this.end();
    this.stuck = child;
    this.silentAt = performance.now();
    for (const { resolve } of this.open.values()) resolve(undefined);
    this.open.clear();
  }
}
