// What the planner may ask git.

import { existsSync } from 'node:fs';
import { chain, child, inside, isWithin, nameOf, parentOf } from '../../basics/paths.ts';
import type { Disk } from '../../files/disk.ts';
import { gitignoreLayers, layerOf, verdictOn } from '../../files/ignore-patterns.ts';
import { type Stamps, stampAt } from '../../files/stamps.ts';
import { tidy } from '../../formats/text.ts';
import { canBeListed } from '../../git/exclude-block.ts';
import { filtersOf, listTracked, matchIgnored, readObjects } from '../../git/queries.ts';
import { PRIVATE_SOURCE } from '../../scopes/private-names.ts';
import type { Session } from '../../settings/session.ts';
import type { GitFacts } from '../../snapshot/snapshot.ts';
import { enclosingCheckout } from '../project.ts';
import { type Checkout, ownExcludes } from './checkout.ts';
import { askIgnored } from './ignored.ts';
import type { Questions } from './questions.ts';
import { askStashed } from './stashed.ts';
import type { TrackedFiles } from './tracked.ts';

export const NO_GIT: GitFacts = {
  tracked: () => undefined,
  ignored: () => false,
  unhideable: () => false,
  encrypted: () => false,
  stashed: () => false,
  committedText: () => undefined,
};

/** A tool's folder may lie in a dotfiles repository, where a bridge would show up unless git ignores it already. */
export function personalGitFacts({ machine: { env } }: Session, stamps: Stamps, questions: Questions): GitFacts {
  const wouldShow = async (path: string): Promise<boolean> => {
    const root = enclosingCheckout(parentOf(path));
    if (root === undefined) return false;
    const lists = chain(root, parentOf(path)).map((folder) => child(folder, '.gitignore'));
    for (const list of [child(root, '.git/info/exclude'), ...lists]) stamps.set(list, stampAt(list));
    const [site, name] = [{ root, env }, inside(root, path)];
    if ((await matchIgnored(site, [name]))[0] === undefined) return true;
    // Many such repositories ignore everything, and have their files added by force.
    return existsSync(path) && Object.keys(await listTracked(site, [`:(literal)${name}`])).length > 0;
  };
  return { ...NO_GIT, unhideable: questions.about(false, (paths) => Promise.all(paths.map(wouldShow))) };
}

export function gitFactsOf(
  session: Session,
  checkout: Checkout,
  disk: Disk,
  names: TrackedFiles,
  questions: Questions,
): GitFacts {
  const { root, layout, excludeEntry } = checkout;
  const excludes = layerOf(root, ownExcludes(checkout), layout.ignoresCase);
  const textAt = (path: string): string | undefined => {
    const entry = disk.entry(path);
    return entry.kind === 'file' ? entry.text : undefined;
  };
  const gitignores = gitignoreLayers(root, textAt, layout.ignoresCase);
  const canHide = excludeEntry.kind === 'file' || excludeEntry.kind === 'absent';

  const tracked: GitFacts['tracked'] = (path) => names.stateOf(inside(root, path));
  const matchesIgnore = questions.about(false, (paths) => askIgnored(checkout, disk, session.places.home, paths));
  const namesOf = (paths: readonly string[]): string[] => paths.map((path) => inside(root, path));
  const isEncrypted = questions.about(false, async (paths) => {
    for (const folder of paths.flatMap((path) => chain(root, parentOf(path))))
      disk.entry(child(folder, '.gitattributes'));
    return (await filtersOf(checkout, namesOf(paths))).map((filter) => filter.includes('crypt'));
  });
  return {
    tracked,
    encrypted: (path) => layout.encrypts && isEncrypted(path),
    stashed: questions.about(false, (paths) => askStashed(checkout, disk.stamps, namesOf(paths))),
    ignored: (path) => isWithin(root, path) && !tracked(path) && matchesIgnore(path),
    unhideable(path): boolean {
      const name = inside(root, path);
      if (!canHide || !canBeListed(name)) return true;
      if (verdictOn(path, [...excludes, ...gitignores(parentOf(path))]) === 'unignored') return true;
      // Another worktree's private file is as glad to be hidden.
      return (
        nameOf(path) !== PRIVATE_SOURCE && checkout.siblings.some((sibling) => sibling.holderOf(name) === 'person')
      );
    },
    committedText: questions.about<string | undefined>(undefined, async (paths) => {
      const objects = await readObjects(
        checkout,
        paths.map((path) => `HEAD:${names.spellingOf(inside(root, path))}`),
      );
      return objects.map((bytes) => bytes && tidy(bytes.toString()));
    }),
  };
}
