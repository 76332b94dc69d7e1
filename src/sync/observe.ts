// Takes the snapshot of one project.
import type { Entry, World } from '../model/world.ts';
import type { GitFacts, Snapshot } from '../plan/snapshot.ts';
import { Disk, readEntry } from '../repo/disk.ts';
import { canBeListed, type ExcludeFile, fromLatin1, parseExclude } from '../repo/exclude-block.ts';
import { type FolderIndex, indexFolders, isCurrent } from '../repo/folders.ts';
import { isIgnoredByGit, listTracked, type Tracked, textAtHead } from '../repo/git.ts';
import { type GitLayout, gitLayoutOf } from '../repo/git-layout.ts';
import { gitignoreLayers, globalIgnoreText, type IgnoreLayer, layerOf, verdictOn } from '../repo/ignores.ts';
import { enclosingCheckout, type Project } from '../repo/project.ts';
import { type Stamps, stampAt } from '../repo/stamps.ts';
import { Worktree } from '../repo/worktrees.ts';
import { recallText } from '../store/history.ts';
import { type RepositoryRecord, readRecord, recordFile } from '../store/records.ts';
import { agentsNamed, parseRepositorySettings } from '../store/settings.ts';
import type { RepositorySettings } from '../store/settings-schema.ts';
import { remember } from '../text/collections.ts';
import { digest } from '../text/digest.ts';
import { Refusal } from '../text/errors.ts';
import { tidy } from '../text/markdown.ts';
import { child, expandHome, inside, isWithin, nameOf, parentOf } from '../text/paths.ts';
import { REPOSITORY_SETTINGS, type Vocabulary, vocabularyOf } from '../tools/vocabulary.ts';
import { readCache, writeCache } from './cache.ts';
import type { Session } from './session.ts';

export interface Checkout {
  layout: GitLayout;
  excludePath: string;
  excludeEntry: Entry;
  exclude: ExcludeFile;
  own: Worktree;
  siblings: Worktree[];
}

export interface Observation {
  project: Project;
  snapshot: Snapshot;
  record: RepositoryRecord;
  /** False when the repository or the user's settings opt it out. */
  enabled: boolean;
  index?: FolderIndex;
  checkout?: Checkout;
  /** Grows as the snapshot is read. */
  stamps: Stamps;
}

export interface Looking {
  /** Leaves the cache as it is. */
  readOnly?: boolean;
  /** Takes the last folder index as it is, when the caller knows that only a file's text changed. */
  sameFolders?: boolean;
}

const NO_GIT: GitFacts = {
  tracked: () => undefined,
  ignored: () => false,
  unhideable: () => false,
  committedText: () => undefined,
};

export function absoluteIn(root: string, name: string): string {
  return name.startsWith('/') ? name : child(root, name);
}

function isBridgePath({ slots, skillFolders }: Vocabulary, record: RepositoryRecord, path: string): boolean {
  const isSlot = slots.some((slot) => path === slot || path.endsWith(`/${slot}`));
  return (
    isSlot ||
    nameOf(path).startsWith('agentsync') ||
    skillFolders.some((folder) => isWithin(folder, path)) ||
    path in record.bridges
  );
}

function checkoutAt(root: string, vocabulary: Vocabulary, record: RepositoryRecord, stamps: Stamps): Checkout {
  const layout = gitLayoutOf(root, stamps);
  const excludePath = child(layout.commonDir, 'info/exclude');
  const info = readEntry(parentOf(excludePath), stamps);
  const excludeEntry =
    info.kind === 'folder' ? readEntry(excludePath, stamps) : info.kind === 'file' ? { kind: 'folder' as const } : info;
  const exclude = parseExclude(excludeEntry, (path) => isBridgePath(vocabulary, record, path));
  if (info.kind === 'absent') exclude.made = 'folder';
  const [own, ...siblings] = [root, ...layout.siblings].map((each) => new Worktree(each, vocabulary, stamps)) as [
    Worktree,
    ...Worktree[],
  ];
  return { layout, excludePath, excludeEntry, exclude, own, siblings };
}

function gitFactsOf(
  disk: Disk,
  root: string,
  checkout: Checkout,
  vocabulary: Vocabulary,
  base: { global: IgnoreLayer[]; info: IgnoreLayer[] },
): GitFacts {
  let tracked: Tracked | undefined;
  const committed = new Map<string, string | null>();
  const gitignores = gitignoreLayers(root, (path) => {
    const entry = disk.entry(path);
    return entry.kind === 'file' ? entry.text : undefined;
  });
  const canHide = checkout.excludeEntry.kind === 'file' || checkout.excludeEntry.kind === 'absent';
  const facts: GitFacts = {
    tracked(path) {
      tracked ??= listTracked(root, vocabulary);
      const name = inside(root, path);
      return Object.hasOwn(tracked, name) ? tracked[name] : undefined;
    },
    ignored: (path) =>
      verdictOn(path, [...base.global, ...base.info, ...gitignores(parentOf(path))]) === 'ignored' &&
      !facts.tracked(path),
    unhideable(path) {
      if (!canHide || !canBeListed(inside(root, path))) return true;
      if (verdictOn(path, [...base.info, ...gitignores(parentOf(path))]) === 'unignored') return true;
      return checkout.siblings.some((sibling) => sibling.holderOf(inside(root, path)) === 'person');
    },
    committedText: (path) =>
      remember(committed, path, () => {
        const text = facts.tracked(path) ? textAtHead(root, path) : undefined;
        return text === undefined ? null : tidy(text);
      }) ?? undefined,
  };
  return facts;
}

