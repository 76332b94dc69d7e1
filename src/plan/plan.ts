// The planner: from a snapshot to the changes that set it right, and the problems that no change of ours can.

import { kindsOf } from '../kinds/index.ts';
import { LoadChecker } from '../kinds/instructions/load-checker.ts';
import { findSources, type Source } from '../kinds/instructions/sources.ts';
import { type Bridge, type Planning, place, type WantedEntry } from '../kinds/kind.ts';
import { scopeOf } from '../scopes/index.ts';
import { markOf } from '../snapshot/marks.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { View } from '../snapshot/view.ts';
import { note, type Problem } from '../wording/problem.ts';
import { shellWord } from '../wording/words.ts';
import { brokenLinks, brokenSettings } from './broken.ts';
import type { Change } from './change.ts';
import { mirrorTwins, type Shared } from './edits/twins.ts';
import { type EntryPlan, entryDrift, planEntries } from './entries.ts';
import { shareWithoutLoss } from './no-loss.ts';
import { committedBridges } from './ownership/committed.ts';
import { generatorAt } from './ownership/generators.ts';
import { keepForOthers } from './ownership/installations.ts';
import { hiddenSlots } from './ownership/slots.ts';
import { takeBack } from './ownership/take-back.ts';
import { exposedPrivateFiles, privateFilesIn } from './private-files.ts';
import { changesFor } from './reconcile.ts';
import { toolchainsOf } from './toolchains/shields.ts';

export interface Plan {
  /** The repository once the changes are made. */
  view: View;
  sources: readonly Source[];
  bridges: readonly Bridge[];
  /** Bridges that stay as they are, because their source cannot be read or they were rewritten. */
  kept: readonly string[];
  /** The person's untracked private files, which are kept in history and out of git. */
  privateFiles: readonly string[];
  /** It takes away all that we can, and adds nothing. */
  isWithdrawal?: boolean;
  /** Edits of people's files come first: a copy is rewritten only once its edit is safe in the source. */
  changes: readonly Change[];
  problems: readonly Problem[];
  twins: ReadonlyMap<string, Shared>;
  twinEditors: readonly string[];
  newcomers: Snapshot['newcomers'];
  entries: EntryPlan;
}

/** The plan that removes every hidden bridge. */
export function planWithdrawal(snapshot: Snapshot, reason: string): Plan {
  const view = new View(snapshot.world);
  const { owned, kept, rewritten, edits, problems } = takeBack(snapshot, view);
  for (const path of kept) owned.set(path, view.entry(path));
  const isDisposable = ({ path, before }: Change): boolean =>
    !snapshot.git.tracked(path) && !(kept.includes(path) && markOf(before)?.intact === false);
  const removals = changesFor(owned, new Map())
    .filter(isDisposable)
    .map((change) => ({ ...change, reason }));
  // In a repository they may have been committed, and are the team's.
  const entries = snapshot.scope === 'personal' ? planEntries(snapshot, view, new Map()).changes : [];
  return {
    view,
    sources: [],
    bridges: [],
    kept: rewritten,
    changes: [...edits, ...removals, ...entries.map((change): Change => ({ ...change, action: 'remove' }))],
    privateFiles: privateFilesIn(snapshot, new View(snapshot.world)),
    isWithdrawal: true,
    problems,
    twins: new Map(),
    twinEditors: [],
    newcomers: snapshot.newcomers,
    entries: { changes: [], settled: [] },
  };
}

/** `beforeBridges` is called ahead of the costly part, and may throw to break off. */
export function planProject(snapshot: Snapshot, beforeBridges?: () => void): Plan {
  const view = new View(snapshot.world);
  const { root } = view.world;
  const isRepository = snapshot.scope === 'repository';
  const generator = isRepository && generatorAt(view, root);
  if (generator) {
    const message = `${generator.name} generates this repository's instruction files, so agentsync leaves it alone.`;
    const remedy = `Nothing, if you keep ${generator.name}. To see what leaving it would take: agentsync fix ${shellWord(root)} --dry-run`;
    const withdrawal = planWithdrawal(snapshot, `${generator.name} generates this repository`);
    return {
      ...withdrawal,
      problems: [...withdrawal.problems, note('generated', message, remedy)],
    };
  }

  const taken = takeBack(snapshot, view);
  const twins = mirrorTwins(snapshot, view, taken.found.sources);
  const found = twins.edits.length > 0 ? findSources(snapshot, view) : taken.found;
  const { sources } = found;
  beforeBridges?.();

  const checker = new LoadChecker(view, snapshot.agents, snapshot);
  const { symlinks, kindsOff } = snapshot.preferences;
  const bridges = new Map<string, Bridge>();
  const isFree = hiddenSlots(snapshot, view);
  const { harmOf, placeShields } = toolchainsOf(snapshot, view, isFree);
  const scope = scopeOf(snapshot);
  const entries = new Map<string, WantedEntry>();
  const planning: Planning = { snapshot, scope, view, checker, sources, isFree, harmOf, symlinks, bridges, entries };
  for (const bridge of committedBridges(snapshot, view)) place(planning, bridge);
  const kinds = kindsOf(snapshot).filter(({ name }) => !kindsOff.includes(name));
  const unmended = shareWithoutLoss(planning, kinds);
  for (const kind of kindsOf(snapshot)) if (!kinds.includes(kind)) unmended.push(...(kind.whenOff?.(planning) ?? []));
  const entryPlan = planEntries(snapshot, view, entries);
  unmended.push(...entryDrift(snapshot, view, entryPlan));
  const forOthers = keepForOthers(planning, taken.owned);
  placeShields(planning);
  const broken = isRepository
    ? [...brokenLinks(snapshot, view), ...brokenSettings(checker), ...exposedPrivateFiles(snapshot, view)]
    : [];

  const bridging = changesFor(taken.owned, bridges).map((change) =>
    snapshot.git.tracked(change.path) ? { ...change, committed: true } : change,
  );
  return {
    view,
    sources,
    bridges: [...bridges.values()],
    kept: [...taken.kept, ...taken.rewritten],
    privateFiles: privateFilesIn(snapshot, view),
    changes: [...taken.edits, ...twins.edits, ...bridging],
    problems: [...taken.problems, ...found.problems, ...unmended, ...twins.problems, ...broken, ...forOthers],
    twins: twins.shared,
    twinEditors: [...twins.editors],
    newcomers: twins.newcomers,
    entries: entryPlan,
  };
}
