// The preview and the sync in the middle of `setup`.
import { unique } from '../../basics/collections.ts';
import { editsUsersFile } from '../../plan/change.ts';
import type { Session } from '../../settings/session.ts';
import { passOver } from '../../sync/fleet/fleet.ts';
import { exitCodeFor, isWorthShowing, needsAttention, type Report } from '../../sync/report.ts';
import { count } from '../../wording/words.ts';
import { problemLines, titleOf } from '../findings.ts';
import { paint } from '../output.ts';
import { advised, changeLines, repositories } from '../reports.ts';
import type { Dialogue } from './dialogue.ts';

const MAX_REPOSITORIES = 3;
const MAX_CHANGES = 4;

async function passes(
  session: Session,
  roots: readonly string[],
  mode: 'preview' | 'sync',
  tell: (done: number) => void,
): Promise<Report[]> {
  let done = 0;
  const options = { mode, explicit: true, trigger: 'setup' };
  const reports = await passOver(session, { roots, personal: true }, options, (report) => {
    if (isWorthShowing(report)) tell(++done);
  });
  return reports.filter(isWorthShowing);
}

function changesIn(reports: readonly Report[]): number {
  return reports.reduce((sum, { changes }) => sum + changes.length, 0);
}

function sampleLines({ places }: Session, reports: readonly Report[]): string[] {
  const sample = reports
    .filter(({ changes }) => changes.length > 0)
    .slice(0, MAX_REPOSITORIES)
    .map((report) => ({ ...report, changes: report.changes.slice(0, MAX_CHANGES) }));
  const rest = changesIn(reports) - changesIn(sample);
  return [
    ...sample.flatMap((report) => [`  ${titleOf(places.home, report)}`, ...report.changes.flatMap(changeLines)]),
    ...(rest > 0 ? [paint('dim', `  and ${count(rest, 'more change')}`)] : []),
  ];
}

export async function preview(session: Session, roots: readonly string[], dialogue: Dialogue): Promise<Report[]> {
  const reports = await dialogue.during('Reading repositories', (tell) =>
    passes(session, roots, 'preview', (done) => tell(String(done))),
  );
  const total = changesIn(reports);
  const unseen = reports.every(({ changes }) => changes.every((each) => !each.committed && !editsUsersFile(each)));
  const comfort = unseen ? ' None touches a file of yours, or shows in `git status`.' : '';
  const outcome = total > 0 ? `${count(total, 'change')} to make.${comfort}` : 'nothing to change.';
  dialogue.say(`${repositories(reports)}: ${outcome}`, sampleLines(session, reports));
  return reports;
}

/** Returns whether every write succeeded. */
export async function syncAll(
  session: Session,
  roots: readonly string[],
  previewed: readonly Report[],
  { during, say }: Dialogue,
): Promise<boolean> {
  const reports = await during('Syncing', (tell) =>
    passes(session, roots, 'sync', (done) => tell(`${done} of ${previewed.length}`)),
  );
  if (changesIn(reports) > 0) say(`${count(changesIn(reports), 'change')} made. \`agentsync log\` lists them.`);
  const offers = reports.flatMap(({ problems }) => problems).filter(({ code }) => code === 'could-share');
  const kinds = unique(offers.flatMap(({ cures = [] }) => cures.map((cure) => cure.of)));
  if (kinds.length > 0)
    say(
      'There are MCP servers, commands or subagents that only some of your tools get. To share them:',
      kinds.map((kind) => `  agentsync config set ${kind} true`),
    );
  const troubled = advised(session, reports).filter(needsAttention);
  const failures = troubled
    .filter((report) => exitCodeFor([report]) === 1)
    .slice(0, MAX_REPOSITORIES)
    .flatMap((report) => [`  ${titleOf(session.places.home, report)}`, ...report.problems.flatMap(problemLines)]);
  if (troubled.length > 0)
    say(
      `${count(troubled.length, 'repository needs', 'repositories need')} attention. \`agentsync status\` says why.`,
      failures,
    );
  return failures.length === 0;
}
