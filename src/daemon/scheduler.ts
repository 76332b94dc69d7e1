// Events are hints. They gather until the project is quiet, or a deadline passes, and then one pass answers them all.
export interface Hint {
  trigger: string;
  /** Only the text of a known file changed. */
  sameFolders: boolean;
  /** Most likely about what we have just written ourselves. */
  isEcho?: boolean;
}

interface Pending extends Hint {
  deadline: number;
  timer: NodeJS.Timeout;
}

const QUIET_MS = 8;
/** Past the clock tick of our write, so that the pass which confirms it can be cached. */
export const ECHO_MS = 60;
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
    const isEcho = hint.isEcho === true && (earlier?.isEcho ?? true);
    const wait = Math.min(isEcho ? ECHO_MS : QUIET_MS, deadline - performance.now());
    this.pending.set(key, {
      trigger: earlier?.trigger ?? hint.trigger,
      sameFolders: hint.sameFolders && (earlier?.sameFolders ?? true),
      isEcho,
      deadline,
      timer: setTimeout(() => this.fire(key), Math.max(0, wait)),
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
