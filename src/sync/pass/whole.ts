// A pass that no cache can answer: observe, plan, apply, record.

import { Refusal } from '../../basics/errors.ts';
import { child } from '../../basics/paths.ts';
import { isWritable } from '../../files/disk.ts';
import { lock } from '../../files/lock.ts';
import { Raced } from '../../files/writer.ts';
import { gitLayoutOf } from '../../git/layout.ts';
import { mayBeMovingHead, outwaitBriefLock } from '../../git/operations.ts';
import { mayAnswerGit } from '../../plan/change.ts';
import { type Plan, planProject, planWithdrawal } from '../../plan/plan.ts';
import type { Session } from '../../settings/session.ts';
import { writeRecord } from '../../state/records.ts';
import { keepStateOutOfGit, lockInState } from '../../state/state-files.ts';
import type { Problem } from '../../wording/problem.ts';
import { applyPlan } from '../apply/apply.ts';
import { isHidingCurrent } from '../apply/hiding.ts';
import { Journal } from '../apply/journal.ts';
import { permitted } from '../apply/waiting.ts';
import { type Observation, observe, operationUnderWay } from '../observe/observe.ts';
import type { Project } from '../project.ts';
import { rememberPass } from '../record/remember.ts';
import { busyReport, reportOn } from '../record/reporting.ts';
import { needsAttention, type Report, summaryOf } from '../report.ts';
import { cachedPass, cacheReport } from './cache.ts';
import { type Focus, narrowPass } from './narrow.ts';
import { isCalledOff, type PassOptions } from './options.ts';

interface Attempt {
  report: Report;
  /** The plan was overtaken by events. */
  again?: boolean;
}

const MAX_ATTEMPTS = 4;
const LOCK_NAME = 'agentsync.lock';

function planFor({ snapshot, enabled, questions }: Observation, cleaning: boolean): Plan {
  if (cleaning)
    return planWithdrawal(snapshot, `the ${snapshot.scope === 'personal' ? 'home folder' : 'repository'} was cleaned`);
  return enabled
    ? planProject(snapshot, questions.checkpoint)
    : planWithdrawal(snapshot, 'the repository is opted out');
}

function settledState({ record, enabled }: Observation, plan: Plan): Report['state'] {
  if (record.cleaned) return 'cleaned';
  if (!enabled) return 'disabled';
  return plan.sources.length + plan.bridges.length > 0 ? 'synced' : 'empty';
}

async function carryOut(
  session: Session,
  observation: Observation,
  options: PassOptions,
  journal: Journal | undefined,
): Promise<Attempt & { atRest?: boolean }> {
  const { mode } = options;
  const { project, record, checkout, questions } = observation;
  if (project.kind === 'workspace') return { report: reportOn(observation, 'empty', []), atRest: true };
  if (record.cleaned && mode !== 'clean') return { report: reportOn(observation, 'cleaned', []), atRest: true };
  const operation = mode === 'check' ? undefined : await operationUnderWay(observation);
  if (operation) return { report: busyReport(observation, operation) };

  // Asked before the plan reads HEAD.
  const headMayMove = !options.explicit && checkout !== undefined && mayBeMovingHead(checkout.layout);
  const { plan, changes, waiting, isHidden } = await questions.settle(() => {
    const plan = planFor(observation, mode === 'clean');
    return { plan, ...permitted(observation, plan, options), isHidden: isHidingCurrent(observation, plan) };
  });
  const reportWith = (isPending: boolean, failures: readonly Problem[], summaries: Report['changes']): Report => ({
    ...reportOn(
      observation,
      isPending ? 'pending' : settledState(observation, plan),
      [...failures, ...waiting, ...plan.problems],
      plan,
    ),
    changes: summaries,
  });

  // Git may have started, or come and gone, while we were planning.
  const started = journal && changes.length > 0 ? await operationUnderWay(observation) : undefined;
  if (started) return { report: busyReport(observation, started) };
  if (journal && checkout?.hasMoved()) return { report: reportWith(true, [], []), again: true };
  const mayBeGits = headMayMove && changes.some(mayAnswerGit);
  if (!journal || mayBeGits || isCalledOff(session, options))
    return {
      report: reportWith(
        changes.length > 0 || !isHidden,
        [],
        changes.map((change) => summaryOf(project.root, change)),
      ),
    };

  const applied = applyPlan(observation, plan, changes, journal);
  rememberPass(session.places, observation, plan, applied);
  const { made, failures, disturbed, again } = applied;
  return {
    report: {
      ...reportWith(
        again,
        failures,
        made.map((change) => summaryOf(project.root, change)),
      ),
      disturbed,
    },
    again,
    atRest: plan.changes.length + disturbed.length === 0,
  };
}

