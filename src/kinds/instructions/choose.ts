// Picks the bridges for the folders' sources by trying each candidate against the model.

import { groupBy, unique } from '../../basics/collections.ts';
import { child } from '../../basics/paths.ts';
import { carries } from '../../model/likeness.ts';
import { ABSENT } from '../../snapshot/world.ts';
import type { Agent } from '../../tools/tool.ts';
import { listed } from '../../wording/words.ts';
import { type Bridge, type Planning, place } from '../kind.ts';
import { candidatesFor, type Draft, draft, isAllowed } from './candidates.ts';
import { compareFaults, type Fault } from './faults.ts';
import { harmOfDrafts } from './held-back.ts';
import { reasonFor } from './phrases.ts';
import type { Source } from './sources.ts';

/** A nested bridge can switch off what served its parent, so sources are gone over until nothing changes. */
const MAX_ROUNDS = 3;

function isOpen({ isFree, bridges, checker }: Planning, path: string): boolean {
  const planned = bridges.get(path);
  if (!planned) return isFree(path);
  return !planned.committed && !checker.agents.some(({ tool, pin }) => pin && tool.id === planned.tool);
}

function keptBy(drafts: readonly Draft[]): number {
  return drafts.flatMap(({ keeps = [] }) => keeps).length;
}

/** The candidate that leaves the fewest faults; among equals, the first that hides no other file. */
function bestFor(
  planning: Planning,
  agent: Agent,
  source: Source,
  before: readonly Fault[],
): { drafts: Draft[]; faults: Fault[] } | undefined {
  const { checker } = planning;
  let best: { drafts: Draft[]; faults: Fault[] } | undefined;
  for (const candidate of candidatesFor(planning, agent, source.folder)) {
    const names = [candidate.path, ...('loader' in candidate && candidate.loader ? [candidate.loader] : [])];
    if (!isAllowed(planning, agent, source, candidate) || !names.every((path) => isOpen(planning, path))) continue;
    const drafts = draft(planning, agent, source, candidate);
    if (drafts.length === 0) continue;
    if (harmOfDrafts(planning, source, drafts)) continue;
    const changes = drafts.map(({ path, entry }) => [path, entry] as const);
    const faults = checker.view.supposing(changes, () => checker.faultsOf(source));
    if (!best || (compareFaults(faults, best.faults) || keptBy(drafts) - keptBy(best.drafts)) < 0)
      best = { drafts, faults };
    if (keptBy(drafts) === 0 && isAsGoodAsItGets(agent, faults, before)) break;
  }
  return best;
}

/** The tool is served, and no other is the worse for it. */
function isAsGoodAsItGets(agent: Agent, faults: readonly Fault[], before: readonly Fault[]): boolean {
  const byVisit = groupBy(before, ({ visit }) => visit);
  const isOld = (fault: Fault): boolean =>
    byVisit.get(fault.visit)?.some((old) => old.agent === fault.agent && old.kind === fault.kind) === true;
  return faults.every((fault) => fault.agent !== agent && isOld(fault));
}

function placeDrafts(
  planning: Planning,
  agent: Agent,
  source: Source,
  drafts: readonly Draft[],
  fault?: Fault,
): string[] {
  const reason = reasonFor(planning, source.folder, fault);
  for (const each of drafts) {
    const kept = each.keeps?.map((path) => planning.scope.shown(planning.view, path));
    const remark = kept ? `; it also holds ${listed(kept, 3)}, which it hides` : '';
    place(planning, {
      ...each,
      tool: agent.tool.id,
      source: source.doc.path,
      folder: source.folder,
      reason: reason + remark,
    });
  }
  return drafts.map(({ path }) => path);
}

/** A pin applies even where the tool would manage alone, but not where the user has made a bridge of their own. */
function wantsPin({ checker }: Planning, agent: Agent, { folder, doc }: Source): boolean {
  if (!agent.pin || agent.tool.bridges.some(({ path, only }) => only !== 'user' && child(folder, path) === doc.path))
    return false;
  const files = checker.loadsOn(agent, { start: folder }).flatMap((result) => result.files);
  return !files.some((loaded) => carries(loaded, doc, folder) && (loaded.importedBy || loaded.doc.path !== doc.path));
}

