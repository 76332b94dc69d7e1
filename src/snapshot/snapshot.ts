import type { EntryKey } from '../formats/settings/entries.ts';
import type { Agent, Tool } from '../tools/tool.ts';
import type { World } from './world.ts';

export interface Preferences {
  symlinks: boolean;
  mirrorTwins: boolean;
  /** The names of the kinds that the settings turn off. */
  kindsOff: readonly string[];
  /** How much rules and skills may add to what a tool loads at every start. */
  maxAddedKiB: number;
}

/** What git knows about a path. In a plain folder it knows nothing. */
export interface GitFacts {
  /** `local` is a file whose edits git has been told to overlook. */
  tracked(path: string): 'file' | 'link' | 'local' | 'unmerged' | undefined;
  /** Ignored by the user's own rules, and not tracked. */
  ignored(path: string): boolean;
  /** A bridge here would show in `git status`, or hiding it would hide someone's file in another worktree. */
  unhideable(path: string): boolean;
  /** Committed through git-crypt or the like, so that only some of the team can read it. */
  encrypted(path: string): boolean;
  /** A stash holds a person's new file here, and could not be popped over a bridge. */
  stashed(path: string): boolean;
  /** The tidy text at HEAD. */
  committedText(path: string): string | undefined;
}

/** What had to be made to hold an entry. It goes again with the last one. */
export type Scaffold = 'table' | 'file';

/** An entry that we keep current in a settings file that is not ours. */
export interface OwnEntry {
  path: string;
  key: EntryKey;
  /** Of its text when it was last as wanted. */
  digest: string;
  /** The tool's id, if we made it. With none it was there already, and is never removed. */
  madeFor?: string;
  scaffold?: Scaffold;
}

/** One project at one moment: all that the planner may know. */
export interface Snapshot {
  scope: 'repository' | 'personal';
  world: World;
  git: GitFacts;
  /** The folders that have something to do with instructions, parents first. */
  folders: readonly string[];
  /** Every folder that was walked, without the root: `/src`, `/src/cli`. */
  everyFolder(): readonly string[];
  /** Those below a plain folder, whose text some tools load in them too. */
  repositories?: readonly string[];
  /** Paths where our records say that a bridge is. */
  claimed: readonly string[];
  /** The digest of the text that each twin last shared, and with which source. */
  twins: Readonly<Record<string, { hash: string; source?: string }>>;
  /** The twins and sources with an uncommitted edit that a person made there, and not we. */
  twinEditors: readonly string[];
  /** The names whose file we saw deleted, each with the files that its successor has been the same as. */
  newcomers: Readonly<Record<string, readonly string[]>>;
  /** Our edits of the last few minutes, oldest first, with the digests of the text before and after. */
  recentEdits: readonly { path: string; before: string; after: string }[];
  /** Bridges that another installation, such as a container's, has asked for in this checkout. */
  neededByOthers: readonly string[];
  /** Those of our bridges that were written as files of servers. */
  serverFiles: readonly string[];
  entries: readonly OwnEntry[];
  /** The fingerprints of the definitions that the user has approved here. */
  approved: Pick<ReadonlySet<string>, 'has'>;
  /** A text from history, by its digest. */
  textFromHistory(hash: string): string | undefined;
  catalogue: readonly Tool[];
  agents: readonly Agent[];
  /** The tools whose bridges the repository commits. */
  team: readonly Agent[];
  preferences: Preferences;
}
