// What git is in the middle of.

import { lstatSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { child } from '../basics/paths.ts';
import { type GitLayout, HEAD_LOGS } from './layout.ts';
import { readObjects } from './queries.ts';
import type { GitSite } from './run.ts';

export interface Operation {
  name: string;
  /** Set when it is the index's lock that shows it. */
  lock?: { path: string; age: number };
}

const OPERATIONS: Record<string, string> = {
  'rebase-merge': 'a rebase',
  'rebase-apply': 'a rebase',
  MERGE_HEAD: 'a merge',
  CHERRY_PICK_HEAD: 'a cherry-pick',
  REVERT_HEAD: 'a revert',
};

const REFERENCES = ['CHERRY_PICK_HEAD', 'REVERT_HEAD'];
const INDEX_LOCK = 'index.lock';
const BRIEF_LOCK_MS = 1000;

/** The entries of a git folder whose changes matter to us. */
export const GIT_SIGNALS: ReadonlySet<string> = new Set([
  'index',
  INDEX_LOCK,
  'HEAD',
  'config',
  'worktrees',
  ...Object.keys(OPERATIONS),
]);

function writtenAt({ gitDir }: GitLayout, name: string): number | undefined {
  return lstatSync(child(gitDir, name), { throwIfNoEntry: false })?.mtimeMs;
}

function indexLock(layout: GitLayout): Operation['lock'] {
  const since = writtenAt(layout, INDEX_LOCK);
  return since === undefined
    ? undefined
    : { path: child(layout.gitDir, INDEX_LOCK), age: Math.abs(Date.now() - since) };
}

export async function operationIn(site: GitSite, layout: GitLayout): Promise<Operation | undefined> {
  const markers = Object.keys(OPERATIONS);
  // Only git can read a reftable, where it keeps some of these as references and not as files.
  const references = writtenAt(layout, 'reftable') === undefined ? [] : await readObjects(site, REFERENCES);
  const marker = markers.find((name) => references[REFERENCES.indexOf(name)] || writtenAt(layout, name) !== undefined);
  if (marker) return { name: OPERATIONS[marker] ?? marker };
  const lock = indexLock(layout);
  return lock && { name: 'a checkout or commit', lock };
}

/** A checkout releases the index before it moves HEAD. In between, what it brought looks like an uncommitted edit. */
export function mayBeMovingHead(layout: GitLayout): boolean {
  const index = writtenAt(layout, 'index') ?? 0;
  return (
    Math.abs(Date.now() - index) < BRIEF_LOCK_MS && HEAD_LOGS.every((name) => (writtenAt(layout, name) ?? 0) < index)
  );
}

/** An editor's `git status` holds the index for a moment, which is no reason to turn a person's command away. */
export async function outwaitBriefLock(layout: GitLayout): Promise<void> {
  while ((indexLock(layout)?.age ?? BRIEF_LOCK_MS) < BRIEF_LOCK_MS) await pause(10);
}
