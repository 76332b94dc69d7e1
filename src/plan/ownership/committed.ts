// Bridges that a team commits. They must come out the same on every machine, so the planner sees only what git shares.

import { KINDS } from '../../kinds/index.ts';
import { LoadChecker } from '../../kinds/instructions/load-checker.ts';
import { findSources } from '../../kinds/instructions/sources.ts';
import type { Bridge, Planning } from '../../kinds/kind.ts';
import { mayCopy } from '../../scopes/audience.ts';
import { repository } from '../../scopes/repository.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { View } from '../../snapshot/view.ts';
import { ABSENT, type Entry, type Files } from '../../snapshot/world.ts';
import { CORE_TOOLS } from '../../tools/index.ts';
import type { Agent } from '../../tools/tool.ts';
import { shareWithoutLoss } from '../no-loss.ts';
import { objectionsIn } from '../toolchains/harm.ts';
import { committedSlots } from './slots.ts';

/** `local` is the repository without our bridges, and with this pass's edits made. */
export function committedBridges(snapshot: Snapshot, local: View): Bridge[] {
  if (snapshot.team.length === 0) return [];
  const files: Files = {
    list: (folder) => local.list(folder),
    entry(path): Entry {
      const entry = local.entry(path);
      return (entry.kind === 'file' || entry.kind === 'link') && !mayCopy(snapshot, path) ? ABSENT : entry;
    },
  };
  const view = new View({ files, root: snapshot.world.root, git: true });
  // A colleague may use any tool, so the others get no bridge but must not be made to repeat one.
  const bystanders = CORE_TOOLS.filter(({ id }) => !snapshot.team.some(({ tool }) => tool.id === id)).map(
    (tool): Agent => ({ tool, versions: [], pin: 'native' }),
  );
  const objectionsTo = objectionsIn(snapshot, view);
  const planning: Planning = {
    snapshot,
    scope: repository,
    view,
    checker: new LoadChecker(view, [...snapshot.team, ...bystanders], snapshot),
    sources: findSources(snapshot, view).sources,
    isFree: committedSlots(snapshot, view),
    harmOf: (bridge) => objectionsTo(bridge)[0],
    // A link does not survive a checkout on Windows.
    symlinks: false,
    bridges: new Map(),
  };
  shareWithoutLoss(
    planning,
    KINDS.filter(({ isCommittable }) => isCommittable),
  );
  return [...planning.bridges.values()].map((bridge) => ({ ...bridge, committed: true }));
}
