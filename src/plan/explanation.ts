// What one tool loads when started in one folder, as the disk is now, and what the plan does for it.

import { unique } from '../basics/collections.ts';
import { inside, isWithin } from '../basics/paths.ts';
import type { Condition } from '../formats/rules/header.ts';
import { KINDS } from '../kinds/index.ts';
import { extraSourcesDownTo } from '../kinds/instructions/extras.ts';
import { type Fault, faultsIn } from '../kinds/instructions/faults.ts';
import type { Source } from '../kinds/instructions/sources.ts';
import type { Bridge, Item } from '../kinds/kind.ts';
import { carries } from '../model/likeness.ts';
import { type Load, type Loaded, load, reaches } from '../model/load.ts';
import { startsAnywhere } from '../model/route.ts';
import { type StartSize, sizeOf } from '../model/size.ts';
import type { Extra } from '../snapshot/extras.ts';
import { markOf } from '../snapshot/marks.ts';
import type { Doc, View } from '../snapshot/view.ts';
import type { Strategy } from '../tools/schema.ts';
import { type Agent, editionsOf } from '../tools/tool.ts';

export type Verdict = 'once' | 'missing' | 'repeated' | 'cut' | 'nothing';

/** Paths are relative to the repository when they are inside it. */
export interface Explanation {
  id: string;
  name: string;
  versions: readonly string[];
  pinned?: Strategy;
  verdict: Verdict;
  /** How the source nearest the start folder reaches the tool. */
  strategy?: Strategy | 'hook';
  files: {
    path: string;
    byHook?: boolean;
    target?: string;
    importedBy?: string;
    scope: Condition;
    bytes: number;
    cutAt?: number;
  }[];
  size: StartSize;
  /** What else it is offered, such as skills, and the bridge's source where one brings it. */
  items: (Item & { kind: string; source?: string })[];
  /** The sources that it does not receive. */
  misses: string[];
  /** Started here, it does not look in the folder of one of them, so no bridge can help. */
  outOfReach: boolean;
  /** It misses workspace or private text, which only a hook may bring. */
  takesNoHook: boolean;
  bridges: { path: string; strategy: Strategy; tool: string; reason: string; pending: boolean }[];
}

/** What an explanation needs of a plan. */
export interface Outline {
  sources: readonly Source[];
  bridges: readonly (Pick<Bridge, 'path' | 'folder' | 'strategy' | 'tool' | 'source' | 'reason'> & {
    pending: boolean;
  })[];
}

const VERDICTS: readonly [Fault['kind'], Verdict][] = [
  ['missing', 'missing'],
  ['repeated', 'repeated'],
  ['opening-lost', 'cut'],
  ['truncated', 'cut'],
];

function strategyOf(
  view: View,
  { doc, importedBy, isHooked }: Loaded,
  plan: Outline,
  agent: Agent,
): Explanation['strategy'] {
  if (isHooked) return 'hook';
  if (markOf(doc.file)?.strategy === 'copy') return 'copy';
  if (importedBy) return 'import';
  if (doc.link && !plan.sources.some((source) => source.doc.path === doc.path)) return 'symlink';
  const configured = agent.tool.bridges.some(
    ({ strategy, only, path }) =>
      strategy === 'config' &&
      only !== 'user' &&
      markOf(view.entry(`${view.world.root}/${path}`))?.strategy === 'config',
  );
  return configured ? 'config' : 'native';
}

function verdictOn(
  result: Load,
  agent: Agent,
  start: string,
  sources: readonly (Source & Pick<Extra, 'isOneTools'>)[],
): { verdict: Verdict; misses: Doc[] } {
  const faultsOf = (source: Source): Fault[] => faultsIn(result, agent, { start }, source);
  const due = sources.filter(({ isOneTools }) => !isOneTools);
  const faults = sources.flatMap(faultsOf);
  const worst = VERDICTS.find(([kind]) => due.flatMap(faultsOf).some((fault) => fault.kind === kind));
  const verdict = due.length === 0 ? 'nothing' : (worst?.[1] ?? 'once');
  return {
    verdict,
    misses: faults.filter(({ kind }) => kind === 'missing' || kind === 'import-missing').map(({ subject }) => subject),
  };
}

export function explainAgent(now: View, plan: Outline, agent: Agent, start: string): Explanation {
  const { root } = now.world;
  const { tool, versions, pin } = agent;
  // An editor opens the whole project, so only the root's source is its due.
  const opened = startsAnywhere(tool.reads) ? start : root;
  const sources = plan.sources.filter(({ folder }) => isWithin(folder, opened));
  const extras = extraSourcesDownTo(now, opened);
  const outcomes = editionsOf(agent).map((version) => {
    const result = load(now, tool, version, { start });
    return { result, ...verdictOn(result, agent, start, [...sources, ...extras]) };
  });
  // Of several possible versions, the one that fares worst.
  const { result, verdict, misses } =
    outcomes.find((each) => each.verdict !== 'once') ?? (outcomes[0] as (typeof outcomes)[number]);
  const nearest = sources.at(-1);
  const carrier = nearest && result.files.find((loaded) => carries(loaded, nearest.doc, nearest.folder));
  const name = (path: string): string => inside(root, path);
  const isUsed = (path: string): boolean => result.files.some(({ doc }) => doc.path === path);
  const bridges = plan.bridges.filter(
    ({ path, folder, tool: id }) => isWithin(folder, start) && (id === tool.id || isUsed(path)),
  );
  const size = sizeOf(result);
  return {
    id: tool.id,
    name: tool.name,
    versions,
    pinned: pin,
    verdict,
    strategy: carrier && strategyOf(now, carrier, plan, agent),
    files: result.files.map(({ doc, importedBy, condition, cutAt, isHooked }) => ({
      path: name(doc.path),
      byHook: isHooked,
      target: doc.link && name(doc.real),
      importedBy: importedBy && name(importedBy.path),
      scope: condition,
      bytes: Buffer.byteLength(doc.file.text),
      cutAt,
    })),
    size: { ...size, files: size.files.map((file) => ({ ...file, path: name(file.path) })) },
    items: KINDS.flatMap((kind) =>
      (kind.itemsFor?.(now, agent, start) ?? []).map((item) => {
        const source = item.source ?? plan.bridges.find(({ path }) => isWithin(item.path, path))?.source;
        return { ...item, kind: kind.name, path: name(item.path), source: source && name(source) };
      }),
    ),
    misses: unique(misses.map(({ path }) => name(path))),
    takesNoHook: !tool.hook && misses.some((doc) => extras.some((extra) => extra.doc === doc)),
    outOfReach: verdict === 'missing' && sources.some(({ folder }) => !reaches(result, folder)),
    bridges: bridges.map(({ folder: _, source: __, ...bridge }) => ({ ...bridge, path: name(bridge.path) })),
  };
}
