// Files of the user's that are broken, whatever we plan.

import { groupBy, unique } from '../basics/collections.ts';
import { child, firstSegment, inside, nameOf, parentOf } from '../basics/paths.ts';
import type { LoadChecker } from '../kinds/instructions/load-checker.ts';
import { vocabularyOf } from '../kinds/vocabulary.ts';
import { repository } from '../scopes/repository.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { directEntry, type View } from '../snapshot/view.ts';
import { note, type Problem, problem } from '../wording/problem.ts';
import { shellWord } from '../wording/words.ts';

export function brokenSettings(checker: LoadChecker): Problem[] {
  const { root } = checker.view.world;
  const broken = checker.agents.flatMap((agent) =>
    checker.loadsOn(agent, { start: root }).flatMap((result) => result.broken),
  );
  return [...groupBy(broken, ({ path }) => path).values()].map(([{ path, cause }]) => {
    const name = inside(root, path);
    return problem(
      'tool-settings',
      `${name} cannot be read (${cause}), so the tool's defaults are assumed.`,
      'Mend the file.',
      { path: name, causes: ['broken'] },
    );
  });
}

function danglingCause(view: View, path: string, target: string): string {
  if (target !== target.trim()) return 'its target holds a stray newline or space';
  const respelt = view.otherSpelling(parentOf(path), nameOf(target));
  return respelt && !target.includes('/')
    ? `the file is spelt ${respelt}, not ${target}`
    : `${target.slice(0, 80)} does not exist`;
}

/** Links of the user's that lead nowhere, and links that git checked out as text. */
export function brokenLinks(snapshot: Snapshot, view: View): Problem[] {
  const { root } = view.world;
  const files = vocabularyOf(snapshot.catalogue).locations.flatMap(({ path, only, isFolder, onlyWith }) =>
    only || isFolder || onlyWith ? [] : path,
  );
  return snapshot.folders.flatMap((folder) => {
    const present = new Set(view.list(folder));
    const names = unique([...repository.sourceNames(view, folder), ...files]).filter((name) =>
      present.has(firstSegment(name)),
    );
    return names.flatMap((name) => {
      const path = child(folder, name);
      const entry = directEntry(view, path);
      const about = { path: inside(root, path) };
      if (entry.kind === 'file' && snapshot.git.tracked(path) === 'link') {
        const git = `git -C ${shellWord(root)}`;
        const remedy = `Do not edit it. If this disk can hold links: ${git} config core.symlinks true && ${git} checkout -- ${shellWord(about.path)}`;
        return [
          note(
            'link-as-text',
            `${about.path} is a link that git checked out as a text file, so tools read a file's name where its text should be.`,
            remedy,
            about,
          ),
        ];
      }
      if (entry.kind !== 'link' || view.resolve(path).entry.kind !== 'absent') return [];
      const message = `${about.path} is a dangling link, so no tool gets its text: ${danglingCause(view, path, entry.target)}.`;
      return [problem('dangling-link', message, 'Point it at the real file, or replace it with one.', about)];
    });
  });
}
