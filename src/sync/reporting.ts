// Builds the report of a pass: of one that ran, one that has to wait for git, and one that failed.
import { note, type Problem, problem } from '../plan/outcome.ts';
import { PERSONAL_SOURCE } from '../plan/personal.ts';
import type { Plan } from '../plan/plan.ts';
import { operationIn } from '../repo/git-layout.ts';
import type { Project } from '../repo/project.ts';
import { ANY_FOLDER, NOT_THERE } from '../repo/stamps.ts';
import { unique } from '../text/collections.ts';
import { causeOf, codeOf, Refusal } from '../text/errors.ts';
import { chain, child, inside, isWithin, parentOf } from '../text/paths.ts';
import { listed, shellWord } from '../text/words.ts';
import type { Observation } from './observe.ts';
import { blankReport, type Report } from './report.ts';

const MAX_WORKSPACE_WATCHES = 500;
const STUCK_LOCK_MS = 10 * 60_000;

/** In a workspace a new project can appear anywhere, and most likely near the top. */
function likelyFolders({ project, index }: Observation): string[] {
  if (!index || project.kind !== 'workspace') return index?.marked ?? [];
  const nested = new Set(index.nested);
  const depthOf = (folder: string): number => folder.split('/').length;
  return index.folders
    .filter((folder) => !nested.has(folder))
    .sort((a, b) => depthOf(a) - depthOf(b))
    .slice(0, MAX_WORKSPACE_WATCHES);
}

function spineOf(observation: Observation, plan: Plan | undefined): Report['watch'] {
  const { project, checkout, stamps } = observation;
  const { root, kind } = project;
  const isContent = (path: string): boolean =>
    kind === 'personal'
      ? !path.includes('/agentsync/repositories/')
      : isWithin(root, parentOf(path)) && !path.includes('/.git/', root.length);
  const read = [...stamps].filter(([path, stamp]) => stamp !== NOT_THERE && stamp !== ANY_FOLDER && isContent(path));
  const files = unique([...read.map(([path]) => path), ...(plan?.bridges.map(({ path }) => path) ?? [])]);
  // The home folder is too busy to watch, and the personal source may not exist yet.
  if (kind === 'personal') return { files: unique([child(root, PERSONAL_SOURCE), ...files]), folders: [] };
  const holders = unique([...likelyFolders(observation).map((folder) => root + folder), ...files.map(parentOf)]);
  const folders = unique([root, ...holders.flatMap((folder) => chain(root, folder))]);
  // Only the first worktree makes a mark in git's own folder.
  const worktrees = checkout?.layout.siblings.length ? [child(checkout.layout.commonDir, 'worktrees')] : [];
  return { files, folders: [...folders, ...worktrees], gitDir: checkout?.layout.gitDir };
}

function unreadableFolders({ project: { root, kind }, index }: Observation): Problem[] {
  const entries = Object.entries(index?.unreadable ?? {});
  const [first] = entries;
  if (!first) return [];
  const names = entries.map(([folder]) => inside(root, root + folder));
  const found = unreadable(listed(names), first[1]);
  // In a workspace it may be a whole repository; in a repository it is most often a container's volume.
  return [{ ...found, path: names[0], severity: kind === 'workspace' ? 'problem' : 'note' }];
}

function unreadable(subject: string, cause: string): Problem {
  const message = `${subject} cannot be read: ${cause}.`;
  return process.platform === 'darwin' && cause === 'operation not permitted'
    ? problem(
        'denied',
        message,
        'macOS denies this folder: give Node Full Disk Access in System Settings, or move the folder.',
      )
    : problem('unreadable', message, 'Make it readable, or add it to the "exclude" setting.');
}

export function reportOn(
  observation: Observation,
  state: Report['state'],
  problems: readonly Problem[],
  plan?: Plan,
): Report {
  const { project, index, checkout } = observation;
  const isMain = checkout && checkout.layout.gitDir === checkout.layout.commonDir;
  return {
    ...blankReport(project, state, [...problems, ...unreadableFolders(observation)]),
    sources: plan?.sources.map(({ folder, doc }) => ({ folder, path: doc.path })) ?? [],
    bridges:
      plan?.bridges.map(({ path, folder, strategy, tool, reason }) => ({ path, folder, strategy, tool, reason })) ?? [],
    nested: unique([
      ...(index?.nested.map((folder) => project.root + folder) ?? []),
      ...(isMain ? checkout.layout.siblings : []),
    ]),
    watch: spineOf(observation, plan),
  };
}

export function busyReport(observation: Observation): Report | undefined {
  const operation = observation.checkout && operationIn(observation.checkout.layout);
  if (!operation) return undefined;
  const stuck = operation.marker.endsWith('.lock') && Date.now() - operation.since > STUCK_LOCK_MS;
  const waiting = stuck
    ? problem(
        'git-busy',
        "Git's index has been locked for over ten minutes.",
        `If no git command is running: rm ${shellWord(operation.marker)}`,
      )
    : note('git-busy', `Git is in the middle of ${operation.name}, so nothing is written.`, 'Finish or abort it.');
  return reportOn(observation, 'busy', [waiting]);
}

export function writeFailure(path: string, error: unknown): Problem {
  const isFull = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';
  const remedy = isFull ? 'Free some disk space.' : 'Make the file and its folder writable.';
  return problem('write-failed', `${path} could not be written: ${causeOf(error)}. It is as it was.`, remedy, { path });
}

function failureOf(root: string, error: unknown): Problem {
  const { syscall, path } = error as NodeJS.ErrnoException;
  if (error instanceof Refusal && error.exitCode === 2)
    return problem('settings', error.message, 'Mend it; until then the repository is left as it is.');
  if (error instanceof Refusal) return problem('write-failed', error.message, 'Try again.');
  if (syscall && !/scandir|stat|realpath/.test(syscall)) return writeFailure(inside(root, path ?? 'A file'), error);
  return unreadable('It', causeOf(error));
}

export function failureReport(project: Project, error: unknown): Report {
  const failure = failureOf(project.root, error);
  const report = blankReport(project, ['unreadable', 'denied'].includes(failure.code) ? 'unreadable' : 'attention', [
    failure,
  ]);
  return { ...report, watch: { files: [], folders: project.kind === 'personal' ? [] : [project.root] } };
}
