// One pass over one project: observe, plan, apply, record. It never throws; a failure is part of its report.
import { editsUsersFile, note, type Problem, problem } from '../plan/outcome.ts';
import { planPersonal } from '../plan/personal.ts';
import { type Plan, planRepository, planWithdrawal } from '../plan/plan.ts';
import { isCurrent } from '../repo/folders.ts';
import { gitLayoutOf, operationIn } from '../repo/git-layout.ts';
import type { Project } from '../repo/project.ts';
import { ANY_FOLDER } from '../repo/stamps.ts';
import { withLock } from '../store/lock.ts';
import { writeRecord } from '../store/records.ts';
import { unique } from '../text/collections.ts';
import { causeOf, codeOf, Refusal } from '../text/errors.ts';
import { chain, inside, isWithin, parentOf } from '../text/paths.ts';
import { listed, shellWord } from '../text/words.ts';
import { applyPlan, writeFailure } from './apply.ts';
import { cachedPass, cacheReport, layoutOf, readCache } from './cache.ts';
import { linesFor, listsExactly } from './hiding.ts';
import { Journal } from './journal.ts';
import { type Observation, observe } from './observe.ts';
import { blankReport, needsAttention, type Report, summaryOf } from './report.ts';
import { restraintOn, staleProblem } from './restraint.ts';
import type { Session } from './session.ts';
import { Raced } from './writer.ts';

export interface PassOptions {
  /** `preview` and `check` write nothing. `check` sees the repository as a fresh clone would be treated. */
  mode: 'sync' | 'clean' | 'preview' | 'check';
  /** Asked for by a person: it takes up what `clean` and `undo` set aside, and adds and removes committed bridges. */
  explicit?: boolean;
  trigger: string;
  sameFolders?: boolean;
}

const MAX_ATTEMPTS = 4;
const MAX_WORKSPACE_WATCHES = 500;
const STUCK_LOCK_MS = 10 * 60_000;
const WRITE_ERRORS = ['ENOSPC', 'EDQUOT', 'EROFS'];

function cacheKey({ root, kind }: Project): string {
  return `${kind} ${root}`;
}

export function planFor({ project, snapshot, enabled }: Observation, cleaning = false): Plan {
  if (project.kind === 'personal') return planPersonal(cleaning ? { ...snapshot, agents: [] } : snapshot);
  if (cleaning) return planWithdrawal(snapshot, 'the repository was cleaned');
  return enabled && project.kind !== 'workspace'
    ? planRepository(snapshot)
    : planWithdrawal(snapshot, 'the repository is opted out');
}

export function refuseIfBusy({ project, checkout }: Observation): void {
  const operation = checkout && operationIn(checkout.layout);
  if (operation) throw new Refusal(`Git is in the middle of ${operation.name} in ${project.root}. Finish it first.`, 1);
}

function busyReport(observation: Observation): Report | undefined {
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
  return { ...surroundingsOf(observation), state: 'busy', problems: [waiting] };
}

function surroundingsOf({ project, index, checkout, stamps, record }: Observation, plan?: Plan): Report {
  const { root, kind } = project;
  const worktrees = checkout && checkout.layout.gitDir === checkout.layout.commonDir ? checkout.layout.siblings : [];
  const isContent = (path: string): boolean =>
    kind === 'personal' || (isWithin(root, path) && !path.includes('/.git/', root.length));
  const read = [...stamps]
    .filter(([path, stamp]) => stamp !== 0 && stamp !== ANY_FOLDER && path !== root && isContent(path))
    .map(([path]) => path);
  const files = unique([...read, ...(plan?.bridges.map(({ path }) => path) ?? [])]).filter(
    (path) => !path.includes('/agentsync/repositories/'),
  );
  const shallowest = (): string[] | undefined =>
    index?.folders.toSorted((a, b) => a.split('/').length - b.split('/').length).slice(0, MAX_WORKSPACE_WATCHES);
  const inner =
    (kind === 'workspace' ? shallowest()?.filter((folder) => !index?.nested.includes(folder)) : index?.marked)?.map(
      (folder) => root + folder,
    ) ?? [];
  const holders = [...inner, ...files.map(parentOf)];
  const folders = unique(
    kind === 'personal' ? holders : [root, ...unique(holders).flatMap((folder) => chain(root, folder))],
  );
  return {
    ...blankReport(project, 'synced'),
    sources: plan?.sources.length ?? 0,
    bridges: plan?.bridges.length ?? Object.keys(record.bridges).length,
    nested: unique([...(index?.nested.map((folder) => root + folder) ?? []), ...worktrees]),
    watch: { files, folders, gitDir: checkout?.layout.gitDir },
  };
}

function unreadableFolders({ project: { root, kind }, index }: Observation): Problem[] {
  const entries = Object.entries(index?.unreadable ?? {});
  const [first] = entries;
  if (!first) return [];
  const names = entries.map(([folder]) => inside(root, root + folder));
  // In a workspace it may be a whole repository; in a repository it is most often a container's volume.
  const report = kind === 'workspace' ? problem : note;
  return [
    report('unreadable', `${listed(names)} cannot be read: ${first[1]}.`, 'Make it readable, or add it to "exclude".', {
      path: names[0],
    }),
  ];
}

function stateOf({ record, enabled }: Observation, report: Report, pending: boolean): Report['state'] {
  if (needsAttention(report)) return 'attention';
  if (record.cleaned) return 'cleaned';
  if (pending) return 'pending';
  return !enabled ? 'disabled' : report.sources + report.bridges > 0 ? 'synced' : 'empty';
}

