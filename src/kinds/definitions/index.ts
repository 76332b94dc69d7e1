// Makes a kind of a species.

import { isWithin } from '../../basics/paths.ts';
import type { FileEntry } from '../../snapshot/world.ts';
import type { Problem } from '../../wording/problem.ts';
import { heldBackNotes } from '../held-back.ts';
import type { Action, Kind, Planning } from '../kind.ts';
import type { Species } from './definition.ts';
import { keepEntries } from './entries.ts';
import { approvalWanted, brokenFiles, conflictsAmong, renamings, whatCouldBeShared } from './findings.ts';
import { itemsOf } from './items.ts';
import { Library } from './library.ts';
import { actionOf, audienceBar, isApproved, originsIn } from './origins.ts';
import { Sharing } from './sharing.ts';
import { isAlike } from './translate.ts';

function share<T>(species: Species<T>, planning: Planning): Problem[] {
  const { snapshot, view } = planning;
  const library = new Library(species, view, snapshot.scope);
  const found = originsIn(library, snapshot);
  const sharing = new Sharing(planning, library, found.origins);
  if (found.origins.length > 0) sharing.share();
  if (library.broken.size > 0) keepEntries(planning);
  return [
    ...brokenFiles(planning, library),
    ...conflictsAmong(planning, species, found),
    ...approvalWanted(planning, species, [...sharing.unapproved]),
    ...renamings(planning, species, sharing.renamed),
    ...heldBackNotes(planning, species.noun, sharing.held),
  ];
}

function vouchesFor<T>(species: Species<T>, { snapshot, view }: Planning, path: string, file: FileEntry): boolean {
  const library = new Library(species, view, snapshot.scope);
  const place = snapshot.catalogue.flatMap((tool) => library.placesOf(tool)).find((each) => isWithin(each.path, path));
  if (!place) return false;
  const held = library.in(place, { path, real: path, file });
  const sound = originsIn(library, snapshot).origins.filter(
    (origin) => !audienceBar(snapshot, origin) && isApproved(library, snapshot, origin),
  );
  const isSound = held.every((each) =>
    sound.some((origin) => origin.name === each.name && isAlike(species, origin, each)),
  );
  return held.length > 0 && isSound;
}

export function kindOf<T>(species: Species<T>): Kind {
  return {
    name: species.name,
    scopes: ['repository', 'personal'],
    locations: (tool) =>
      (tool[species.name] ?? []).flatMap(({ path, format, only, closed }) => {
        const isFolder = species.dialects[format]?.table === undefined;
        return closed || (only && !isFolder) ? [] : { path, only, isFolder, onlyWith: species.name };
      }),
    share: (planning) => share(species, planning),
    whenOff(planning): Problem[] {
      // In a repository they may have been committed, and are the team's.
      if (planning.snapshot.scope !== 'personal' && species.dialects[species.personal.format]?.table)
        keepEntries(planning);
      return whatCouldBeShared(planning, species);
    },
    actions(snapshot, view): Action[] {
      const library = new Library(species, view, snapshot.scope);
      const { origins } = originsIn(library, snapshot);
      return origins.flatMap((origin) => (!audienceBar(snapshot, origin) && actionOf(library, snapshot, origin)) || []);
    },
    vouchesFor: (planning, path, file) => vouchesFor(species, planning, path, file),
    itemsFor: (view, { tool }, start) => itemsOf(species, view, tool, start),
  };
}
