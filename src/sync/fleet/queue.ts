// The order in which projects get their passes, in a command and in the daemon. A project waits in it at most once,
// and has one pass at a time.

/** Most urgent first: a person has just changed something; the project is in use; the rest. */
const URGENCIES = ['now', 'soon', 'whenever'] as const;
export type Urgency = (typeof URGENCIES)[number];

/** One is planned while the others wait for git. */
const PLACES = 6;
/** So that an edit need not wait for a place. */
const PLACES_FOR_NOW = PLACES + 2;
/** A pass that takes longer gives up its place, and goes on beside the others. */
const SLOW_MS = 400;
const TURN_MS = 10;

/** Must not throw. `standAside` gives up its place at once. */
export type Pass = (key: string, urgency: Urgency, standAside: () => void) => Promise<void>;

export class PassQueue {
  private readonly pass: Pass;
  private readonly waiting: Record<Urgency, Set<string>> = { now: new Set(), soon: new Set(), whenever: new Set() };
  private readonly running = new Set<string>();
  private readonly placed = new Set<string>();
  private isDue = false;
  private turnEndsAt = 0;

  constructor(pass: Pass) {
    this.pass = pass;
  }

  /** A project that is waiting already can only move forward. */
  add(key: string, urgency: Urgency): void {
    const earlier = URGENCIES.find((each) => this.waiting[each].has(key));
    if (earlier && URGENCIES.indexOf(earlier) <= URGENCIES.indexOf(urgency)) return;
    if (earlier) this.waiting[earlier].delete(key);
    this.waiting[urgency].add(key);
    this.goOn();
  }

  /** Passes start for only so long in each turn of the event loop, so that events and questions are heard between them. */
  private goOn(): void {
    if (this.isDue) return;
    this.isDue = true;
    if (performance.now() < this.turnEndsAt) queueMicrotask(() => this.startNext());
    else
      setImmediate(() => {
        this.turnEndsAt = performance.now() + TURN_MS;
        this.startNext();
      });
  }

  private startNext(): void {
    this.isDue = false;
    for (const urgency of URGENCIES) {
      if (this.placed.size >= (urgency === 'now' ? PLACES_FOR_NOW : PLACES)) return;
      const key = this.waiting[urgency].values().find((each) => !this.running.has(each));
      if (key !== undefined) return void this.start(key, urgency);
    }
  }

  private async start(key: string, urgency: Urgency): Promise<void> {
    this.waiting[urgency].delete(key);
    this.running.add(key);
    this.placed.add(key);
    const standAside = (): void => {
      this.placed.delete(key);
      this.goOn();
    };
    const timer = setTimeout(standAside, SLOW_MS);
    this.goOn();
    await this.pass(key, urgency, standAside);
    clearTimeout(timer);
    this.running.delete(key);
    standAside();
  }
}
