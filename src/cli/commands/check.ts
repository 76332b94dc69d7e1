import type { Command } from 'commander';
import { type Checked, checkProjects } from '../../actions/check.ts';
import { type Advised, published } from '../../advice/advice.ts';
import { Outcomes } from '../../advice/outcomes.ts';
import { adviseAfterTrials } from '../../advice/trials.ts';
import { Refusal } from '../../basics/errors.ts';
import { type Session, tolerantSession } from '../../settings/session.ts';
import { projectAt, rootsNamed } from '../../sync/project.ts';
import { exitCodeFor, isWorthShowing, needsAttention, statusOf } from '../../sync/report.ts';
import { isProblem, NEEDS_HOOK } from '../../wording/problem.ts';
import { count } from '../../wording/words.ts';
import { annotationsFor } from '../annotations.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { problemLines, titleOf } from '../findings.ts';
import { print, printJson } from '../output.ts';
import { repositories } from '../reports.ts';

/** A team's finding can be neither accepted nor mended in one person's settings, and `fix` goes by that person's tools. */
async function advised(session: Session, { report, team }: Checked): Promise<Advised[]> {
  // Whether one person's hooks are installed is nothing to fail a commit for.
  const problems = report.problems
    .filter(({ code }) => code !== NEEDS_HOOK)
    .map((finding) => ({
      ...finding,
      cures: isProblem(finding) ? finding.cures?.filter(({ by }) => !team || by === 'fix') : [],
    }));
  const { repos } = await adviseAfterTrials(
    team ? { ...session, settings: { ...session.settings, ignored: {} } } : session,
    { repos: [{ ...statusOf(report), problems }] },
    { outcomes: new Outcomes(), judgedIn: team },
  );
  return repos;
}

async function check(folders: string[], { json, staged }: { json?: boolean; staged?: boolean }): Promise<number> {
  const { session, broken } = tolerantSession();
  const { places } = session;
  const roots = rootsNamed(places, folders.length > 0 ? folders : ['.']);
  const outsider = staged && roots.find((root) => projectAt(places, root).kind !== 'git');
  if (outsider) throw new Refusal(`--staged: ${outsider} is not a git repository.`);

  const { checkIndex } = staged ? await import('../../actions/check-staged.ts') : {};
  const repos: Advised[] = [];
  for (const checked of await checkProjects(session, roots, { checkIndex, broken }))
    if (isWorthShowing(checked.report)) repos.push(...(await advised(session, checked)));
  const findings = repos.flatMap(({ problems }) => problems).filter(isProblem);
  if (json) printJson({ ok: findings.length === 0, repos: repos.map(published) });
  else {
    for (const repo of repos.filter(needsAttention))
      print(titleOf(places.home, repo), ...repo.problems.flatMap(problemLines), '');
    if (process.env.GITHUB_ACTIONS === 'true') print(...repos.flatMap(annotationsFor));
    print(`${repositories(repos)}: ${findings.length === 0 ? 'no problems' : count(findings.length, 'problem')}.`);
  }
  return exitCodeFor(repos) || (findings.length > 0 ? 1 : 0);
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['check', 'check --staged']))
    .option('--staged', 'judge what is about to be committed')
    .action(exitingWith(check));
}
