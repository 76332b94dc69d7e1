// Builds the report of a pass that ran, or that has to wait for git.

import { unique } from '../../basics/collections.ts';
import { digest } from '../../basics/digest.ts';
import { inside } from '../../basics/paths.ts';
import { originOfWorktree } from '../../git/layout.ts';
import type { Operation } from '../../git/operations.ts';
import { sizeAtStart } from '../../model/size.ts';
import { outlineOf } from '../../plan/narrow.ts';
import type { Plan } from '../../plan/plan.ts';
import { versionOf } from '../../state/history.ts';
import { note, type Problem, problem } from '../../wording/problem.ts';
import { listed, shellWord } from '../../wording/words.ts';
import type { Observation } from '../observe/observe.ts';
import { unreadableFolder } from '../pass/failures.ts';
import { blankReport, type Report } from '../report.ts';
import { deletedNotes } from './deleted-notes.ts';
import { watchListOf } from './watch-list.ts';

const STUCK_LOCK_MS = 10 * 60_000;
const REBUILT = note(
  'damaged-record',
  "agentsync's record of this folder was damaged, and is being rebuilt. No text is lost.",
  'If you had run `clean` here, run it again.',
);

function unreadableFolders({ project: { root, kind }, index }: Observation): Problem[] {
  const entries = Object.entries(index?.unreadable ?? {});
  const [first] = entries;
  if (!first) return [];
  const names = entries.map(([folder]) => inside(root, root + folder));
  const found = unreadableFolder(listed(names), first[1]);
  // In a workspace it may be a whole repository; in a repository it is most often a container's volume.
  return [
    { ...found, path: names[0], paths: names, causes: [first[1]], severity: kind === 'workspace' ? 'problem' : 'note' },
  ];
}

/** Made of texts and not of stamps, so that it is the same before and after a sync, and whatever git does to its index. */
function basisOf(
  { project, fingerprint }: Observation,
  plan: Plan,
  found: readonly Problem[],
  read: readonly string[],
): string {
  const { view, bridges } = plan;
  const ours = new Set(bridges.map(({ path }) => path));
  const theirs = read.toSorted().flatMap((path) => {
    const version = ours.has(path) ? null : versionOf(view.entry(path));
    return version ? [inside(project.root, path), version] : [];
  });
  return digest(JSON.stringify([fingerprint, found, [...ours], theirs]));
}

function heaviestIn({ snapshot }: Observation, { view }: Plan): Report['heaviest'] {
  const [most] = snapshot.agents
    .map((agent) => ({ tool: agent.tool.name, ...sizeAtStart(view, agent) }))
    .sort((a, b) => b.bytes - a.bytes);
  return most?.bytes ? { tool: most.tool, bytes: most.bytes, tokens: most.tokens } : undefined;
}

export function reportOn(
  observation: Observation,
  state: Report['state'],
  problems: readonly Problem[],
  plan?: Plan,
): Report {
  const { project, nested, checkout, record } = observation;
  const isMain = checkout && checkout.layout.gitDir === checkout.layout.commonDir;
  const found = [
    ...problems,
    ...unreadableFolders(observation),
    ...deletedNotes(record),
    ...(record.isRebuilt ? [REBUILT] : []),
  ];
  const watch = watchListOf(observation, plan);
  return {
    ...blankReport(project, state, found),
    repository: checkout && originOfWorktree(checkout.layout),
    basis: plan && basisOf(observation, plan, found, watch.files),
    heaviest: plan && project.kind !== 'personal' ? heaviestIn(observation, plan) : undefined,
    sources: plan?.sources.map(({ folder, doc }) => ({ folder, path: doc.path })) ?? [],
    bridges:
      plan?.bridges.map(({ path, folder, source, strategy, tool, reason }) => ({
        path,
        folder,
        source,
        strategy,
        tool,
        reason,
      })) ?? [],
    nested: unique([...nested, ...(isMain ? checkout.layout.siblings : [])]),
    watch,
    outline: plan && outlineOf(observation.snapshot, plan, observation.index?.nested ?? []),
  };
}

export function busyReport(observation: Observation, { name, lock }: Operation): Report {
  const waiting =
    lock && lock.age > STUCK_LOCK_MS
      ? problem(
          'git-busy',
          "Git's index has been locked for over ten minutes.",
          `If no git command is running: rm ${shellWord(lock.path)}`,
        )
      : note('git-busy', `Git is in the middle of ${name}, so nothing is written.`, 'Finish or abort it.');
  return reportOn(observation, 'busy', [waiting]);
}