/** Returns the paths of the bridges that it placed. */
function improve(planning: Planning, agent: Agent, source: Source, firstRound: boolean): string[] {
  const { checker, bridges } = planning;
  const own = checker.faultsOf(source, [agent]);
  const pinned = firstRound && wantsPin(planning, agent, source);
  // Another file never undoes a repeat, but swapping one of the tool's own bridges can.
  const hasBridge = (): boolean => agent.tool.bridges.some(({ path }) => bridges.has(child(source.folder, path)));
  const mendable = own.find(({ kind }) =>
    kind === 'repeated' ? hasBridge() : kind !== 'truncated' && kind !== 'import-repeated',
  );
  if (!pinned && !mendable) return [];

  const before = checker.faultsOf(source);
  const best = bestFor(planning, agent, source, before);
  if (!best || (!pinned && compareFaults(best.faults, before) >= 0)) return [];
  return placeDrafts(planning, agent, source, best.drafts, pinned ? undefined : mendable);
}

/** Drops a bridge that a later one made needless. */
function prune({ checker, bridges }: Planning, source: Source, own: readonly Bridge[]): void {
  for (const { path, tool } of own) {
    const owner = checker.agents.filter((agent) => agent.tool.id === tool);
    const isNeededBy = (agents: readonly Agent[]): boolean => {
      const withIt = checker.faultsOf(source, agents);
      const enough = withIt.length === 0 ? 1 : undefined;
      const without = checker.view.supposing([[path, ABSENT]], () => checker.faultsOf(source, agents, enough));
      return compareFaults(without, withIt) > 0;
    };
    if (owner[0]?.pin || isNeededBy(owner) || isNeededBy(checker.agents)) continue;
    checker.view.set(path, ABSENT);
    bridges.delete(path);
  }
}

/** A bridge that another tool loads too may have a better place, now that the other tools have theirs. */
function relocate(planning: Planning, source: Source): void {
  const { checker, bridges, view } = planning;
  const repeats = checker.faultsOf(source).filter(({ kind }) => kind === 'repeated');
  for (const path of unique(repeats.flatMap(({ via }) => via.map(({ doc }) => doc.path)))) {
    const bridge = bridges.get(path);
    const owner = checker.agents.find(({ tool }) => tool.id === bridge?.tool);
    if (!bridge || !owner || bridge.source !== source.doc.path || !isOpen(planning, path)) continue;
    const withIt = checker.faultsOf(source);
    view.set(path, ABSENT);
    bridges.delete(path);
    const [cause] = checker.faultsOf(source, [owner]);
    const best = bestFor(planning, owner, source, checker.faultsOf(source));
    if (best && compareFaults(best.faults, withIt) < 0) placeDrafts(planning, owner, source, best.drafts, cause);
    else place(planning, bridge);
  }
}

export function chooseBridges(planning: Planning): void {
  const { checker, bridges, sources } = planning;
  const agents = checker.agents.filter(({ pin }) => pin !== 'native').sort((a, b) => Number(!a.pin) - Number(!b.pin));
  const placedFor = new Map<Source, string[]>();
  for (let round = 0, changed = true; changed && round < MAX_ROUNDS; round++) {
    changed = false;
    for (const source of sources) {
      const placed = agents.flatMap((agent) => improve(planning, agent, source, round === 0));
      if (placed.length === 0) continue;
      changed = true;
      placedFor.set(source, unique([...(placedFor.get(source) ?? []), ...placed]));
      const own = placedFor.get(source)?.flatMap((path) => bridges.get(path) ?? []) ?? [];
      // What was placed last is needed, or it would not have been placed.
      prune(planning, source, own.slice(0, -1));
      relocate(planning, source);
    }
  }
}