/** With `journal`, the caller holds the lock and the changes are made. */
async function attempt(session: Session, project: Project, options: PassOptions, journal?: Journal): Promise<Attempt> {
  const { mode, explicit, sameFolders } = options;
  const observation = await observe(session, project, { readOnly: !journal, sameFolders });
  // The folder index is current now, and the folders that came or went may be nothing to us.
  const mayStand = journal && !sameFolders && project.kind !== 'workspace';
  const standing = mayStand && cachedPass(session, project, options, observation.index);
  if (standing) return { report: standing };
  const { record } = observation;
  const recorded = JSON.stringify(record);
  if (explicit || mode === 'check') {
    record.held = [];
    record.cleaned = (mode === 'clean' && project.kind !== 'workspace') || undefined;
  }

  const { report, again, atRest } = await carryOut(session, observation, options, journal);
  if (report.state !== 'busy' && needsAttention(report)) report.state = 'attention';
  if (journal && report.state !== 'busy' && (record.isRebuilt || JSON.stringify(record) !== recorded))
    writeRecord(session.places, record);
  if (journal && atRest && mode === 'sync') cacheReport(session, report, observation.index, observation.stamps);
  return { report, again };
}

/** Plans again when the disk changed under the last plan. The caller holds the project's lock. */
export async function passUnderLock(
  session: Session,
  project: Project,
  options: PassOptions,
  journal: Journal,
): Promise<Report> {
  const made: Report['changes'] = [];
  for (let attempts = 1; ; attempts++) {
    try {
      const { report, again } = await attempt(session, project, options, journal);
      made.push(...report.changes);
      if (!again || attempts === MAX_ATTEMPTS) return { ...report, changes: made };
    } catch (error) {
      if (!(error instanceof Raced) || attempts === MAX_ATTEMPTS) throw error;
    }
  }
}

/** A repository's lock is in git's folder, where its worktrees and every installation that shares it will find it. */
export async function lockProject({ places }: Session, { root, kind }: Project): Promise<Disposable> {
  keepStateOutOfGit(places);
  const folder = kind === 'git' ? gitLayoutOf(root).commonDir : undefined;
  return folder && isWritable(folder) ? lock(child(folder, LOCK_NAME), root) : lockInState(places, root);
}

export async function refuseIfBusy(observation: Observation): Promise<void> {
  const operation = await operationUnderWay(observation);
  if (operation)
    throw new Refusal(`Git is in the middle of ${operation.name} in ${observation.project.root}. Finish it first.`, 1);
}

export async function wholePass(session: Session, project: Project, options: PassOptions): Promise<Report> {
  const { mode, explicit } = options;
  if (mode === 'preview' || mode === 'check') return (await attempt(session, project, options)).report;
  if (explicit && project.kind === 'git') await outwaitBriefLock(gitLayoutOf(project.root));
  using _lock = await lockProject(session, project);
  return await passUnderLock(session, project, options, new Journal(session.places, project.root, options));
}

export async function focusedPass(
  session: Session,
  project: Project,
  focus: Focus,
  options: PassOptions,
): Promise<Report | undefined> {
  using _lock = await lockProject(session, project);
  const journal = new Journal(session.places, project.root, options);
  return await narrowPass(session, project, focus, journal, () => isCalledOff(session, options));
}
