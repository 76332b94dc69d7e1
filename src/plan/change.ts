import type { EntryKey } from '../formats/settings/entries.ts';
import type { Touched } from '../formats/settings/original.ts';
import type { Scaffold } from '../snapshot/snapshot.ts';
import type { Entry } from '../snapshot/world.ts';
import type { Strategy } from '../tools/schema.ts';

/** The first three touch only bridges. The others edit a person's file. */
export const ACTIONS = ['create', 'update', 'remove', 'merge', 'mirror', 'fix', 'undo'] as const;
export type Action = (typeof ACTIONS)[number];

export interface Change extends Touched {
  action: Action;
  path: string;
  before: Entry;
  after: Entry;
  reason: string;
  tool?: string;
  strategy?: Strategy;
  /** The change is void if this has gone in the meantime. */
  source?: string;
  /** It answers something that the team has committed, so it may wait for an explicit `sync`. */
  committed?: boolean;
  /** It changes this entry of a settings file and no more. `before` and `after` are then the entry alone, as JSON. */
  key?: EntryKey;
  scaffold?: Scaffold;
}

export function editsUsersFile({ action }: { action: string }): boolean {
  return action !== 'create' && action !== 'update' && action !== 'remove';
}

/** What it answers may be no edit, but a checkout that has yet to move HEAD. */
export function mayAnswerGit({ action, committed }: Change): boolean {
  return action === 'mirror' || committed === true;
}
