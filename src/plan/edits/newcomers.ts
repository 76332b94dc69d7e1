// A file under the name of one that was deleted is no edit of it, however alike they are. It may add to the old one's
// twins. It may take nothing from one until the two have been the same again.

import { unique } from '../../basics/collections.ts';
import { child } from '../../basics/paths.ts';
import type { Source } from '../../kinds/instructions/sources.ts';
import { scopeOf } from '../../scopes/index.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';

export type Newcomers = Record<string, readonly string[]>;

/** The instruction files of the source's folder that have gone, though git or our record knows of them. */
export function deletedBeside(snapshot: Snapshot, view: View, { folder }: Source): string[] {
  const { twins, git, world } = snapshot;
  const paths = scopeOf(snapshot)
    .sourceNames(view, folder)
    .map((name) => child(folder, name));
  const isKnown = (path: string): boolean =>
    path in twins || git.tracked(path) !== undefined || paths.some((other) => twins[other]?.source === path);
  return paths.filter((path) => isKnown(path) && world.files.entry(path).kind === 'absent');
}

export function noteSame(newcomers: Newcomers, { real: one }: Doc, { real: other }: Doc): void {
  if (newcomers[one]) newcomers[one] = unique([...newcomers[one], other]);
  if (newcomers[other]) newcomers[other] = unique([...newcomers[other], one]);
}

/** Whether `text` has every line of `base`, in their order. */
function onlyAdds(base: string, text: string): boolean {
  const lines = text.split('\n');
  let next = 0;
  return base.split('\n').every((line) => {
    next = lines.indexOf(line, next) + 1;
    return next > 0;
  });
}

/** Whether `doc` is new to `other`, and its `text` lacks some of what they last shared. */
export function wouldTake({ newcomers }: Snapshot, doc: Doc, text: string, other: Doc, base: string): boolean {
  return newcomers[doc.real]?.includes(other.real) === false && !onlyAdds(base, text);
}
