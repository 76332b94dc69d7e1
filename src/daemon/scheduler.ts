// Events are hints. They gather until the project is quiet, or a deadline passes, and then one pass answers them all.
export interface Hint {
  trigger: string;
  /** Only the text of a known file changed. */
  sameFolders: boolean;
}

interface Pending extends Hint {
  deadline: number;
  timer: NodeJS.Timeout;
}

const QUIET_MS = 8;
const LONGEST_WAIT_MS = 250;

export class Scheduler {
  private readonly pending = new Map<string, Pending>();
  private readonly run: (key: string, hint: Hint) => void;

  constructor(run: (key: string, hint: Hint) => void) {
    this.run = run;
  }

  hint(key: string, hint: Hint): void {
    const earlier = this.pending.get(key);
    clearTimeout(earlier?.timer);
    const deadline = earlier?.deadline ?? performance.now() + LONGEST_WAIT_MS;
    this.pending.set(key, {
      trigger: earlier?.trigger ?? hint.trigger,
      sameFolders: hint.sameFolders && (earlier?.sameFolders ?? true),
      deadline,
      timer: setTimeout(() => this.fire(key), Math.max(0, Math.min(QUIET_MS, deadline - performance.now()))),
    });
  }

  stop(): void {
    for (const { timer } of this.pending.values()) clearTimeout(timer);
    this.pending.clear();
  }

  private fire(key: string): void {
    const hint = this.pending.get(key);
    this.pending.delete(key);
    if (hint) this.run(key, hint);
  }
}
