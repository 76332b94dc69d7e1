// What a repository would have tools run, and the user's leave to share it.

import { kindsOf } from '../kinds/index.ts';
import type { Action } from '../kinds/kind.ts';
import { takeBack } from '../plan/ownership/take-back.ts';
import type { Session } from '../settings/session.ts';
import { View } from '../snapshot/view.ts';
import { approvalsFile } from '../state/approvals.ts';
import { observe } from '../sync/observe/observe.ts';
import type { Project } from '../sync/project.ts';

export interface Review {
  /** Where its approvals are kept. */
  file: string;
  /** The other checkouts that have the same approvals. */
  worktrees: readonly string[];
  /** Those that have no approval yet. */
  waiting: Action[];
  /** The names of the kinds that have some and are turned off. */
  kindsOff: string[];
}

export async function reviewOf(session: Session, project: Project): Promise<Review> {
  const { snapshot, questions, checkout } = await observe(session, project, { readOnly: true });
  const byKind = await questions.settle(() => {
    const view = new View(snapshot.world);
    takeBack(snapshot, view);
    return kindsOf(snapshot).map(({ name, actions }) => ({ name, actions: actions?.(snapshot, view) ?? [] }));
  });
  return {
    file: approvalsFile(session.places, checkout?.layout.commonDir ?? project.root),
    worktrees: checkout?.layout.siblings ?? [],
    waiting: byKind.flatMap(({ actions }) => actions).filter(({ fingerprint }) => !snapshot.approved.has(fingerprint)),
    kindsOff: byKind.flatMap(({ name, actions }) =>
      actions.length > 0 && snapshot.preferences.kindsOff.includes(name) ? name : [],
    ),
  };
}
