// What `check --staged` judges: git's index.

import { planProject } from '../plan/plan.ts';
import { permitted } from '../sync/apply/waiting.ts';
import { observeStaged, StagedFiles } from '../sync/observe/staged.ts';
import { reportOn } from '../sync/record/reporting.ts';
import { blankReport, needsAttention } from '../sync/report.ts';
import type { Problem } from '../wording/problem.ts';
import { shellWord } from '../wording/words.ts';
import { type ProjectCheck, teamSession } from './check.ts';

/** No command of ours stages anything, so none is a whole remedy. */
function forIndex(root: string, { cures: _, ...finding }: Problem): Problem {
  if (finding.code !== 'stale') return finding;
  const remedy = `Run \`agentsync sync ${shellWord(root)}\`, then stage ${finding.path} along with its source.`;
  return { ...finding, remedy };
}

export const checkIndex: ProjectCheck = async (session, project, own) => {
  const files = await StagedFiles.of(session, project.root);
  const settings = await files.settings();
  const team = teamSession(session, settings);
  const observation = await observeStaged(team ?? own(), project, files, settings);
  if (!observation.enabled) return { team, report: blankReport(project, 'disabled') };
  const report = await files.questions.settle(() => {
    const plan = planProject(observation.snapshot);
    const problems = [...permitted(observation, plan, { mode: 'check' }).waiting, ...plan.problems];
    const state = needsAttention({ problems }) ? 'attention' : plan.sources.length > 0 ? 'synced' : 'empty';
    return reportOn(
      observation,
      state,
      problems.map((each) => forIndex(project.root, each)),
      plan,
    );
  });
  return { team, report };
};
