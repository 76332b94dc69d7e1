// How far each tool is from receiving a source exactly once. The planner lowers these; `status` reports what is left.
import { carries, originOf } from '../model/likeness.ts';
import { type Load, type Loaded, load, type Skipped } from '../model/load.ts';
import { readsAt, startsAnywhere, type Visit } from '../model/route.ts';
import type { Doc, View } from '../model/view.ts';
import { remember } from '../text/collections.ts';
import { child, isWithin } from '../text/paths.ts';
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

function reaches({ route, behaviour }: Load, folder: string): boolean {
  const stop = route.findLast((each) => each.folder === folder);
  return stop !== undefined && behaviour.reads.some((read) => readsAt(read, stop));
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

/** Asks the model, and remembers its answers until the view changes. */
export class Judge {
  readonly view: View;
  readonly agents: readonly Agent[];
  private readonly folders: readonly string[];
  private readonly visits = new Map<string, Visit[]>();
  private loads = new Map<string, Load>();
  private revision = -1;

  constructor(view: View, agents: readonly Agent[], folders: readonly string[]) {
    this.view = view;
    this.agents = agents;
    this.folders = folders;
  }

  loadsOn(agent: Agent, visit: Visit): Load[] {
    if (this.revision !== this.view.revision) this.loads = new Map();
    this.revision = this.view.revision;
    return editionsOf(agent).map((version) =>
      remember(this.loads, `${agent.tool.id} ${version} ${visit.start}\0${visit.touched}`, () =>
        load(this.view, agent.tool, version, visit),
      ),
    );
  }

  faultsOf(source: Source, agents: readonly Agent[] = this.agents): Fault[] {
    const { root } = this.view.world;
    return agents.flatMap((agent) => {
      const anywhere = startsAnywhere(agent.tool.reads);
      return this.visitsTo(source.folder)
        .filter((visit) => anywhere || visit.start === root)
        .flatMap((visit) =>
          this.loadsOn(agent, visit).flatMap((result) =>
            reaches(result, source.folder) ? faultsIn(result, agent, visit, source) : [],
          ),
        );
    });
  }

  /** Every way of starting that could give another answer for this folder's source. */
  private visitsTo(folder: string): Visit[] {
    return remember(this.visits, folder, () => {
      const { root } = this.view.world;
      const below = this.folders.filter((other) => other !== folder && isWithin(folder, other));
      const starts = [folder, child(folder, ANY_SUBFOLDER), ...below].map((start) => ({ start }));
      return folder === root ? starts : [...starts, { start: root, touched: folder }];
    });
  }
}
