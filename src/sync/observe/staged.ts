// Git's index as a tree of files: what a commit would hold if it were made now.

import { resolve } from 'node:path';
import { child, isWithin, nameOf, parentOf } from '../../basics/paths.ts';
import { MAX_FILE_BYTES, TOO_LARGE } from '../../files/disk.ts';
import { isEntered } from '../../files/folders.ts';
import { gitignoreLayers, verdictOn } from '../../files/ignore-patterns.ts';
import { listStaged, readObjects, type Staged } from '../../git/queries.ts';
import type { GitSite } from '../../git/run.ts';
import { vocabularyOf } from '../../kinds/vocabulary.ts';
import { REPOSITORY_SETTINGS } from '../../scopes/repository.ts';
import { repositorySettings } from '../../settings/repository.ts';
import type { RepositorySettings } from '../../settings/schema.ts';
import type { Session } from '../../settings/session.ts';
import { ABSENT, type Entry, type Files, FOLDER, fileFromBytes, fileOf } from '../../snapshot/world.ts';
import { enclosingCheckout, type Project, sessionIn } from '../project.ts';
import { exclusions, type Observation, observe } from './observe.ts';
import { Questions } from './questions.ts';

const UNREAD = fileOf('');

export class StagedFiles implements Files {
  /** Files are read only inside its `settle`. */
  readonly questions = new Questions();
  readonly staged: ReadonlyMap<string, Staged>;
  private readonly root: string;
  private readonly listings = new Map<string, Set<string>>();
  private readonly read: (path: string) => Entry;

  private constructor(site: GitSite, entries: readonly Staged[]) {
    this.root = site.root;
    this.staged = new Map(entries.map((entry) => [child(site.root, entry.name), entry]));
    for (let path of this.staged.keys())
      for (; path !== '/' && !this.listings.get(parentOf(path))?.has(nameOf(path)); path = parentOf(path))
        this.listings.getOrInsertComputed(parentOf(path), () => new Set()).add(nameOf(path));
    this.read = this.questions.about<Entry>(UNREAD, async (paths) => {
      const wanted = paths.map((path) => this.staged.get(path) as Staged);
      const objects = await readObjects(
        site,
        wanted.map(({ object }) => object),
      );
      return objects.map((bytes, index): Entry => {
        if (!bytes) return { kind: 'unreadable', cause: 'git does not have it' };
        if (bytes.length > MAX_FILE_BYTES) return TOO_LARGE;
        return wanted[index]?.kind === 'link' ? { kind: 'link', target: bytes.toString() } : fileFromBytes(bytes);
      });
    });
  }

  static async of({ machine }: Session, root: string): Promise<StagedFiles> {
    // For `git commit --all` or a commit of some paths, git gives its hooks another index.
    const { GIT_INDEX_FILE: named } = process.env;
    const isForHook = named !== undefined && enclosingCheckout(process.cwd()) === root;
    const site = { root, env: { ...machine.env, ...(isForHook && { GIT_INDEX_FILE: resolve(named) }) } };
    return new StagedFiles(site, await listStaged(site));
  }

  async settings(): Promise<RepositorySettings> {
    await this.questions.settle(() => this.entry(child(this.root, REPOSITORY_SETTINGS)));
    return repositorySettings(this, this.root);
  }

  entry(path: string): Entry {
    const kind = this.staged.get(path)?.kind;
    if (kind === 'submodule' || this.listings.has(path)) return FOLDER;
    return kind ? this.read(path) : ABSENT;
  }

  list(folder: string): string[] {
    return [...(this.listings.get(folder) ?? [])].sort();
  }

  foldersIn(folder: string): string[] {
    return this.list(folder)
      .map((name) => child(folder, name))
      .filter((path) => this.listings.has(path));
  }
}

/** The folders that a walk of a fresh clone would enter, parents first. */
function walk(session: Session, project: Project, files: StagedFiles, own: RepositorySettings): string[] {
  const { telltales } = vocabularyOf(session.catalogue);
  const isExcluded = exclusions(session, project, own.exclude);
  const textAt = (path: string): string | undefined => {
    const entry = files.entry(path);
    return entry.kind === 'file' ? entry.text : undefined;
  };
  const gitignores = gitignoreLayers(project.root, textAt, false);
  const from = (folder: string): string[] => [
    folder,
    ...files
      .foldersIn(folder)
      .filter((inner) => isEntered({ isWorkspace: false, telltales }, nameOf(inner)) && !isExcluded(inner))
      .filter((inner) => verdictOn(`${inner}/`, gitignores(folder)) !== 'ignored')
      .flatMap(from),
  ];
  return from(project.root);
}

export async function observeStaged(
  session: Session,
  project: Project,
  files: StagedFiles,
  own: RepositorySettings,
): Promise<Observation> {
  const { root } = project;
  const { telltales } = vocabularyOf(session.catalogue);
  const observation = await observe(session, project, {
    readOnly: true,
    only: { marked: [], nested: [] },
    own,
    questions: files.questions,
  });
  const { snapshot } = observation;
  const folders = await files.questions.settle(() => walk(sessionIn(session, project), project, files, own));
  const { world, git } = snapshot;
  // What lies outside the repository is as it is on disk.
  const holderOf = (path: string): Files => (isWithin(root, path) ? files : world.files);
  return {
    ...observation,
    snapshot: {
      ...snapshot,
      world: {
        ...world,
        files: { entry: (path) => holderOf(path).entry(path), list: (path) => holderOf(path).list(path) },
      },
      git: {
        ...git,
        tracked(path) {
          const kind = files.staged.get(path)?.kind;
          return kind === 'submodule' ? undefined : kind;
        },
        ignored: () => false,
      },
      folders: folders.filter((folder) => files.list(folder).some((name) => telltales.has(name))),
      everyFolder: () => folders.map((folder) => folder.slice(root.length)),
      twins: {},
      twinEditors: [],
      newcomers: {},
      recentEdits: [],
    },
  };
}
