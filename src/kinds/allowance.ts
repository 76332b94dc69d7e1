// How much sharing may add to what a tool loads at every start. Sources do not count: a tool must have them.

import { innerMap, remember, unique } from '../basics/collections.ts';
import { child, isWithin } from '../basics/paths.ts';
import { isUnconditional } from '../formats/rules/header.ts';
import { isOurLink } from '../snapshot/marks.ts';
import type { Agent } from '../tools/tool.ts';
import { MANIFEST } from './folder-copy.ts';
import type { Planning } from './kind.ts';
import { listingSize, personalSkillsOf, type Skill, skillsOf } from './skills/find.ts';
import { DEFAULT_ADDED_KIB } from './switches.ts';

interface Cost {
  agent: Agent;
  folder: string;
  bytes?: number;
}

const sum = (amounts: readonly number[]): number => amounts.reduce((total, amount) => total + amount, 0);

export class Allowance {
  readonly kibibytes: number;
  private readonly planning: Planning;
  /** By tool, then start folder. */
  private readonly added = new Map<Agent, Map<string, number>>();

  constructor(planning: Planning) {
    this.planning = planning;
    // What a team commits is planned with no user, and must come out the same on every machine.
    this.kibibytes = planning.view.world.user ? planning.snapshot.preferences.maxAddedKiB : DEFAULT_ADDED_KIB;
  }

  /** Takes `bytes` from each tool's allowance in `folder`, if all have room. The bridge is placed afterwards. */
  spend(agents: readonly Agent[], folder: string, bytes: number): boolean {
    if (bytes === 0) return true;
    if (agents.some((agent) => this.mostAdded(agent, folder) + bytes > this.kibibytes * 1024)) return false;
    for (const added of agents.map((agent) => innerMap(this.added, agent)))
      for (const [start, before] of added) if (isWithin(folder, start)) added.set(start, before + bytes);
    return true;
  }

  /** A round setting that leaves room for all of these. */
  enoughFor(held: readonly Cost[]): number {
    const needs = Map.groupBy(held, ({ agent }) => agent)
      .entries()
      .map(
        ([agent, costs]) =>
          this.mostAdded(agent, this.planning.view.world.root) + sum(costs.map(({ bytes = 0 }) => bytes)),
      );
    return (Math.floor(Math.max(...needs) / 1024 / DEFAULT_ADDED_KIB) + 1) * DEFAULT_ADDED_KIB;
  }

  /** What is added in a folder is also added in every package below it. */
  private mostAdded(agent: Agent, folder: string): number {
    const below = this.sharedBridges().flatMap((bridge) => (isWithin(folder, bridge.folder) ? bridge.folder : []));
    const added = innerMap(this.added, agent);
    return Math.max(
      ...unique([folder, ...below]).map((start) => remember(added, start, () => this.addedAt(agent, start))),
    );
  }

  private sharedBridges(): { path: string; folder: string }[] {
    const { bridges, sources } = this.planning;
    const ofSources = new Set(sources.map(({ doc }) => doc.path));
    return [...bridges.values()].filter(({ source }) => !ofSources.has(source));
  }

  private addedAt(agent: Agent, start: string): number {
    const { snapshot, view, checker } = this.planning;
    const shared = new Set(this.sharedBridges().map(({ path }) => path));
    const loaded = snapshot.scope === 'personal' ? [] : (checker.loadsOn(agent, { start }).at(-1)?.files ?? []);
    const rules = loaded.filter(({ doc, condition }) => shared.has(doc.path) && isUnconditional(condition));
    const isOurs = ({ path }: Skill): boolean =>
      isOurLink(view.entry(path)) || view.entry(child(path, MANIFEST)).kind === 'file';
    const skills = snapshot.preferences.kindsOff.includes('skills')
      ? []
      : [
          ...personalSkillsOf(view, agent.tool),
          ...(snapshot.scope === 'personal' ? [] : skillsOf(view, agent.tool, start)),
        ];
    return sum(rules.map(({ doc }) => Buffer.byteLength(doc.file.text))) + sum(skills.filter(isOurs).map(listingSize));
  }
}
