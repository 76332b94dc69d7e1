import { innerMap, remember, unique } from '../../basics/collections.ts';
import { chain, parentOf } from '../../basics/paths.ts';
import { type Load, load, reaches } from '../../model/load.ts';
import { startsAnywhere, type Visit } from '../../model/route.ts';
import { scopeOf } from '../../scopes/index.ts';
import type { Scope } from '../../scopes/scope.ts';
import { type Answer, answerBy } from '../../snapshot/answers.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { View } from '../../snapshot/view.ts';
import { type Agent, editionsOf } from '../../tools/tool.ts';
import { type Fault, faultsIn } from './faults.ts';
import type { Source } from './sources.ts';

interface Checked {
  loads: Load[];
  faults: Map<Source, Fault[]>;
}

/** Asks the model, and asks again only when something it looked at has changed. */
export class LoadChecker {
  readonly view: View;
  readonly agents: readonly Agent[];
  private readonly scope: Scope;
  private readonly folders: readonly string[];
  private readonly repositories: ReadonlySet<string | undefined>;
  /** For each folder, those below it that have something to do with instructions. */
  private readonly below = new Map<string, string[]>();
  private readonly visitsByFolder = new Map<string, Visit[]>();
  private readonly visits = new Map<string, Visit>();
  private readonly checked = new Map<Agent, Map<Visit, Answer<Checked>>>();

  constructor(view: View, agents: readonly Agent[], snapshot: Pick<Snapshot, 'scope' | 'folders' | 'repositories'>) {
    const { root } = view.world;
    this.view = view;
    this.agents = agents;
    this.scope = scopeOf(snapshot);
    this.folders = snapshot.folders;
    this.repositories = new Set(snapshot.repositories);
    for (const folder of [...snapshot.folders, ...(snapshot.repositories ?? [])].filter((each) => each !== root)) {
      for (const above of chain(root, parentOf(folder))) remember(this.below, above, () => []).push(folder);
    }
  }

  loadsOn(agent: Agent, visit: Visit): Load[] {
    return this.check(agent, this.sole(visit)).loads;
  }

  /** Stops looking once it has found `enough`. */
  faultsOf(source: Source, agents: readonly Agent[] = this.agents, enough: number = Number.POSITIVE_INFINITY): Fault[] {
    const faults: Fault[] = [];
    for (const agent of agents) {
      for (const visit of this.visitsBy(agent, source.folder)) {
        const checked = this.check(agent, visit);
        const inLoads = (): Fault[] =>
          checked.loads.flatMap((result) =>
            !visit.start || reaches(result, source.folder) ? faultsIn(result, agent, visit, source) : [],
          );
        if (faults.push(...remember(checked.faults, source, inLoads)) >= enough) return faults;
      }
    }
    return faults;
  }

  /** Every way of starting the tool that could give another answer for `folder`. */
  visitsBy({ tool }: Agent, folder: string): Visit[] {
    const looksAbove = this.repositories.size === 0 || tool.reads.some(({ at }) => at.includes('above'));
    const all = this.visitsTo(folder);
    const visits = looksAbove ? all : all.filter(({ start }) => !this.repositories.has(start));
    return startsAnywhere(tool.reads) ? visits : visits.filter(({ start }) => !start || start === this.view.world.root);
  }

  everyVisitBy(agent: Agent): Visit[] {
    return unique(this.folders.flatMap((folder) => this.visitsBy(agent, folder)));
  }

  private check(agent: Agent, visit: Visit): Checked {
    const { view } = this;
    const work = (): Checked => ({
      loads: editionsOf(agent).map((version) => load(view, agent.tool, version, visit)),
      faults: new Map(),
    });
    return view.answers.ask(remember(innerMap(this.checked, agent), visit, () => answerBy(work)));
  }

  /** The one object that stands for all equal visits. */
  private sole(visit: Visit): Visit {
    return remember(this.visits, `${visit.start}\0${visit.touched}`, () => visit);
  }

  private visitsTo(folder: string): Visit[] {
    return remember(this.visitsByFolder, folder, () =>
      this.scope.visitsTo(this.view, folder, this.below.get(folder) ?? []).map((visit) => this.sole(visit)),
    );
  }
}
