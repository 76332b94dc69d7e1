// A pass over only the folders that an edit can reach, so that its cost does not grow with the project.

import { absoluteIn } from '../../basics/paths.ts';
import { readEntry } from '../../files/disk.ts';
import { mayBeMovingHead } from '../../git/operations.ts';
import { editsUsersFile, mayAnswerGit } from '../../plan/change.ts';
import { carriesText, narrowed, type Outline, partInReach, type Reach, reachOf } from '../../plan/narrow.ts';
import { planProject } from '../../plan/plan.ts';
import type { Session } from '../../settings/session.ts';
import { type RepositoryRecord, writeRecord } from '../../state/records.ts';
import { makeChanges } from '../apply/apply.ts';
import type { Journal } from '../apply/journal.ts';
import { recordOutsideEdits } from '../apply/outside-edits.ts';
import { permitted } from '../apply/waiting.ts';
import { observe, operationUnderWay } from '../observe/observe.ts';
import type { Project } from '../project.ts';
import { rememberPass } from '../record/remember.ts';
import { blankReport, type Report, summaryOf } from '../report.ts';

export interface Focus {
  edited: readonly string[];
  /** From the last whole pass. */
  outline: Outline;
}

const BY_PATH = ['bridges', 'sources', 'twins', 'twinSources'] as const;

/** Takes what is out of reach from `record`, and returns the way to put it back. */
function setAside(record: RepositoryRecord, { isReached }: Reach): () => void {
  const rest = BY_PATH.map((field) => {
    const parts = Map.groupBy(Object.entries(record[field] ?? {}), ([name]) =>
      isReached(absoluteIn(record.root, name)),
    );
    record[field] = Object.fromEntries(parts.get(true) ?? []);
    return [field, parts.get(false) ?? []] as const;
  });
  const { emptyFolders } = record;
  return () => {
    for (const [field, entries] of rest)
      record[field] = Object.fromEntries([...entries, ...Object.entries(record[field] ?? {})]);
    record.emptyFolders = emptyFolders;
  };
}

/** Undefined when only a whole pass will do. The caller holds the project's lock. */
export async function narrowPass(
  session: Session,
  project: Project,
  focus: Focus,
  journal: Journal,
  isCalledOff: () => boolean,
): Promise<Report | undefined> {
  const { root } = project;
  const { outline, edited } = focus;
  const isText = (path: string): boolean => /\.mdc?$/.test(path) || path in outline.readers;
  if (!edited.every((path) => isText(path) && readEntry(path).kind === 'file')) return undefined;

  const reach = reachOf(root, outline, edited);
  const only = { marked: reach.folders.map((folder) => folder.slice(root.length)), nested: outline.nested };
  const whole = await observe(session, project, { only });
  const { record, checkout, questions } = whole;
  if (!whole.enabled || record.cleaned || record.isRebuilt) return undefined;
  const headMayMove = checkout !== undefined && mayBeMovingHead(checkout.layout);
  const snapshot = narrowed(whole.snapshot, outline, reach);
  const { plan, waiting } = await questions.settle(() => {
    const plan = partInReach(planProject(snapshot, questions.checkpoint), reach);
    return { plan, ...permitted(whole, plan, { mode: 'sync' }) };
  });

  // An edit that flows on to another of the person's files reaches whatever reads that one.
  const further = plan.changes.filter(editsUsersFile).map(({ path }) => path);
  const isWithinReach = (path: string): boolean =>
    edited.includes(path) || (reach.isReached(path) && !(path in outline.readers));
  if (!further.every(isWithinReach))
    return narrowPass(session, project, { outline, edited: [...edited, ...further] }, journal, isCalledOff);
  if (waiting.length > 0 || !plan.changes.every(carriesText)) return undefined;
  if ((headMayMove && plan.changes.some(mayAnswerGit)) || (await operationUnderWay(whole))) return undefined;
  if (checkout?.hasMoved() || isCalledOff()) return undefined;

  const observation = { ...whole, snapshot: { ...snapshot, claimed: snapshot.claimed.filter(reach.isReached) } };
  const putBack = setAside(record, reach);
  const recorded = JSON.stringify(record);
  recordOutsideEdits(observation, plan, journal);
  const { made } = makeChanges(observation, plan.changes, journal);
  rememberPass(session.places, observation, plan, { made, linksRefused: false });
  const hasChanged = JSON.stringify(record) !== recorded;
  putBack();
  if (hasChanged) writeRecord(session.places, record);
  if (made.length < plan.changes.length) return undefined;
  return { ...blankReport(project, 'synced'), changes: made.map((change) => summaryOf(root, change)), isPartial: true };
}
