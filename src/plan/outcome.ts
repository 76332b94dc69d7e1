// What a plan is made of.
import type { Entry } from '../model/world.ts';
import type { Strategy } from '../tools/schema.ts';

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
}

/** The first three touch only bridges. The others edit a person's file. */
export type Action = 'create' | 'update' | 'remove' | 'merge' | 'mirror' | 'fix' | 'undo';

export interface Change {
  action: Action;
  path: string;
  before: Entry;
  after: Entry;
  reason: string;
  tool?: string;
  strategy?: Strategy;
  /** The change is void if this has gone in the meantime. */
  source?: string;
  committed?: boolean;
}

export interface Problem {
  code: string;
  /** A note is worth knowing, but does not fail `check`. */
  severity: 'problem' | 'note';
  message: string;
  remedy: string;
  /** Relative to the repository. */
  path?: string;
  tools?: string[];
}

export function problem(
  code: string,
  message: string,
  remedy: string,
  about: Pick<Problem, 'path' | 'tools'> = {},
): Problem {
  return { code, severity: 'problem', message, remedy, ...about };
}

export function note(...parts: Parameters<typeof problem>): Problem {
  return { ...problem(...parts), severity: 'note' };
}

export function editsUsersFile({ action }: { action: string }): boolean {
  return action !== 'create' && action !== 'update' && action !== 'remove';
}
