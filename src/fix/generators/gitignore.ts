// A generator has git ignore what it writes. Those files are now written by hand, and a private one must stay ignored.

import { chain, child, inside, parentOf } from '../../basics/paths.ts';
import { ignoreRules } from '../../formats/gitignore.ts';
import { linesOf } from '../../formats/markdown/commonmark.ts';
import { isOurs } from '../../snapshot/marks.ts';
import type { Draft } from '../draft.ts';
import { RULE_FOLDER } from './inputs.ts';

const OUR_TARGETS = /(^|\/)(AGENTS\.md|\.claude\/rules(\/.*)?)\s*$/;

function ignores(patterns: string, folder: string, path: string): boolean {
  return ignoreRules(patterns).ignores(inside(folder, path));
}

/** Has git see the files at `shared`. `isGenerated` tells the other files that it may then see too. */
export function uncover(draft: Draft, shared: readonly string[], isGenerated: (path: string) => boolean): void {
  const { snapshot, view } = draft.state;
  const hidden = shared.filter((path) => snapshot.git.ignored(path));
  const bystanders = snapshot.folders
    .flatMap((folder) => [child(folder, 'AGENTS.md'), ...view.filesUnder(child(folder, RULE_FOLDER))])
    .filter((path) => view.entry(path).kind !== 'absent' && !isOurs(view.entry(path)) && !draft.edits.has(path));
  for (const folder of new Set(hidden.flatMap((path) => chain(view.world.root, parentOf(path))))) {
    const file = child(folder, '.gitignore');
    const [before, below] = [draft.text(file), (path: string): boolean => path.startsWith(`${folder}/`)];
    const isInTheWay = (line: string): boolean =>
      OUR_TARGETS.test(line) && hidden.some((path) => below(path) && ignores(line, folder, path));
    const after = linesOf(before)
      .filter((line) => !isInTheWay(line))
      .join('');
    if (after === before) continue;
    draft.write(file, after, 'these files are now written by hand');
    draft.readings.set(file, []);
    for (const path of [...hidden, ...bystanders].filter(below)) {
      if (snapshot.git.tracked(path) || !ignores(before, folder, path) || ignores(after, folder, path)) continue;
      draft.ignored.set(path, false);
      if (!hidden.includes(path) && !isGenerated(path)) draft.refusal ??= `git would stop ignoring ${draft.name(path)}`;
    }
  }
}

export function cover(draft: Draft, path: string): void {
  const { snapshot, view } = draft.state;
  const { root } = view.world;
  const { git } = snapshot;
  if (
    !view.world.git ||
    git.tracked(path) ||
    (git.ignored(path) && !draft.ignored.has(path) && !path.includes(RULE_FOLDER))
  )
    return;
  const file = child(root, '.gitignore');
  if (view.entry(file).kind !== 'absent' && (!draft.file(file) || draft.file(file)?.bytes))
    draft.refusal ??= `git would see ${draft.name(path)}, and .gitignore is not a regular UTF-8 file`;
  const pattern = `/${inside(root, path).replace(/[\\*?[]/g, '\\$&')}\n`;
  if (!ignores(draft.text(file), root, path))
    draft.write(file, draft.text(file) + pattern, `${draft.name(path)} is private`);
  draft.readings.set(file, []);
  draft.ignored.set(path, true);
}
