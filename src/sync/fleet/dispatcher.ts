// Where a pass runs. It reads the disk and plans synchronously, so one that could hold up the rest goes to a side
// process: each on a disk that can hang, and in the daemon, the whole plan of a very large project. A command with many
// projects to plan also gives some to a side process on each spare core.

import { availableParallelism } from 'node:os';
import { remember } from '../../basics/collections.ts';
import { hasSlowDisks, slowDiskOf, slowDisksBelow } from '../../files/mounts.ts';
import { linkedFoldersOf } from '../../git/layout.ts';
import type { Session } from '../../settings/session.ts';
import type { Places } from '../../state/places.ts';
import { silentDiskReport } from '../pass/failures.ts';
import { passAt } from '../pass/pass.ts';
import { projectAt } from '../project.ts';
import type { Report } from '../report.ts';
import { type Order, type Patience, SideProcess } from './side-process.ts';

const WITH_A_DISK: Patience = { idle: 10_000, silent: 10_000 };
/** Its memory goes back to the system with it. */
const WITH_A_PLAN: Patience = { idle: 500, silent: Number.POSITIVE_INFINITY };

/** A process takes about as long to get going as this many passes do. */
const PASSES_PER_PROCESS = 24;
const MAX_SPARE_PROCESSES = 3;
const PASSES_IN_HAND = 6;

export interface Errand extends Omit<Order, 'id' | 'session'> {
  isLarge?: boolean;
  /** How many projects of a command still wait for their pass. */
  backlog?: number;
}

/** Without the disk of our own state nothing works anyway, so that one is not set apart. */
export function diskApart({ state }: Places, path: string): string | undefined {
  const disk = slowDiskOf(path);
  return disk === slowDiskOf(state) ? undefined : disk;
}

/** The slow disk that a pass over `root` would read. A workspace does not enter one, but lists it as nested. */
function diskOfProject(places: Places, root: string): string | undefined {
  if (!hasSlowDisks()) return undefined;
  const first = (paths: readonly string[]): string | undefined =>
    paths
      .values()
      .map((path) => diskApart(places, path))
      .find(Boolean);
  const own = diskApart(places, root);
  if (own) return own;
  const inner = first(slowDisksBelow(root));
  if (inner && projectAt(places, root).kind !== 'workspace') return inner;
  return first(linkedFoldersOf(root, (path) => !diskApart(places, path)));
}

export class Dispatcher implements Disposable {
  /** By the mount point of their disk, or by a number for those that only plan. */
  private readonly processes = new Map<string | number, SideProcess>();
  private wholePasses = 0;
  private readonly spareCores = Math.min(MAX_SPARE_PROCESSES, availableParallelism() - 1);

  /** The report on whatever is at the root. `standAside` is called when the pass goes to another process. */
  async pass(session: Session, { isLarge, backlog = 0, ...errand }: Errand, standAside?: () => void): Promise<Report> {
    const { places, settings, machine } = session;
    const { root, options } = errand;
    const disk = diskOfProject(places, root);
    const aside = (key: string | number, given: Order['options'] = options): Promise<Report | undefined> => {
      standAside?.();
      const side = remember(this.processes, key, () => new SideProcess(disk ? WITH_A_DISK : WITH_A_PLAN));
      return side.pass({ ...errand, options: { ...given, absent: undefined }, session: { places, settings, machine } });
    };
    if (disk) return (await aside(disk)) ?? silentDiskReport(root, disk);
    return passAt(session, root, options, async () => {
      const key = isLarge ? 0 : this.spareCore(backlog);
      return key === undefined ? undefined : aside(key, { ...options, focus: undefined });
    });
  }

  /** One that has room for another pass. A few projects that the cache does not answer for are no reason to start one. */
  private spareCore(backlog: number): number | undefined {
    if (++this.wholePasses <= PASSES_IN_HAND) return undefined;
    const worthwhile = Math.max(
      Math.floor(backlog / PASSES_PER_PROCESS) - 1,
      backlog > PASSES_IN_HAND ? this.processes.size : 0,
    );
    const length = Math.min(worthwhile, this.spareCores);
    return Array.from({ length })
      .keys()
      .find((key) => (this.processes.get(key)?.load ?? 0) < PASSES_IN_HAND);
  }

  async finishWriting(): Promise<void> {
    await Promise.all(this.processes.values().map((each) => each.finishWriting()));
  }

  [Symbol.dispose](): void {
    for (const each of this.processes.values()) each.end();
  }
}
