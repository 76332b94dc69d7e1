// Keeps our block of info/exclude in step with the bridges.

import { unique } from '../../basics/collections.ts';
import { inside, nameOf, parentOf } from '../../basics/paths.ts';
import { removeEmptyFolders, write } from '../../files/writer.ts';
import { type ExcludeFile, handedOver, renderExclude } from '../../git/exclude-block.ts';
import type { Plan } from '../../plan/plan.ts';
import { PRIVATE_NAMES } from '../../scopes/private-names.ts';
import { sameEntry } from '../../snapshot/world.ts';
import type { Checkout } from '../observe/checkout.ts';
import type { Observation } from '../observe/observe.ts';

/** The lines for this worktree's `hidden` paths, and those that the other worktrees need and may keep. */
function linesFor(
  { exclude, own, siblings }: Checkout,
  hidden: readonly string[],
  plan: Plan,
): { lines: string[]; disturbed: string[] } {
  const lines = new Set(hidden);
  const disturbed: string[] = [];
  for (const name of exclude.paths.filter((each) => !lines.has(each))) {
    const users = siblings.filter((sibling) => sibling.holderOf(name) === 'us');
    if (users.length === 0) continue;
    const isInConflict = plan.problems.some(({ code, path }) => code === 'conflict' && path === name);
    if (isInConflict || [own, ...siblings].some((worktree) => worktree.holderOf(name) === 'person'))
      disturbed.push(...users.map(({ root }) => root));
    else lines.add(name);
  }
  return { lines: [...lines], disturbed: unique(disturbed) };
}

/**
 * A private name stays listed when its file goes, so that the next one is hidden from the first. It outlasts even `clean`
 * while some worktree has such a file, which `git add` would otherwise take.
 */
function privateNames({ snapshot: { git } }: Observation, checkout: Checkout, plan: Plan | undefined): string[] {
  const { exclude, own, siblings } = checkout;
  if (!plan) return exclude.names;
  if (!plan.isWithdrawal)
    return unique([...exclude.names, ...plan.privateFiles.filter((path) => !git.ignored(path)).map(nameOf)]);
  return exclude.names.filter((name) => [own, ...siblings].some((worktree) => worktree.hasUntracked(name)));
}

/** The block with these lines. This installation needs them all, but for those that are there only for another. */
function blockWith(
  observation: Observation,
  checkout: Checkout,
  lines: readonly string[],
  plan: Plan | undefined,
): ExcludeFile {
  const { exclude, installation, own } = checkout;
  const planned = new Map(plan?.bridges.map(({ path, isForOthers }) => [inside(own.root, path), !isForOthers]));
  const had = new Set(exclude.needs[installation]);
  const needed = lines.filter((name) => planned.get(name) ?? had.has(name));
  return {
    ...exclude,
    paths: unique(lines),
    names: privateNames(observation, checkout, plan),
    needs: { ...exclude.needs, [installation]: needed },
  };
}

function isWritten(checkout: Checkout, block: ExcludeFile): boolean {
  return sameEntry(renderExclude(checkout.exclude), renderExclude(block));
}

function writeBlock(checkout: Checkout, block: ExcludeFile): void {
  if (isWritten(checkout, block)) return;
  const { layout, excludePath, excludeEntry: before } = checkout;
  const after = renderExclude(block);
  write({ top: layout.commonDir, staging: layout.commonDir }, { path: excludePath, before, after });
  if (after.kind === 'absent' && block.made === 'folder') removeEmptyFolders([parentOf(excludePath)]);
  checkout.exclude = block;
  checkout.excludeEntry = after;
}

function namesIn({ own }: Checkout, paths: readonly string[]): string[] {
  return paths.map((path) => inside(own.root, path));
}

/** The paths that the plan needs hidden. One that cannot be read may still be a bridge. */
export function hiddenIn({ snapshot: { claimed, world } }: Observation, { bridges, kept }: Plan): string[] {
  const unseen = claimed.filter((path) => world.files.entry(path).kind === 'unreadable');
  return [...bridges.filter(({ committed }) => !committed).map(({ path }) => path), ...kept, ...unseen];
}

export function isHidingCurrent(observation: Observation, plan: Plan): boolean {
  const { checkout } = observation;
  if (!checkout) return true;
  const { lines } = linesFor(checkout, namesIn(checkout, hiddenIn(observation, plan)), plan);
  return isWritten(checkout, blockWith(observation, checkout, lines, plan));
}

export function hideAlso(observation: Observation, paths: readonly string[], plan?: Plan): void {
  const { checkout } = observation;
  if (checkout)
    writeBlock(
      checkout,
      blockWith(observation, checkout, [...checkout.exclude.paths, ...namesIn(checkout, paths)], plan),
    );
}

/** For files that are about to be restored, even where agentsync stays out. */
export function hidePrivate({ checkout }: Observation, paths: readonly string[]): void {
  const names = paths.map(nameOf).filter((name) => PRIVATE_NAMES.includes(name));
  if (checkout) writeBlock(checkout, { ...checkout.exclude, names: unique([...checkout.exclude.names, ...names]) });
}

/** Returns the other worktrees whose bridges this uncovers. */
export function hideOnly(observation: Observation, paths: readonly string[], plan: Plan): string[] {
  const { checkout } = observation;
  if (!checkout) return [];
  const { lines, disturbed } = linesFor(checkout, namesIn(checkout, paths), plan);
  writeBlock(checkout, blockWith(observation, checkout, lines, plan));
  return disturbed;
}

/** For `uninstall`: what has to stay hidden is left to the user's own lines. */
export function handOver({ checkout }: Observation, patterns: readonly string[]): void {
  if (checkout) writeBlock(checkout, handedOver(checkout.exclude, patterns));
}
