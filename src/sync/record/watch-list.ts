// What the daemon has to watch in one project.

import { unique } from '../../basics/collections.ts';
import { chain, child, isWithin, parentOf, shallowest } from '../../basics/paths.ts';
import { ownFoldersIn } from '../../files/folders.ts';
import { ANY_FOLDER, NOT_THERE } from '../../files/stamps.ts';
import type { Plan } from '../../plan/plan.ts';
import { PERSONAL_SOURCE } from '../../scopes/personal.ts';
import type { Observation } from '../observe/observe.ts';
import type { Report } from '../report.ts';

const MAX_WORKSPACE_WATCHES = 500;

/** In a workspace a new project can appear anywhere, and most likely near the top. */
function likelyFolders({ project, index }: Observation): string[] {
  if (!index || project.kind !== 'workspace') return index?.marked ?? [];
  return shallowest(ownFoldersIn(index), MAX_WORKSPACE_WATCHES);
}

export function watchListOf(observation: Observation, plan: Plan | undefined): Report['watch'] {
  const { project, checkout, stamps } = observation;
  const { root, kind } = project;
  const isContent = (path: string): boolean =>
    kind === 'personal'
      ? !path.includes('/agentsync/repositories/')
      : isWithin(root, parentOf(path)) && !path.includes('/.git/', root.length);
  const read = [...stamps].filter(([path, stamp]) => stamp !== NOT_THERE && stamp !== ANY_FOLDER && isContent(path));
  const files = unique([...read.map(([path]) => path), ...(plan?.bridges.map(({ path }) => path) ?? [])]);
  // The home folder is too busy to watch, and the personal source may not exist yet.
  if (kind === 'personal') return { files: unique([child(root, PERSONAL_SOURCE), ...files]), folders: [] };
  const holders = unique([...likelyFolders(observation).map((folder) => root + folder), ...files.map(parentOf)]);
  const folders = unique([root, ...holders.flatMap((folder) => chain(root, folder))]);
  // Only the first worktree makes a mark in git's own folder.
  const worktrees = checkout?.layout.siblings.length ? [child(checkout.layout.commonDir, 'worktrees')] : [];
  return { files, folders: [...folders, ...worktrees], gitDir: checkout?.layout.gitDir };
}
