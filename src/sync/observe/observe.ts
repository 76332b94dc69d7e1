// Takes the snapshot of one project.

import { unique } from '../../basics/collections.ts';
import { digest } from '../../basics/digest.ts';
import { absoluteIn, child, expandHome, inside, isWithin } from '../../basics/paths.ts';
import { Disk, isCheckout } from '../../files/disk.ts';
import { type FolderIndex, foldersIn } from '../../files/folders.ts';
import { layerOf, verdictOn } from '../../files/ignore-patterns.ts';
import { slowDisksBelow } from '../../files/mounts.ts';
import { type Stamps, stampAt } from '../../files/stamps.ts';
import { valueAt } from '../../formats/settings/files.ts';
import { type Operation, operationIn } from '../../git/operations.ts';
import { KINDS } from '../../kinds/index.ts';
import { vocabularyOf } from '../../kinds/vocabulary.ts';
import { REPOSITORY_SETTINGS } from '../../scopes/repository.ts';
import { repositorySettings } from '../../settings/repository.ts';
import type { RepositorySettings } from '../../settings/schema.ts';
import type { Session } from '../../settings/session.ts';
import { agentsNamed } from '../../settings/settings.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { approvalsFile, readApprovals } from '../../state/approvals.ts';
import { textFromHistory } from '../../state/history.ts';
import type { Places } from '../../state/places.ts';
import { type RepositoryRecord, readRecord, recentEditsIn, recordFile, withPaths } from '../../state/records.ts';
import { type Caching, foldersOf } from '../pass/cache.ts';
import { type Project, sessionIn, toolHomes } from '../project.ts';
import { type Checkout, neededByOthers, openCheckout, ownExcludes } from './checkout.ts';
import { gitFactsOf, NO_GIT, personalGitFacts } from './git-facts.ts';
import { Questions } from './questions.ts';
import { trackedIn } from './tracked.ts';
import { worldOf } from './worlds.ts';

export interface Observation {
  project: Project;
  snapshot: Snapshot;
  record: RepositoryRecord;
  /** False when the repository or the user's settings opt it out. */
  enabled: boolean;
  /** Only the personal project has none. */
  index?: FolderIndex;
  /** The projects found inside it. */
  nested: readonly string[];
  checkout?: Checkout;
  /** Whether git has left a file of ours or a source in conflict. */
  hasConflicts: boolean;
  /** The snapshot's `git` answers only inside `questions.settle`. */
  questions: Questions;
  /** Grows as the snapshot is read. */
  stamps: Stamps;
  /** The session's. */
  fingerprint: string;
}

/** Where other programs keep their files: in the home folder, Go's downloaded modules, and a Mac's bundles. */
const PROGRAMS_OWN_AT_HOME = ['Library', 'Applications'];
const PROGRAMS_OWN = /\/pkg\/mod$|@v\d+\.\d+\.\d+[^/]*$|\.(app|photoslibrary|musiclibrary|tvlibrary)$/;

function isProgramsOwn(home: string, folder: string): boolean {
  const hasTheName = PROGRAMS_OWN.test(folder) || PROGRAMS_OWN_AT_HOME.includes(inside(home, folder));
  return hasTheName && !isCheckout(folder);
}

/** Settings may exclude a folder by its path, or by a pattern that applies inside every project and workspace. */
export function exclusions(
  { settings, places }: Session,
  { root, kind }: Project,
  patterns: readonly string[] = [],
): (folder: string) => boolean {
  const named = settings.exclude
    .filter((entry) => /^[~/]/.test(entry))
    .map((entry) => expandHome(places.home, entry).replace(/\/+$/, ''));
  const paths = [...named, ...toolHomes(places).filter((own) => kind === 'workspace' || isWithin(root, own))];
  const layers = layerOf(root, [...patterns, ...settings.exclude]);
  const isPassedOver = (folder: string): boolean =>
    verdictOn(`${folder}/`, layers) === 'ignored' || (kind === 'workspace' && isProgramsOwn(places.home, folder));
  return (folder) => paths.some((path) => isWithin(path, folder)) || (folder !== root && isPassedOver(folder));
}

export interface Observing extends Caching {
  /** Stands in for the repository's own settings. */
  own?: RepositorySettings;
  /** For a caller that has questions of its own. */
  questions?: Questions;
}

/** What is found by walking a project and asking git. */
interface Survey
  extends Pick<Observation, 'enabled' | 'index' | 'nested' | 'checkout' | 'hasConflicts'>,
    Pick<Snapshot, 'git' | 'folders'> {
  own: RepositorySettings;
}

