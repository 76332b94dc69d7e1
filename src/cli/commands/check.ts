import { passOver, territoryOf } from '../../sync/fleet.ts';
import { exitCodeFor, isWorthShowing, needsAttention, statusOf } from '../../sync/report.ts';
import { openSession } from '../../sync/session.ts';
import { count } from '../../text/words.ts';
import { print, printJson } from '../output.ts';
import { problemLines, repositories, titleOf } from '../reports.ts';

export async function check(folders: string[], { json }: { json?: boolean }): Promise<number> {
  const session = openSession({ readOnly: true });
  const territory = {
    ...territoryOf(session, folders.length > 0 ? folders : ['.']),
    personal: false,
    worktrees: false,
  };
  const reports = (await passOver(session, territory, { mode: 'check', trigger: 'check' })).filter(isWorthShowing);
  const findings = reports.flatMap(({ problems }) => problems).filter(({ severity }) => severity === 'problem');
  if (json) printJson({ ok: findings.length === 0, repos: reports.map(statusOf) });
  else {
    for (const report of reports.filter(needsAttention))
      print(titleOf(session.places.home, report), ...report.problems.flatMap(problemLines), '');
    print(`${repositories(reports)}: ${findings.length === 0 ? 'no problems' : count(findings.length, 'problem')}.`);
  }
  return exitCodeFor(reports) || (findings.length > 0 ? 1 : 0);
}
