// A checkout can be shared by several installations, such as a host's and a container's, each with its own tools.

import { posix } from 'node:path';
import { chain, inside, isWithin, nameOf, parentOf } from '../../basics/paths.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import { MANIFEST } from '../../kinds/folder-copy.ts';
import { KINDS } from '../../kinds/index.ts';
import { composedLike } from '../../kinds/instructions/parts.ts';
import { type Planning, place } from '../../kinds/kind.ts';
import { copyOf } from '../../kinds/render.ts';
import { originDoc, shareIn } from '../../model/likeness.ts';
import { mayCopy } from '../../scopes/audience.ts';
import { isTranslation, markOf } from '../../snapshot/marks.ts';
import type { Entry } from '../../snapshot/world.ts';
import { note, type Problem } from '../../wording/problem.ts';
import { listed } from '../../wording/words.ts';
import { strategyOf } from '../reconcile.ts';

/** What a bridge leads to. A file in a copied folder goes by the folder's manifest. */
function targetOf(owned: ReadonlyMap<string, Entry>, path: string, entry: Entry): string | undefined {
  const written = entry.kind === 'link' ? entry.target : markOf(entry)?.source;
  if (written !== undefined) return posix.resolve(parentOf(path), written);
  const manifest = [...owned].find(([each]) => nameOf(each) === MANIFEST && isWithin(parentOf(each), path));
  return manifest && targetOf(new Map(), ...manifest);
}

/** A copy follows its origin, but keeps the other installation's spelling while the words are the same. */
function upToDate(planning: Planning, path: string, entry: Entry): Entry | undefined {
  const { snapshot, view } = planning;
  // Our own tools read it too, so another installation's approval is not enough.
  if (entry.kind === 'file' && isTranslation(entry))
    return KINDS.some((kind) => kind.vouchesFor?.(planning, path, entry)) ? entry : undefined;
  const origin = originDoc(view, path, entry);
  const mark = markOf(entry);
  if (!origin || !mark || entry.kind !== 'file') return entry;
  if (!mayCopy(snapshot, origin.real)) return undefined;
  const fresh = copyOf(snapshot, view, composedLike(view, origin, mark.text), path, {
    header: splitFrontMatter(mark.text).header,
  });
  const isSame = fresh.kind === 'file' && shareIn(fresh, entry) === 1 && shareIn(entry, fresh) === 1;
  return mark.intact && isSame ? entry : fresh;
}

/** Puts back in the plan each bridge that another installation needs, for as long as its source is there. */
export function keepForOthers(planning: Planning, owned: ReadonlyMap<string, Entry>): Problem[] {
  const { snapshot, view, bridges } = planning;
  const { root } = view.world;
  for (const path of snapshot.neededByOthers) {
    const [existing, wanted] = [owned.get(path), bridges.get(path)];
    if (!existing || wanted?.committed || wanted?.strategy === strategyOf(existing)) continue;
    const source = targetOf(owned, path, existing);
    const entry = source && view.resolve(source).entry.kind !== 'absent' && upToDate(planning, path, existing);
    if (!entry) continue;
    const folder = chain(root, path).findLast((each) => snapshot.folders.includes(each)) ?? root;
    const forOthers = { tool: 'others', reason: 'another installation of agentsync needs it', isForOthers: true };
    place(planning, { ...(wanted ?? forOthers), path, entry, strategy: strategyOf(existing), source, folder });
  }
  const names = [...bridges.values()].flatMap(({ path, isForOthers }) => (isForOthers ? inside(root, path) : []));
  if (names.length === 0) return [];
  const message = `Another installation of agentsync, such as a container's, needs ${listed(names, 3)}.`;
  return [
    note('shared-checkout', message, 'If it is no longer used, run `agentsync clean` and then `agentsync sync` here.', {
      paths: names,
      causes: ['other'],
    }),
  ];
}
