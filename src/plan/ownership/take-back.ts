// Takes our bridges out of the view, so that they are planned afresh, and rescues what people wrote in them.

import { chain, inside, parentOf } from '../../basics/paths.ts';
import { kindsOf } from '../../kinds/index.ts';
import { findSources, type Sources } from '../../kinds/instructions/sources.ts';
import { originDoc } from '../../model/likeness.ts';
import { isTranslation, markOf } from '../../snapshot/marks.ts';
import { isRewritten } from '../../snapshot/rewritten.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { ABSENT, type Entry } from '../../snapshot/world.ts';
import { type Problem, problem } from '../../wording/problem.ts';
import { shellWord } from '../../wording/words.ts';
import type { Change } from '../change.ts';
import { flowBack } from '../edits/flow-back.ts';
import { dropRepeats } from '../edits/repeats.ts';
import { findOwned } from './owned.ts';

export interface TakenBack {
  owned: Map<string, Entry>;
  kept: string[];
  /** Files of servers that were changed. They stay as they are, and hidden, even through `clean`. */
  rewritten: string[];
  edits: Change[];
  problems: Problem[];
  found: Sources;
}

function committedByAccident(root: string, path: string): Problem {
  const name = inside(root, path);
  const remedy = `git -C ${shellWord(root)} rm --cached -- ${shellWord(name)}`;
  return problem(
    'committed-bridge',
    `${name} was made by agentsync to stay out of git. It has been added, so it is no longer kept current.`,
    remedy,
    { path: name },
  );
}

function rewrittenProblem(root: string, path: string): Problem {
  const name = inside(root, path);
  return problem(
    'rewritten',
    `${name} was made by agentsync and has been changed, so it is no longer kept current. It stays hidden from git, because a tool may have put the values of your secrets in it.`,
    "Move what you added to where your other servers are defined, and delete the file. To keep it as your own instead, take out any secret and agentsync's line, and run `git add --force` on it.",
    { path: name },
  );
}

export function takeBack(snapshot: Snapshot, view: View): TakenBack {
  const { root } = view.world;
  const owned = findOwned(snapshot, view);
  const problems: Problem[] = [];
  const leave = (path: string): void => {
    owned.delete(path);
    view.set(path, undefined);
  };
  const rewritten = [...owned].flatMap(([path, entry]) => (isRewritten(snapshot, path, entry) ? path : []));
  rewritten.forEach(leave);
  problems.push(...rewritten.map((path) => rewrittenProblem(root, path)));
  for (const [path, entry] of owned) {
    const tracked = snapshot.git.tracked(path);
    if (!tracked || (snapshot.team.length > 0 && markOf(entry))) view.set(path, ABSENT);
    else {
      leave(path);
      problems.push(committedByAccident(root, path));
    }
  }

  const repeats = dropRepeats(snapshot, view);
  const found = findSources(snapshot, view);
  const { sources, frozen } = found;
  const folderOf = (path: string): string | undefined =>
    chain(root, parentOf(path)).findLast((folder) => snapshot.folders.includes(folder));
  const isFrozen = ([path, entry]: [string, Entry]): boolean => {
    // Its approval may have been taken away.
    if (isTranslation(entry)) return false;
    const origin = originDoc(view, path, entry);
    return Boolean(origin?.opaque || origin?.file.bytes) || (frozen.size > 0 && frozen.has(folderOf(path) ?? root));
  };
  const kept = [...owned].filter(isFrozen).map(([path]) => path);
  kept.forEach(leave);

  const origins = (): Doc[] => kindsOf(snapshot).flatMap((kind) => kind.origins?.(snapshot, view, sources) ?? []);
  const { edits, conflicts } = flowBack(snapshot, view, owned, origins);
  [...conflicts.keys()].forEach(leave);
  const isAsFound = kept.length + edits.length + conflicts.size === 0;
  return {
    owned,
    kept,
    rewritten,
    edits: [...repeats, ...edits],
    problems: [...problems, ...conflicts.values()],
    found: isAsFound ? found : findSources(snapshot, view),
  };
}