/** With `journal`, the caller holds the lock and the changes are made. */
function attempt(
  session: Session,
  project: Project,
  options: PassOptions,
  journal: Journal | undefined,
): { report: Report; again: boolean } {
  const { mode, explicit, sameFolders } = options;
  const observation = observe(session, project, { readOnly: !journal, sameFolders });
  const { record, checkout } = observation;
  const recorded = JSON.stringify(record);
  if (explicit || mode === 'check')
    Object.assign(record, { held: [], cleaned: mode === 'clean' && project.kind !== 'workspace' ? true : undefined });
  const stayOut = record.cleaned && mode !== 'clean';
  const busy = mode === 'check' || stayOut ? undefined : busyReport(observation);
  if (busy) return { report: busy, again: false };

  const plan = stayOut || project.kind === 'workspace' ? undefined : planFor(observation, mode === 'clean');
  const planned = plan?.changes ?? [];
  const restraints = planned.map((change) => {
    if (mode === 'check')
      return change.committed || editsUsersFile(change) ? staleProblem(project.root, change) : undefined;
    return explicit || !plan ? undefined : restraintOn(observation, plan, change);
  });
  // A copy must not be rewritten while its edit is kept from the source.
  const editWaits = planned.some((change, index) => restraints[index] && change.action === 'merge');
  const changes = editWaits ? [] : planned.filter((_, index) => !restraints[index]);
  // Git may have started while we were planning.
  const busyNow = journal && changes.length > 0 ? busyReport(observation) : undefined;
  if (busyNow) return { report: busyNow, again: false };

  const applied = journal && plan ? applyPlan(session.places, observation, plan, changes, journal) : undefined;
  if (journal && JSON.stringify(record) !== recorded) writeRecord(session.places, record);

  const report: Report = {
    ...surroundingsOf(observation, plan),
    problems: [
      ...(applied?.failures ?? []),
      ...restraints.flatMap((each) => each ?? []),
      ...(plan?.problems ?? []),
      ...unreadableFolders(observation),
    ],
    changes: applied?.done ?? changes.map((change) => summaryOf(project.root, change)),
    disturbed: applied?.disturbed ?? [],
  };
  const hidden = (): string[] =>
    plan?.bridges.filter(({ committed }) => !committed).map(({ path }) => inside(project.root, path)) ?? [];
  const exposed =
    !journal &&
    plan &&
    checkout &&
    plan.kept.length === 0 &&
    !listsExactly(checkout, linesFor(checkout, hidden()).lines);
  report.state = stateOf(observation, report, !journal && (changes.length > 0 || Boolean(exposed)));
  if (journal && planned.length === 0 && mode === 'sync') {
    cacheReport(
      session,
      cacheKey(project),
      { ...report, disturbed: [] },
      layoutOf(observation.index),
      observation.stamps,
    );
  }
  return { report, again: applied?.again ?? false };
}

/** Plans again when the disk changed under the last plan. The caller holds the project's lock. */
export function passUnderLock(session: Session, project: Project, options: PassOptions, journal: Journal): Report {
  const made: Report['changes'] = [];
  for (let attempts = 1; ; attempts++) {
    try {
      const { report, again } = attempt(session, project, options, journal);
      made.push(...report.changes);
      if (!again || attempts === MAX_ATTEMPTS)
        return { ...report, changes: made, state: again ? 'pending' : report.state };
    } catch (error) {
      if (!(error instanceof Raced) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Worktrees share a lock, since they share info/exclude. */
export function withProjectLock<T>({ places }: Session, { root, kind }: Project, work: () => T): T {
  return withLock(places, kind === 'git' ? gitLayoutOf(root).commonDir : root, work);
}

function fromCache(
  session: Session,
  project: Project,
  { mode, explicit, sameFolders }: PassOptions,
): Report | undefined {
  const cached = mode === 'sync' || mode === 'preview' ? cachedPass(session, cacheKey(project)) : undefined;
  if (!cached || (explicit && cached.report.state === 'cleaned')) return undefined;
  if (project.kind === 'personal') return cached.report;
  const index = readCache(session, 'folders', project.root)?.index;
  return index && layoutOf(index) === cached.layout && (sameFolders || isCurrent(project.root, index))
    ? cached.report
    : undefined;
}

function failureReport(project: Project, error: unknown): Report {
  const { syscall, path } = error as NodeJS.ErrnoException;
  const isWrite =
    WRITE_ERRORS.includes(codeOf(error) ?? '') || (syscall !== undefined && !/scandir|stat|realpath/.test(syscall));
  const isDenied = codeOf(error) === 'EPERM' && process.platform === 'darwin';
  const remedy = isDenied
    ? 'macOS denies this folder: give Node Full Disk Access in System Settings, or move the folder.'
    : 'Make it readable, or take it out of the workspaces.';
  const unreadable = problem(isDenied ? 'denied' : 'unreadable', `It cannot be read: ${causeOf(error)}.`, remedy);
  const found =
    error instanceof Refusal
      ? problem('settings', error.message, 'Mend it; until then the repository is left as it is.')
      : isWrite
        ? writeFailure(inside(project.root, path ?? 'A file'), error)
        : unreadable;
  const report = blankReport(project, found === unreadable ? 'unreadable' : 'attention', [found]);
  return { ...report, watch: { files: [], folders: project.kind === 'personal' ? [] : [project.root] } };
}

export function runPass(session: Session, project: Project, options: PassOptions): Report {
  try {
    const cached = fromCache(session, project, options);
    if (cached) return cached;
    if (options.mode === 'preview' || options.mode === 'check')
      return attempt(session, project, options, undefined).report;
    const journal = new Journal(session.places, project.root, options.trigger);
    return withProjectLock(session, project, () => passUnderLock(session, project, options, journal));
  } catch (error) {
    return failureReport(project, error);
  }
}