/** A tool's folder may lie in a dotfiles repository, where a bridge would show up unless git ignores it already. */
const PERSONAL_GIT: GitFacts = {
  ...NO_GIT,
  unhideable(path) {
    const checkout = enclosingCheckout(parentOf(path));
    return checkout !== undefined && !isIgnoredByGit(checkout, path);
  },
};

function repositorySettings(disk: Disk, root: string): RepositorySettings {
  const entry = disk.entry(child(root, REPOSITORY_SETTINGS));
  if (entry.kind === 'absent' || disk.list(root).length === 0) return {};
  if (entry.kind === 'file' && !entry.bytes) return parseRepositorySettings(entry.text);
  throw new Refusal(`${REPOSITORY_SETTINGS} is not a regular UTF-8 file.`);
}

/** Settings may exclude a folder by its path, or by a pattern that applies inside every project and workspace. */
function exclusions(
  { settings, places }: Session,
  root: string,
  patterns: readonly string[] = [],
): (folder: string) => boolean {
  const paths = settings.exclude
    .filter((entry) => /^[~/]/.test(entry))
    .map((entry) => expandHome(places.home, entry).replace(/\/+$/, ''));
  const layers = layerOf(root, [...patterns, ...settings.exclude]);
  return (folder) =>
    paths.some((path) => isWithin(path, folder)) || (folder !== root && verdictOn(`${folder}/`, layers) === 'ignored');
}

function folderIndex(
  session: Session,
  project: Project,
  looking: Looking,
  rules: string,
  walk: Pick<Parameters<typeof indexFolders>[0], 'ignores' | 'isExcluded'>,
): FolderIndex {
  const { root, kind } = project;
  const cached = readCache(session, 'folders', root);
  const previous = cached?.rules === rules ? cached.index : undefined;
  if (previous && (looking.sameFolders || isCurrent(root, previous))) return previous;
  const index = indexFolders(
    { ...walk, root, telltales: vocabularyOf(session.catalogue).telltales, isWorkspace: kind === 'workspace' },
    previous,
  );
  if (!looking.readOnly) writeCache(session, 'folders', root, { rules, index });
  return index;
}

/** Enough to ask the model what a tool loads, without looking for sources or running git. */
export function worldOf(
  { places, machine }: Pick<Session, 'places' | 'machine'>,
  { root, kind }: Project,
  files: Disk,
  layout?: GitLayout,
): World {
  return {
    files,
    root,
    git: kind === 'git',
    mainCheckout: layout?.mainCheckout,
    user: { home: places.home, env: machine.env },
  };
}

export function observe(session: Session, project: Project, looking: Looking = {}): Observation {
  const { places, catalogue, settings, machine } = session;
  const { root, kind } = project;
  const vocabulary = vocabularyOf(catalogue);
  const stamps: Stamps = new Map([[recordFile(places, root), stampAt(recordFile(places, root))]]);
  const record = readRecord(places, root);
  // The home folder changes too often for its listing to be worth depending on.
  const disk = new Disk(kind === 'personal' ? '/nonexistent' : root, stamps);
  const checkout = kind === 'git' ? checkoutAt(root, vocabulary, record, stamps) : undefined;
  const own = kind === 'git' || kind === 'plain' ? repositorySettings(disk, root) : {};
  const isExcluded = exclusions(session, root, own.exclude);

  const globalText = checkout
    ? globalIgnoreText(places.home, machine.env.XDG_CONFIG_HOME ?? child(places.home, '.config'), stamps)
    : '';
  const infoText = fromLatin1(checkout?.exclude.rest ?? '');
  const base = { global: layerOf(root, globalText), info: layerOf(root, infoText) };
  const rules = digest(JSON.stringify([kind, globalText, infoText, own.exclude]));
  const index =
    kind === 'personal'
      ? undefined
      : folderIndex(session, project, looking, rules, { ignores: [...base.global, ...base.info], isExcluded });

  const claimed = [...Object.keys(record.bridges), ...(checkout?.exclude.paths ?? [])].map((name) =>
    absoluteIn(root, name),
  );
  const snapshot: Snapshot = {
    world: worldOf(session, project, disk, checkout?.layout),
    git: checkout ? gitFactsOf(disk, root, checkout, vocabulary, base) : kind === 'personal' ? PERSONAL_GIT : NO_GIT,
    folders: index?.marked.map((folder) => root + folder) ?? [],
    claimed: claimed.filter((path) => !index?.nested.some((folder) => isWithin(root + folder, path))),
    twins: Object.fromEntries(Object.entries(record.twins).map(([name, hash]) => [child(root, name), hash])),
    recall: (hash) => recallText(places, hash),
    catalogue,
    agents: session.agents,
    team: own.commit ? agentsNamed(catalogue, own.tools ?? [], REPOSITORY_SETTINGS) : [],
    preferences: {
      ...settings,
      symlinks: settings.symlinks && checkout?.layout.symlinks !== false && !record.refusesSymlinks,
    },
  };
  return { project, snapshot, record, enabled: own.enabled !== false && !isExcluded(root), index, checkout, stamps };
}
