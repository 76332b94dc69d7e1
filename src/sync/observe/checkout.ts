// One git checkout: its info/exclude and its fellow worktrees.

import { unique } from '../../basics/collections.ts';
import { child, parentOf } from '../../basics/paths.ts';
import { readEntry } from '../../files/disk.ts';
import { type Stamps, stampOfReplaced } from '../../files/stamps.ts';
import { type ExcludeFile, fromLatin1, parseExclude } from '../../git/exclude-block.ts';
import { type GitLayout, gitLayoutOf } from '../../git/layout.ts';
import type { GitSite } from '../../git/run.ts';
import { type Vocabulary, vocabularyOf } from '../../kinds/vocabulary.ts';
import type { Session } from '../../settings/session.ts';
import type { Entry } from '../../snapshot/world.ts';
import { installationId } from '../../state/installation-id.ts';
import type { Questions } from './questions.ts';
import { Worktree } from './worktrees.ts';

export interface Checkout extends GitSite {
  layout: GitLayout;
  /** Whether git has written its index since the checkout was opened. */
  hasMoved(): boolean;
  excludePath: string;
  /** Anything but a file or nothing means that no bridge can be hidden. */
  excludeEntry: Entry;
  exclude: ExcludeFile;
  /** This installation's id in the exclude block. */
  installation: string;
  own: Worktree;
  siblings: Worktree[];
}

function looksLikeBridge({ files, folders }: Vocabulary, name: string): boolean {
  const isSlot = files.some((slot) => name === slot || name.endsWith(`/${slot}`));
  return isSlot || folders.some((folder) => `/${name}`.includes(`/${folder}/`));
}

/** `recorded` are the relative paths of the bridges that we remember making. */
export function openCheckout(
  session: Session,
  root: string,
  recorded: ReadonlySet<string>,
  stamps: Stamps,
  questions: Questions,
): Checkout {
  const vocabulary = vocabularyOf(session.catalogue);
  const layout = gitLayoutOf(root, stamps);
  const indexStamp = (): number => stampOfReplaced(child(layout.gitDir, 'index'));
  const opened = indexStamp();
  const excludePath = child(layout.commonDir, 'info/exclude');
  const info = readEntry(parentOf(excludePath), stamps);
  const isReachable = info.kind === 'folder' || info.kind === 'absent';
  const excludeEntry: Entry = isReachable
    ? readEntry(excludePath, stamps)
    : { kind: 'unreadable', cause: 'info is not a folder' };
  const exclude = parseExclude(
    excludeEntry,
    (name) => recorded.has(name) || looksLikeBridge(vocabulary, name),
    layout.composes,
  );
  if (info.kind === 'absent') exclude.made = 'folder';
  const worktreeAt = (folder: string): Worktree => new Worktree(session, folder, stamps, questions);
  return {
    root,
    env: session.machine.env,
    layout,
    hasMoved: () => indexStamp() !== opened,
    excludePath,
    excludeEntry,
    exclude,
    installation: installationId(session.places),
    own: worktreeAt(root),
    siblings: layout.siblings.map(worktreeAt),
  };
}

/** The user's own lines of info/exclude. */
export function ownExcludes({ exclude }: Checkout): string {
  return fromLatin1(exclude.rest);
}

export function neededByOthers({ exclude, installation }: Checkout): string[] {
  return unique(Object.entries(exclude.needs).flatMap(([id, names]) => (id === installation ? [] : names)));
}
