import type { EntryKey } from '../formats/settings/entries.ts';
import type { Loss } from '../model/losses.ts';
import type { Location, Scope } from '../scopes/scope.ts';
import type { Scaffold, Snapshot } from '../snapshot/snapshot.ts';
import type { Doc, View } from '../snapshot/view.ts';
import type { Entry, FileEntry } from '../snapshot/world.ts';
import type { Strategy } from '../tools/schema.ts';
import type { Agent, Tool } from '../tools/tool.ts';
import type { Problem } from '../wording/problem.ts';
import type { LoadChecker } from './instructions/load-checker.ts';
import type { Source } from './instructions/sources.ts';

export interface Bridge {
  path: string;
  entry: Entry;
  strategy: Strategy;
  /** The id of the tool it was made for; others may load it too. */
  tool: string;
  source: string;
  /** The folder it serves. Any folder between that and the bridge exists for the bridge's sake. */
  folder: string;
  reason: string;
  committed?: boolean;
  /** Only another installation needs it. */
  isForOthers?: boolean;
  /** The person's files that it would hide, and so holds as well. */
  keeps?: readonly string[];
}

/** Where a tool keeps one kind: a file, or with `isFolder` a folder with a file or folder for each item. */
export interface KindLocation extends Omit<Location, 'tool'> {
  isFolder?: boolean;
  /** It is looked at only while the kind of this name is on. What was made there before is found by our records. */
  onlyWith?: string;
}

/** An entry in a settings file that is not ours. With no `wish`, it is to stay as it is. */
export interface WantedEntry {
  path: string;
  key: EntryKey;
  scaffold?: Scaffold;
  wish?: { text: string; tool: string; source: string };
}

export function entryId({ path, key }: { path: string; key?: EntryKey }): string {
  return JSON.stringify([path, key]);
}

/** Something that a repository would have a tool run or send, as `approve` shows it. */
export interface Action {
  noun: string;
  name: string;
  path: string;
  lines: readonly string[];
  fingerprint: string;
}

/** What a bridge would do to one of the repository's builds or packages. */
export interface Harm {
  toolchain: string;
  /** A clause for a finding, which names the toolchain: "npm would ship ...". */
  cause: string;
}

/** One plan in the making. Its view holds no bridge of ours but those in `bridges`. */
export interface Planning {
  snapshot: Snapshot;
  scope: Scope;
  view: View;
  checker: LoadChecker;
  sources: readonly Source[];
  /** Whether a bridge may be planned at a path. */
  isFree(path: string): boolean;
  /** Ask before placing any bridge. With a harm, try the next candidate; with none left, report its `cause`. */
  harmOf(bridge: Pick<Bridge, 'path' | 'entry' | 'source'>): Harm | undefined;
  /** The paths that are not free because a bridge there would take text away from a tool, or never load. */
  withheld?: ReadonlyMap<string, readonly Loss[]>;
  symlinks: boolean;
  /** By path. Add to it with `place`. */
  bridges: Map<string, Bridge>;
  /** By `entryId`. */
  entries?: Map<string, WantedEntry>;
}

/** One thing that a tool is offered, such as a skill. */
export interface Item {
  name: string;
  path: string;
  /** What it was made from, where the kind knows better than the plan. */
  source?: string;
}

/** What is shared. A kind knows nothing of ownership, hiding, history or output. */
export interface Kind {
  name: string;
  scopes: readonly Snapshot['scope'][];
  /** Whether a team can commit its bridges. */
  isCommittable?: boolean;
  /** Where its bridges can be. */
  locations(tool: Tool): KindLocation[];
  /** The person's files that its copies are made from, and that their edits flow back to. */
  origins?(snapshot: Snapshot, view: View, sources: readonly Source[]): Doc[];
  /** Places the bridges that it wants, and returns what they cannot mend. */
  share(planning: Planning): Problem[];
  /** More problems, for a kind whose outcome depends on the bridges of the kinds after it. */
  review?(planning: Planning): Problem[];
  /** Called in place of `share` when the settings turn the kind off. It must be cheap. */
  whenOff?(planning: Planning): Problem[];
  /** What needs approval, whether it has that or not. */
  actions?(snapshot: Snapshot, view: View): Action[];
  /** Whether a translation that another installation made holds only what this one could share too. */
  vouchesFor?(planning: Planning, path: string, file: FileEntry): boolean;
  /** For `explain`, unless the load model shows it already. */
  itemsFor?(view: View, agent: Agent, start: string): Item[];
}

export function place({ view, bridges }: Planning, bridge: Bridge): void {
  view.set(bridge.path, bridge.entry);
  bridges.set(bridge.path, bridge);
}
