// How far each tool is from receiving a source exactly once. The planner lowers these; `status` reports what is left.
import { carries, originOf } from '../model/likeness.ts';
import { type Load, type Loaded, load, reaches, type Skipped } from '../model/load.ts';
import { type Answer, answerBy } from '../model/recall.ts';
import { startsAnywhere, type Visit } from '../model/route.ts';
import type { Doc, View } from '../model/view.ts';
import { innerMap, remember } from '../text/collections.ts';
import { chain, child, parentOf } from '../text/paths.ts';
import { type Agent, editionsOf } from '../tools/tool.ts';
import type { Source } from './sources.ts';

/** Worst first. A `displaced` source is hidden by its own copy, which goes stale when the daemon stops. */
const KINDS = [
  'missing',
  'repeated',
  'displaced',
  'truncated',
  'import-missing',
  'import-repeated',
  'mangled',
] as const;

export interface Fault {
  kind: (typeof KINDS)[number];
  agent: Agent;
  visit: Visit;
  load: Load;
  /** The source, or the file it imports. */
  subject: Doc;
  /** The loaded files that deliver the subject. */
  via: Loaded[];
  /** Why the tool passed the subject over, when it saw it. */
  skipped?: Skipped;
}

/** Stands for any subfolder that has no instructions of its own. */
export const ANY_SUBFOLDER = '…';

/** Negative when `a` is the lesser evil. */
export function compareFaults(a: readonly Fault[], b: readonly Fault[]): number {
  const tally = (faults: readonly Fault[], kind: string): number =>
    faults.filter((fault) => fault.kind === kind).length;
  return KINDS.map((kind) => tally(a, kind) - tally(b, kind)).find((gap) => gap !== 0) ?? 0;
}

export function faultsIn(result: Load, agent: Agent, visit: Visit, { folder, doc, imports }: Source): Fault[] {
  const faults: Fault[] = [];
  for (const subject of [doc, ...imports]) {
    const via = result.files.filter((loaded) => carries(loaded, subject, folder));
    const passed = result.skipped.filter((skipped) => carries(skipped, subject, folder));
    const add = (kind: Fault['kind']): number =>
      faults.push({ kind, agent, visit, load: result, subject, via, skipped: passed[0] });
    const isSource = subject === doc;

    if (via.length === 0 && !passed.some(({ why }) => why === 'duplicate')) {
      add(isSource ? 'missing' : 'import-missing');
      if (isSource) break;
    }
    // A whole source that is repeated repeats its imports too; that is one fault.
    if (via.length > 1 && !faults.some(({ kind }) => kind === 'repeated'))
      add(isSource ? 'repeated' : 'import-repeated');
    if (via.length > 0 && via.every(({ cutAt }) => cutAt !== undefined)) add('truncated');
    if (isSource && passed.some(({ why, by }) => why === 'shadowed' && by && originOf(by) === doc.path))
      add('displaced');
    if (result.mangled.some((stray) => via.some((loaded) => loaded.doc === stray.doc))) add('mangled');
  }
  return faults;
}

interface Judged {
  loads: Load[];
  faults: Map<Source, Fault[]>;
}

/** Asks the model, and asks again only when something it looked at has changed. */
export class Judge {
  readonly view: View;
  readonly agents: readonly Agent[];
  /** For each folder, those below it that have something to do with instructions. */
  private readonly below = new Map<string, string[]>();
  private readonly visitsByFolder = new Map<string, Visit[]>();
  private readonly visits = new Map<string, Visit>();
  private readonly judged = new Map<Agent, Map<Visit, Answer<Judged>>>();

  constructor(view: View, agents: readonly Agent[], folders: readonly string[]) {
    const { root } = view.world;
    this.view = view;
    this.agents = agents;
    for (const folder of folders.filter((each) => each !== root)) {
      for (const above of chain(root, parentOf(folder))) remember(this.below, above, () => []).push(folder);
    }
  }

  loadsOn(agent: Agent, visit: Visit): Load[] {
    return this.judge(agent, this.sole(visit)).loads;
  }

  /** Stops looking once it has found `enough`. */
  faultsOf(source: Source, agents: readonly Agent[] = this.agents, enough: number = Number.POSITIVE_INFINITY): Fault[] {
    const faults: Fault[] = [];
    const visits = this.visitsTo(source.folder);
    for (const agent of agents) {
      const anywhere = startsAnywhere(agent.tool.reads);
      for (const visit of visits) {
        if (!anywhere && visit.start !== this.view.world.root) continue;
        const judged = this.judge(agent, visit);
        const inLoads = (): Fault[] =>
          judged.loads.flatMap((result) =>
            reaches(result, source.folder) ? faultsIn(result, agent, visit, source) : [],
          );
        if (faults.push(...remember(judged.faults, source, inLoads)) >= enough) return faults;
      }
    }
    return faults;
  }

  private judge(agent: Agent, visit: Visit): Judged {
    const { view } = this;
    const work = (): Judged => ({
      loads: editionsOf(agent).map((version) => load(view, agent.tool, version, visit)),
      faults: new Map(),
    });
    return view.recall.ask(remember(innerMap(this.judged, agent), visit, () => answerBy(work)));
  }

  /** The one object that stands for all equal visits. */
  private sole(visit: Visit): Visit {
    return remember(this.visits, `${visit.start}\0${visit.touched}`, () => visit);
  }

  /** Every way of starting that could give another answer for this folder's source. */
  private visitsTo(folder: string): Visit[] {
    return remember(this.visitsByFolder, folder, () => {
      const { root } = this.view.world;
      const starts = [folder, child(folder, ANY_SUBFOLDER), ...(this.below.get(folder) ?? [])].map((start) => ({
        start,
      }));
      return (folder === root ? starts : [...starts, { start: root, touched: folder }]).map((visit) =>
        this.sole(visit),
      );
    });
  }
}
