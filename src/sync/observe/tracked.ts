// What git tracks of the files that can have to do with instructions, cached by the stamp of its index.

import { memoised, unique } from '../../basics/collections.ts';
import { nameOf, parentOf } from '../../basics/paths.ts';
import { stampAt, UNSETTLED } from '../../files/stamps.ts';
import { asGitSees, type GitLayout } from '../../git/layout.ts';
import { listTracked, type Tracked } from '../../git/queries.ts';
import { type Vocabulary, vocabularyOf } from '../../kinds/vocabulary.ts';
import { ROOT_SOURCE_NAMES } from '../../scopes/repository.ts';
import type { Session } from '../../settings/session.ts';
import { type Caching, readCache, writeCache } from '../pass/cache.ts';

/** Git tries each pattern on each file, so two broad ones stand for all that start with a dot, and `wanted` narrows them. */
function selectionFor({ files, folders }: Vocabulary): { patterns: string[]; wanted: RegExp } {
  const names = [...files, ...ROOT_SOURCE_NAMES].filter((path) => !path.endsWith('.md')).map(nameOf);
  const endings = unique([...names, ...folders.map((folder) => `${folder}/*`)]);
  const asRegExp = (ending: string): string => `${ending.split('*').map(RegExp.escape).join('.*')}$`;
  return {
    patterns: ['*.md', '*.mdc', '.*', '*/.*', ...endings.filter((each) => each[0] !== '.').map((each) => `*${each}`)],
    wanted: new RegExp(['.md', '.mdc', ...endings].map(asRegExp).join('|'), 'is'),
  };
}

const selectionOf: typeof selectionFor = memoised(selectionFor);

function foldersAbove(names: Iterable<string>): Set<string> {
  const folders = new Set<string>();
  for (const name of names)
    for (let folder = parentOf(`/${name}`); !folders.has(folder); folder = parentOf(folder)) folders.add(folder);
  return folders;
}

/** Answers by any spelling that git takes for the same name. Names are relative to the checkout. */
export class TrackedFiles {
  private readonly layout: GitLayout;
  private readonly byKey: Map<string, [string, Tracked[string]]>;
  private folders: Set<string> | undefined;

  constructor(tracked: Tracked, layout: GitLayout) {
    this.layout = layout;
    this.byKey = new Map(Object.entries(tracked).map((entry) => [this.keyOf(entry[0]), entry]));
  }

  stateOf(name: string): Tracked[string] | undefined {
    return this.byKey.get(this.keyOf(name))?.[1];
  }

  /** As it is spelt in the index. */
  spellingOf(name: string): string {
    return this.byKey.get(this.keyOf(name))?.[0] ?? asGitSees(this.layout, name);
  }

  hasAnyIn(folder: string): boolean {
    this.folders ??= foldersAbove(this.byKey.keys());
    return this.folders.has(`/${this.keyOf(folder)}`);
  }

  hasConflicts(): boolean {
    return this.byKey.values().some(([, state]) => state === 'unmerged');
  }

  private keyOf(name: string): string {
    return asGitSees(this.layout, this.layout.ignoresCase ? name.toLowerCase() : name);
  }
}

export async function trackedIn(
  session: Session,
  root: string,
  layout: GitLayout,
  { readOnly }: Caching,
): Promise<TrackedFiles> {
  const stamp = stampAt(`${layout.gitDir}/index`);
  const cached = readCache(session, 'tracked', root);
  if (cached?.stamp === stamp) return new TrackedFiles(cached.tracked, layout);
  const { patterns, wanted } = selectionOf(vocabularyOf(session.catalogue));
  const listed = await listTracked(
    { root, env: session.machine.env },
    patterns.map((each) => (layout.ignoresCase ? `:(icase)${each}` : each)),
  );
  const tracked = Object.fromEntries(Object.entries(listed).filter(([name]) => wanted.test(name)));
  if (!readOnly && stamp !== UNSETTLED) writeCache(session, 'tracked', root, { stamp, tracked });
  return new TrackedFiles(tracked, layout);
}
