// What is left for colleagues without agentsync when a file's text, or its import, goes. The load model picks among these.

import { child, inside } from '../basics/paths.ts';
import { importLine } from '../kinds/render.ts';
import { intendedImports } from '../model/imports.ts';
import { committedSlots } from '../plan/ownership/slots.ts';
import { repository } from '../scopes/repository.ts';
import { isOurs } from '../snapshot/marks.ts';
import { ABSENT } from '../snapshot/world.ts';
import { isRuleRead, type Tool } from '../tools/tool.ts';
import type { Draft } from './draft.ts';
import type { Fixing, Way } from './fixing.ts';
import type { State } from './state.ts';

/** A second copy has to be kept in step, and a link does not survive a checkout on Windows. */
const RANKS = { twin: 1, link: 2 };

export function preceded(first: (draft: Draft) => void, way: Way): Way {
  return {
    rank: way.rank,
    draft(draft): void {
      first(draft);
      way.draft(draft);
    },
  };
}

/** The tool that has `name` as a place for an import. */
function importerAt({ snapshot }: State, name: string): Tool | undefined {
  return snapshot.catalogue.find(({ bridges }) =>
    bridges.some(({ strategy, path }) => strategy === 'import' && path === name),
  );
}

function isVacant({ snapshot, view }: State, path: string): boolean {
  return view.supposing(isOurs(view.entry(path)) ? [[path, ABSENT]] : [], () => committedSlots(snapshot, view)(path));
}

/** Other files of the same tool that can bring in `source`, in place of the one at `path`. */
export function standInsFor(state: State, folder: string, path: string, source: string): Way[] {
  const { git, preferences, world } = state.snapshot;
  const name = inside(folder, path);
  const tool = git.tracked(path) && importerAt(state, name);
  if (!tool) return [];
  const reason = `it brings in ${inside(folder, source)} for those without agentsync, in place of ${name}`;
  const ways: Way[] = [];
  const offer = (slot: string, rank: number, write: (draft: Draft, at: string) => void): void => {
    const at = child(folder, slot);
    if (isVacant(state, at)) ways.push({ rank, draft: (draft) => write(draft, at) });
  };

  const rules = tool.reads.filter(isRuleRead).find(({ at }) => at.includes('root'));
  if (rules)
    offer(`${rules.folder}/agents${rules.suffix}`, 0, (draft, at) =>
      draft.write(at, `${importLine(at, source)}\n`, reason),
    );
  for (const slot of tool.bridges.filter(({ only }) => !only || (only === 'root' && folder === world.root))) {
    if (slot.strategy === 'config') {
      const text = slot.template.replaceAll('{source}', () => JSON.stringify(inside(folder, source)));
      offer(slot.path, 0, (draft, at) => draft.write(at, text, reason));
    } else if (slot.strategy === 'symlink' && preferences.symlinks)
      offer(slot.path, RANKS.link, (draft, at) =>
        draft.link(at, source, `${reason}; only a link loads once in every tool`),
      );
  }
  return ways;
}

/** Whether another of the person's files imports `path`, or is a link to it. */
function isReferredTo(fixing: Fixing, { view }: State, path: string): boolean {
  const others = fixing.snapshot.folders
    .flatMap((folder) => repository.sourceNames(view, folder).flatMap((name) => view.open(folder, name) ?? []))
    .filter((doc) => doc.path !== path && doc.link !== 'ours' && !isOurs(doc.file));
  return others.some((doc) => [doc, ...intendedImports(view, doc)].some(({ real }) => real === path));
}

/** The ways to retire the file at `path`, once `first` has put all its text in `source`. */
export function retirements(
  fixing: Fixing,
  folder: string,
  path: string,
  source: string,
  first: (draft: Draft) => void,
): Way[] {
  const state = fixing.state(folder);
  const { git, preferences } = state.snapshot;
  const reason = `its text is in ${inside(state.view.world.root, source)}`;
  const isNeeded = isReferredTo(fixing, state, path);
  const remove = (draft: Draft): void => draft.put(path, ABSENT, reason);
  const ways: Way[] = isNeeded ? [] : [{ draft: remove }];

  if (isNeeded || git.tracked(path)) {
    const slot = importerAt(state, inside(folder, path))?.bridges.find((bridge) => bridge.strategy === 'import');
    const pointer = `${importLine(path, source, slot?.prefix)}\n`;
    if (slot) ways.push({ draft: (draft) => draft.write(path, pointer, `${reason}, which it imports`) });
    for (const standIn of isNeeded ? [] : standInsFor(state, folder, path, source))
      if (!standIn.rank) ways.push(preceded(remove, standIn));
    const twin = `it becomes a twin of ${inside(state.view.world.root, source)}, since an import would not serve every tool that reads it`;
    if (preferences.mirrorTwins) ways.push({ rank: RANKS.twin, draft: (draft) => draft.twin(path, source, twin) });
    const link = `${reason}, and only a link loads once in every tool`;
    if (preferences.symlinks) ways.push({ rank: RANKS.link, draft: (draft) => draft.link(path, source, link) });
  }
  const keep = (draft: Draft): void => draft.keep(source);
  return ways.map((way) => preceded(first, preceded(keep, way)));
}
