// The folders a tool visits, in the order it visits them.
import { chain, isWithin, parentOf } from '../text/paths.ts';
import type { Place, Read } from '../tools/schema.ts';
import type { World } from './world.ts';

/** One way of using a tool: started in `start`, and then perhaps reading a file in the folder `touched`. */
export interface Visit {
  /** Left out to see the user-level files alone. */
  start?: string;
  touched?: string;
}

export interface Stop {
  folder: string;
  places: Place[];
  /** Links are not followed out of this folder. */
  fence: string;
}

export function readsAt(read: Read, { places }: Stop): boolean {
  return places.some((place) => read.at.includes(place));
}

/** An editor opens a project at its root; a command can start anywhere in it. */
export function startsAnywhere(reads: readonly Read[]): boolean {
  return reads.some((read) => read.at.includes('start'));
}

export function routeOf({ root, git, user }: World, reads: readonly Read[], visit: Visit): Stop[] {
  const stops: Stop[] = user ? [{ folder: user.home, places: ['user'], fence: '/' }] : [];
  if (visit.start === undefined) return stops;
  const start = startsAnywhere(reads) ? visit.start : root;
  // Without git, a command has no way to find the project's root.
  const top = git ? root : start;

  for (const folder of chain(user ? '/' : root, start)) {
    const fence = isWithin(root, folder) ? root : user && isWithin(folder, user.home) ? '/' : folder;
    const places: Place[] = [];
    if (!isWithin(top, folder)) places.push('above');
    if (folder !== top && folder === parentOf(top)) places.push('parent');
    if (folder === top) places.push('root');
    if (folder === start) places.push('start');
    stops.push({ folder, places: places.length > 0 ? places : ['between'], fence });
  }
  if (visit.touched && isWithin(start, visit.touched)) {
    for (const folder of chain(start, visit.touched).slice(1)) stops.push({ folder, places: ['below'], fence: root });
  }
  return stops;
}
