// Events are hints. They gather until the project is quiet, or a deadline passes, and then one pass answers them all.

import { unique } from '../basics/collections.ts';
import { PassQueue, type Urgency } from '../sync/fleet/queue.ts';

export interface Hint {
  trigger: string;
  /** No folder has come or gone. */
  sameFolders?: boolean;
  /** Set when nothing is known to have happened but to these files. */
  edited?: readonly string[];
}

interface Gathering {
  isEcho: boolean;
  deadline: number;
  timer: NodeJS.Timeout;
}

const QUIET_MS = 8;
/** Past the clock tick of our write, so that the pass which confirms it can be cached. */
const ECHO_MS = 60;
const LONGEST_WAIT_MS = 250;
const MAX_EDITED = 32;

function merged(earlier: Hint, later: Hint): Hint {
  const edited = earlier.edited && later.edited && unique([...earlier.edited, ...later.edited]);
  return {
    trigger: earlier.trigger === 'sweep' ? later.trigger : earlier.trigger,
    sameFolders: earlier.sameFolders && later.sameFolders,
    edited: edited && edited.length <= MAX_EDITED ? edited : undefined,
  };
}

/** Must not throw. */
type Run = (key: string, hint: Hint, urgency: Urgency, standAside: () => void) => Promise<void>;

export class Scheduler {
  private readonly hints = new Map<string, Hint>();
  private readonly gathering = new Map<string, Gathering>();
  private readonly underWay = new Set<Promise<void>>();
  private readonly queue: PassQueue;
  private stopped = false;

  constructor(run: Run) {
    this.queue = new PassQueue(async (key, urgency, standAside) => {
      const hint = this.hints.get(key);
      if (!hint || this.stopped) return;
      // A file that is still being written has its pass when that is over.
      if (urgency !== 'now' && this.gathering.get(key)?.isEcho === false) return;
      this.hints.delete(key);
      const pass = run(key, hint, urgency, standAside);
      this.underWay.add(pass);
      await pass;
      this.underWay.delete(pass);
    });
  }

  /** For an event. An echo is most likely about what we have just written ourselves. */
  whenQuiet(key: string, hint: Hint, mayBeEcho = false): void {
    if (this.stopped) return;
    this.note(key, hint);
    const earlier = this.gathering.get(key);
    clearTimeout(earlier?.timer);
    const deadline = earlier?.deadline ?? performance.now() + LONGEST_WAIT_MS;
    const isEcho = mayBeEcho && (earlier?.isEcho ?? true);
    const wait = Math.min(isEcho ? ECHO_MS : QUIET_MS, deadline - performance.now());
    const enqueue = (): void => {
      this.gathering.delete(key);
      this.queue.add(key, isEcho ? 'whenever' : 'now');
    };
    this.gathering.set(key, { isEcho, deadline, timer: setTimeout(enqueue, Math.max(0, wait)) });
  }

  enqueue(key: string, hint: Hint, urgency: Urgency): void {
    this.note(key, hint);
    this.queue.add(key, urgency);
  }

  /** Resolves when the passes under way are over. */
  async stop(): Promise<void> {
    this.stopped = true;
    for (const { timer } of this.gathering.values()) clearTimeout(timer);
    await Promise.all(this.underWay);
  }

  private note(key: string, hint: Hint): void {
    const earlier = this.hints.get(key);
    this.hints.set(key, earlier ? merged(earlier, hint) : hint);
  }
}