async function survey(
  session: Session,
  { root, kind }: Project,
  disk: Disk,
  record: RepositoryRecord,
  questions: Questions,
  caching: Observing,
): Promise<Survey> {
  if (kind === 'personal')
    return {
      enabled: true,
      own: {},
      git: personalGitFacts(session, disk.stamps, questions),
      folders: [root],
      nested: [],
      hasConflicts: false,
    };
  const recorded = new Set(Object.keys(record.bridges));
  const checkout = kind === 'git' ? openCheckout(session, root, recorded, disk.stamps, questions) : undefined;
  const tracked = checkout && (await trackedIn(session, root, checkout.layout, caching));
  const own = kind === 'workspace' ? {} : (caching.own ?? repositorySettings(disk, root));
  const isExcluded = exclusions(session, { root, kind }, own.exclude);

  const [excludes, ignoresCase] = [checkout && ownExcludes(checkout), checkout?.layout.ignoresCase ?? false];
  const { telltales } = vocabularyOf(session.catalogue);
  const ignores = layerOf(root, excludes, ignoresCase);
  const isWorkspace = kind === 'workspace';
  const walk = {
    root,
    ignores,
    ignoresCase,
    isExcluded,
    telltales,
    isWorkspace,
    slowDisks: isWorkspace ? slowDisksBelow(root) : [],
  };
  const index = foldersOf(
    session,
    walk,
    digest(JSON.stringify([kind, excludes, ignoresCase, own.exclude, toolHomes(session.places)])),
    caching,
  );

  const git = checkout && tracked ? gitFactsOf(session, checkout, disk, tracked, questions) : NO_GIT;
  // The walk does not know git's own settings, so git has the last word on a folder with nothing tracked in it.
  const unlessIgnored = (names: readonly string[]): string[] =>
    names
      .filter((name) => name === '' || tracked?.hasAnyIn(name.slice(1)) || !git.ignored(root + name))
      .map((name) => root + name);
  return {
    ...(await questions.settle(() => ({ folders: unlessIgnored(index.marked), nested: unlessIgnored(index.nested) }))),
    own,
    checkout,
    index,
    // What lies in another repository inside this one is not this one's to share.
    git: { ...git, ignored: (path) => index.nested.some((name) => isWithin(root + name, path)) || git.ignored(path) },
    enabled: own.enabled !== false && !isExcluded(root),
    hasConflicts: tracked?.hasConflicts() ?? false,
  };
}

/** Read and stamped only when a plan asks. */
function approvalsFor(places: Places, folder: string, stamps: Stamps): Snapshot['approved'] {
  let known: Set<string> | undefined;
  const read = (): Set<string> => {
    const file = approvalsFile(places, folder);
    stamps.set(file, stampAt(file));
    return new Set(readApprovals(file));
  };
  return {
    has(fingerprint): boolean {
      known ??= read();
      return known.has(fingerprint);
    },
  };
}

export async function observe(shared: Session, project: Project, caching: Observing = {}): Promise<Observation> {
  const session = sessionIn(shared, project);
  const { places, catalogue, settings, agents } = session;
  const { root, kind } = project;
  const isPersonal = kind === 'personal';
  const stamps: Stamps = new Map([[recordFile(places, root), stampAt(recordFile(places, root))]]);
  const record = readRecord(places, root);
  const disk = new Disk(isPersonal ? undefined : root, stamps);
  const { questions = new Questions() } = caching;
  const { own, git, folders, ...found } = await survey(session, project, disk, record, questions, caching);
  const { index, checkout } = found;

  const claimed = [...Object.keys(record.bridges), ...(checkout?.exclude.paths ?? [])].map((name) =>
    absoluteIn(root, name),
  );
  const snapshot: Snapshot = {
    scope: isPersonal ? 'personal' : 'repository',
    world: worldOf(project, session.user, disk, checkout?.layout),
    git,
    folders,
    repositories: kind === 'plain' ? found.nested : [],
    everyFolder: () => (index ? foldersIn(index) : []),
    claimed: unique(claimed).filter((path) => !index?.nested.some((folder) => isWithin(root + folder, path))),
    twins: Object.fromEntries(
      Object.entries(record.twins).map(([name, hash]) => {
        const source = record.twinSources?.[name];
        return [child(root, name), { hash, source: source && absoluteIn(root, source) }];
      }),
    ),
    twinEditors: (record.twinEditors ?? []).map((name) => child(root, name)),
    newcomers: withPaths(record.newcomers ?? {}, (name) => absoluteIn(root, name)),
    recentEdits: recentEditsIn(record).map((edit) => ({ ...edit, path: absoluteIn(root, edit.path) })),
    neededByOthers: checkout ? neededByOthers(checkout).map((name) => child(root, name)) : [],
    serverFiles: Object.keys(record.bridges).flatMap((name) =>
      record.bridges[name]?.holdsServers ? child(root, name) : [],
    ),
    entries: (record.entries ?? []).map((entry) => ({ ...entry, path: absoluteIn(root, entry.path) })),
    approved: approvalsFor(places, checkout?.layout.commonDir ?? root, stamps),
    textFromHistory: (hash) => textFromHistory(places, hash),
    catalogue,
    // A pinned strategy is one of the tool's bridges in a project.
    agents: isPersonal
      ? agents.map((agent) => (agent.pin === 'native' ? agent : { ...agent, pin: undefined }))
      : agents,
    team: own.commit ? agentsNamed(catalogue, own.tools ?? [], REPOSITORY_SETTINGS) : [],
    preferences: {
      symlinks: settings.symlinks && checkout?.layout.symlinks !== false && !record.refusesSymlinks,
      mirrorTwins: settings.mirrorTwins,
      maxAddedKiB: settings.maxAddedKiB,
      kindsOff: KINDS.map(({ name }) => name).filter((name) => valueAt(settings, name) === false),
    },
  };
  return { ...found, project, snapshot, record, questions, stamps, fingerprint: session.fingerprint };
}

/** What git is in the middle of just now. */
export async function operationUnderWay({ checkout, hasConflicts }: Observation): Promise<Operation | undefined> {
  return (
    checkout && ((await operationIn(checkout, checkout.layout)) ?? (hasConflicts ? { name: 'a conflict' } : undefined))
  );
}
