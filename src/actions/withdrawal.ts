// Takes all that is ours out of every project that was ever synced. It is `clean`, and what `clean` leaves.

import { existsSync } from 'node:fs';
import { unique } from '../basics/collections.ts';
import { orNothing } from '../basics/errors.ts';
import { child, inside, nameOf } from '../basics/paths.ts';
import { entriesIn } from '../formats/settings/entries.ts';
import { patternFor } from '../git/exclude-block.ts';
import { untrackedNamed } from '../git/queries.ts';
import type { Change } from '../plan/change.ts';
import { planEntries } from '../plan/entries.ts';
import { planWithdrawal } from '../plan/plan.ts';
import type { Session } from '../settings/session.ts';
import { markOf } from '../snapshot/marks.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { View } from '../snapshot/view.ts';
import { allRecords, writeRecord } from '../state/records.ts';
import { makeEdits } from '../sync/apply/apply.ts';
import { handOver } from '../sync/apply/hiding.ts';
import { Journal } from '../sync/apply/journal.ts';
import { configuredRoots, type Progress, passOver } from '../sync/fleet/fleet.ts';
import { type Observation, observe } from '../sync/observe/observe.ts';
import { failureReport } from '../sync/pass/failures.ts';
import { lockProject } from '../sync/pass/whole.ts';
import type { Project } from '../sync/project.ts';
import { rememberEdits } from '../sync/record/remember.ts';
import { exitCodeFor, type Report } from '../sync/report.ts';
import type { Problem } from '../wording/problem.ts';

export const UNINSTALL = 'uninstall';
const REASON = 'agentsync was uninstalled';

export interface Withdrawal {
  project: Project;
  changes: Change[];
  /** Private files, and ours that hold a person's text, with the patterns that will keep them out of git. */
  private: { paths: string[]; patterns: string[] };
  /** Why nothing can be done here. */
  obstacles: Problem[];
}

function obstaclesIn(report: Report): Problem[] {
  const { state, problems } = report;
  return state === 'busy' || state === 'unreadable'
    ? problems
    : problems.filter((it) => exitCodeFor([{ problems: [it] }]));
}

/** In a repository's own settings files. One that has been committed is the team's. */
function entryRemovals(snapshot: Snapshot): Change[] {
  const isCommitted = ({ path, key: [table, name] = ['', ''] }: Change): boolean => {
    const text = snapshot.git.committedText(path) ?? '';
    return orNothing(() => entriesIn(path, text, table).has(name)) ?? false;
  };
  return (snapshot.scope === 'personal' ? [] : planEntries(snapshot, new View(snapshot.world), new Map()).changes)
    .filter((change) => !isCommitted(change))
    .map((change) => ({ ...change, reason: REASON }));
}

/** Git is asked, since our block also hides those in folders that no pass looks at, and in other worktrees. */
async function privateFilesOf({ checkout }: Observation): Promise<string[]> {
  if (!checkout?.exclude.names.length) return [];
  const roots = [checkout.root, ...checkout.layout.siblings].filter((root) => existsSync(root));
  const found = roots.map(async (root) =>
    (await untrackedNamed({ ...checkout, root }, checkout.exclude.names)).map((name) => child(root, name)),
  );
  return (await Promise.all(found)).flat();
}

function stuck(project: Project, obstacles: Problem[]): Withdrawal {
  return { project, changes: [], private: { paths: [], patterns: [] }, obstacles };
}

async function withdrawalFrom(session: Session, project: Project): Promise<Withdrawal | undefined> {
  const observation = await observe(session, project, { readOnly: true });
  const { snapshot, questions, checkout } = observation;
  const notes = await privateFilesOf(observation);
  return questions.settle(() => {
    const plan = planWithdrawal(snapshot, REASON);
    const changes = [...plan.changes, ...entryRemovals(snapshot)];
    const gone = new Set([...changes.map(({ path }) => path), ...plan.kept]);
    const edited = snapshot.claimed.filter(
      (path) => !gone.has(path) && markOf(snapshot.world.files.entry(path)) && !snapshot.git.tracked(path),
    );
    const kept = [...plan.kept, ...edited];
    const patterns = [...unique(notes.map(nameOf)), ...kept.map((path) => patternFor(inside(project.root, path)))];
    const isTouched = changes.length + snapshot.claimed.length + (checkout?.exclude.names.length ?? 0) > 0;
    return isTouched
      ? { project, changes, private: { paths: [...notes, ...kept], patterns }, obstacles: [] }
      : undefined;
  });
}

/** Writes nothing. A project with nothing of ours is left out. */
export async function planWithdrawals(
  session: Session,
  onProgress: (progress: Progress) => void,
): Promise<Withdrawal[]> {
  const records = allRecords(session.places);
  const holding = new Set(
    records.flatMap(({ root, bridges, entries }) => (entries || Object.keys(bridges)[0] ? root : [])),
  );
  const recorded = records.flatMap(({ root }) => (root === session.places.home ? [] : root));
  const territory = { roots: unique([...configuredRoots(session), ...recorded]), personal: true };
  const reports = await passOver(session, territory, { mode: 'preview', trigger: UNINSTALL }, (_, progress) =>
    onProgress(progress),
  );
  const withdrawals: (Withdrawal | undefined)[] = [];
  for (const report of reports) {
    const project = { root: report.path, kind: report.kind };
    const obstacles = obstaclesIn(report);
    try {
      // A project that we cannot work in matters only if it holds something of ours.
      if (obstacles.length > 0 && report.state !== 'busy') {
        if (holding.has(project.root)) withdrawals.push(stuck(project, obstacles));
      } else if (project.kind !== 'workspace') {
        const withdrawal = await withdrawalFrom(session, project);
        withdrawals.push(withdrawal && obstacles.length > 0 ? stuck(project, obstacles) : withdrawal);
      }
    } catch (error) {
      withdrawals.push(stuck(project, failureReport(project, error).problems));
    }
  }
  return withdrawals.filter((each) => each !== undefined);
}

async function finish(session: Session, { project, private: own }: Withdrawal, step: string): Promise<void> {
  using _lock = await lockProject(session, project);
  const observation = await observe(session, project);
  handOver(observation, own.patterns);
  const changes = await observation.questions.settle(() => entryRemovals(observation.snapshot));
  if (changes.length === 0) return;
  const journal = new Journal(session.places, project.root, { trigger: UNINSTALL, step });
  rememberEdits(observation, makeEdits(observation, changes, journal));
  writeRecord(session.places, observation.record);
}

/** Returns the projects where something is left, each with the cause. */
export async function withdraw(session: Session, planned: readonly Withdrawal[], step: string): Promise<Withdrawal[]> {
  const ready = planned.filter(({ obstacles }) => obstacles.length === 0);
  const roots = ready.flatMap(({ project: { root, kind } }) => (kind === 'personal' ? [] : root));
  const territory = { roots, personal: roots.length < ready.length };
  const reports = await passOver(session, territory, { mode: 'clean', explicit: true, trigger: UNINSTALL, step });
  const byRoot = new Map(reports.map((report) => [report.path, report]));
  const left = planned.filter(({ obstacles }) => obstacles.length > 0);
  for (const withdrawal of ready) {
    const { project } = withdrawal;
    const obstacles = obstaclesIn(byRoot.get(project.root) as Report);
    try {
      if (obstacles.length > 0) left.push(stuck(project, obstacles));
      else if (project.kind === 'git' || project.kind === 'plain') await finish(session, withdrawal, step);
    } catch (error) {
      left.push(stuck(project, failureReport(project, error).problems));
    }
  }
  return left;
}
