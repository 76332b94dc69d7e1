// Keeps our block of info/exclude in step with the bridges.
import { sameEntry } from '../model/world.ts';
import { renderExclude } from '../repo/exclude-block.ts';
import { unique } from '../text/collections.ts';
import { parentOf } from '../text/paths.ts';
import type { Checkout } from './observe.ts';
import { removeEmptyFolders, write } from './writer.ts';

/** The lines for this worktree's `hidden` paths, and those that the other worktrees need and may keep. */
export function linesFor(
  { exclude, own, siblings }: Checkout,
  hidden: readonly string[],
): { lines: string[]; disturbed: string[] } {
  const lines = new Set(hidden);
  const disturbed: string[] = [];
  for (const name of exclude.paths.filter((each) => !lines.has(each))) {
    const users = siblings.filter((sibling) => sibling.holderOf(name) === 'us');
    if (users.length === 0) continue;
    if ([own, ...siblings].some((worktree) => worktree.holderOf(name) === 'person'))
      disturbed.push(...users.map(({ root }) => root));
    else lines.add(name);
  }
  return { lines: [...lines], disturbed: unique(disturbed) };
}

export function listsExactly({ exclude }: Checkout, lines: readonly string[]): boolean {
  const listed = new Set(exclude.paths);
  return listed.size === new Set(lines).size && lines.every((line) => listed.has(line));
}

export function setLines(checkout: Checkout, lines: readonly string[]): void {
  if (listsExactly(checkout, lines)) return;
  const { layout, excludePath, excludeEntry: before } = checkout;
  const exclude = { ...checkout.exclude, paths: unique(lines) };
  const after = renderExclude(exclude);
  if (!sameEntry(before, after)) write({ top: layout.commonDir }, { path: excludePath, before, after });
  if (after.kind === 'absent' && exclude.made === 'folder') removeEmptyFolders([parentOf(excludePath)]);
  checkout.exclude = exclude;
  checkout.excludeEntry = after;
}
