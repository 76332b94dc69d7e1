// Carries out a plan in an order that is safe to interrupt anywhere.

import { unique } from '../../basics/collections.ts';
import { inside, isWithin } from '../../basics/paths.ts';
import { discardLeftovers, Raced, refusesLinks, type Site } from '../../files/writer.ts';
import { type Change, editsUsersFile } from '../../plan/change.ts';
import type { Plan } from '../../plan/plan.ts';
import type { Problem } from '../../wording/problem.ts';
import type { Observation } from '../observe/observe.ts';
import { writeFailure } from '../pass/failures.ts';
import { noteEmptyFolder, tidyAfter } from './empty-folders.ts';
import { hiddenIn, hideAlso, hideOnly } from './hiding.ts';
import type { Journal } from './journal.ts';
import { recordOutsideEdits } from './outside-edits.ts';

export interface Made extends Change {
  /** In the log. */
  id: string;
}

export interface Applied {
  made: Made[];
  failures: Problem[];
  /** The plan was overtaken by events. */
  again: boolean;
  linksRefused: boolean;
  /** Other worktrees whose bridges have been uncovered. */
  disturbed: string[];
}

export function siteOf({ project: { root, kind }, checkout }: Pick<Observation, 'project' | 'checkout'>): Site {
  if (kind === 'personal') return { top: '/', isPrivate: true };
  // Git's own folder is out of sight, but a worktree's or a submodule's may be on another disk.
  return { top: root, staging: checkout && isWithin(root, checkout.layout.gitDir) ? checkout.layout.gitDir : root };
}

export function makeChanges(observation: Observation, changes: readonly Change[], journal: Journal): Applied {
  const applied: Applied = { made: [], failures: [], again: false, linksRefused: false, disturbed: [] };
  for (const change of changes) {
    try {
      if (change.action === 'create') noteEmptyFolder(observation, change.path);
      applied.made.push({ ...change, id: journal.make(siteOf(observation), change) });
    } catch (error) {
      applied.linksRefused = change.after.kind === 'link' && refusesLinks(error);
      applied.again = applied.linksRefused || error instanceof Raced;
      if (!applied.again) applied.failures.push(writeFailure(inside(observation.project.root, change.path), error));
      // The rest of the plan takes a person's edit to be safe by now.
      if (applied.again || editsUsersFile(change)) break;
    }
  }
  return applied;
}

/** Makes edits that a person asked for. As in git, a folder goes with its last file. */
export function makeEdits(observation: Observation, changes: readonly Change[], journal: Journal): Made[] {
  const made = changes.map((change) => ({ ...change, id: journal.make(siteOf(observation), change) }));
  for (const { path, after } of changes) if (after.kind === 'absent') tidyAfter(observation, path);
  return made;
}

/** `changes` are those of the plan's that may be made now. */
export function applyPlan(observation: Observation, plan: Plan, changes: readonly Change[], journal: Journal): Applied {
  const { record, checkout, snapshot } = observation;
  const { staging } = siteOf(observation);
  const hidden = hiddenIn(observation, plan);

  if (staging) discardLeftovers(staging);
  recordOutsideEdits(observation, plan, journal);
  // A bridge is hidden before it appears, and uncovered only after it has gone.
  hideAlso(observation, hidden, plan);
  const applied = makeChanges(observation, changes, journal);
  const written = new Set(applied.made.map(({ path }) => path));

  const unmade = plan.changes.filter(({ path }) => !written.has(path));
  const lingering = unmade.filter(({ action, committed }) => action === 'remove' && !committed).map(({ path }) => path);
  const present = new Set([...plan.bridges.map(({ path }) => path), ...hidden, ...lingering]);
  for (const path of unique([...snapshot.claimed, ...written])) {
    // A line of info/exclude may be there for another worktree.
    const wasHere = written.has(path) || inside(record.root, path) in record.bridges || checkout?.siblings.length === 0;
    if (wasHere && !present.has(path)) tidyAfter(observation, path);
  }
  return { ...applied, disturbed: hideOnly(observation, [...hidden, ...lingering], plan) };
}
