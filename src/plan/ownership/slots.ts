// Where a bridge may go.

import { unique } from '../../basics/collections.ts';
import { chain, child, nameOf, parentOf } from '../../basics/paths.ts';
import { behaviourOf } from '../../model/behaviour.ts';
import { audienceOf } from '../../scopes/audience.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { View } from '../../snapshot/view.ts';
import { editionsOf, isRuleRead } from '../../tools/tool.ts';

/** Whether a bridge may be planned at a path. */
export type SlotTest = (path: string) => boolean;

/** Nothing is there, and the way to it holds only real folders: we never write through a link. */
function isVacant(view: View, path: string): boolean {
  const folders = chain(view.fence, parentOf(path));
  const isPassable = (folder: string): boolean => ['folder', 'absent'].includes(view.entry(folder).kind);
  return folders.every(isPassable) && view.entry(path).kind === 'absent';
}

/** Above repositories, a file with one of these names would turn off a tool's own loading in each of them. */
function switchesAbove({ agents, repositories = [] }: Snapshot, view: View): ReadonlySet<string> {
  if (repositories.length === 0) return new Set();
  const { root } = view.world;
  const names = agents
    .filter(({ pin }) => !pin)
    .flatMap((agent) => editionsOf(agent).flatMap((version) => behaviourOf(view, agent.tool, version, root).reads))
    .flatMap((read) => (isRuleRead(read) ? [] : (read.unless ?? [])));
  const above = unique(repositories.flatMap((repository) => chain(root, parentOf(repository))));
  return new Set(above.flatMap((folder) => names.map((name) => child(folder, name))));
}

export function hiddenSlots(snapshot: Snapshot, view: View): SlotTest {
  const { git, folders } = snapshot;
  const switches = switchesAbove(snapshot, view);
  // The next person or `/init` to write one must find the name free, and git must see what they write.
  const isAgentsMd = (path: string): boolean => nameOf(path) === 'AGENTS.md' && folders.includes(parentOf(path));
  return (path) =>
    !isAgentsMd(path) &&
    !switches.has(path) &&
    isVacant(view, path) &&
    !git.tracked(path) &&
    !git.unhideable(path) &&
    !git.stashed(path);
}

export function committedSlots(snapshot: Snapshot, view: View): SlotTest {
  return (path) =>
    isVacant(view, path) && audienceOf(snapshot, path) === 'team' && snapshot.git.tracked(path) !== 'link';
}
