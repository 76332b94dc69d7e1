import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { reviewOf } from '../../actions/approval.ts';
import { unique } from '../../basics/collections.ts';
import { Refusal } from '../../basics/errors.ts';
import { inside } from '../../basics/paths.ts';
import { nudge } from '../../daemon/control.ts';
import type { Action } from '../../kinds/kind.ts';
import { openSession, type Session } from '../../settings/session.ts';
import { addApprovals, dropApprovals } from '../../state/approvals.ts';
import { passOver, territoryOf } from '../../sync/fleet/fleet.ts';
import { exitCodeFor, type Report } from '../../sync/report.ts';
import { count } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { titleOf } from '../findings.ts';
import { isTerminal, paint, paragraph, print, printJson } from '../output.ts';
import { agrees } from '../questions.ts';
import { printPasses } from '../reports.ts';

interface ApproveOptions {
  yes?: boolean;
  revoke?: boolean;
  json?: boolean;
}

/** Never wrapped, shortened or masked: this is what the user agrees to. */
function actionLines(root: string, { noun, name, path, lines }: Action): string[] {
  return [
    `  ${paint('yellow', `${noun} ${name}`)}  ${paint('dim', inside(root, path))}`,
    ...lines.map((line) => `    ${paint(undefined, line)}`),
  ];
}

async function projectsIn(session: Session, folder: string): Promise<Report[]> {
  const { roots, personal } = territoryOf(session, [folder]);
  // As for `fix`, the home folder stands for the personal files.
  if (personal) return [];
  const found = await passOver(session, { roots, personal }, { mode: 'preview', trigger: 'approve' });
  const projects = found.filter(({ kind }) => kind !== 'workspace');
  if (projects.length === 0) throw new Refusal(`There is no repository in ${folder}.`);
  return projects;
}

async function approve(folder: string | undefined, { yes, revoke, json }: ApproveOptions): Promise<number> {
  const session = openSession();
  const { places } = session;
  const say = json ? (): void => {} : print;
  const canAsk = !json && isTerminal && isatty(0);
  const projects = await projectsIn(session, folder ?? '.');
  const shown: { path: string; actions: Action[]; approved: boolean }[] = [];
  const kindsOff: string[] = [];
  const checkouts: string[] = [];
  for (const report of projects) {
    const { path: root, kind } = report;
    if (report.state === 'unreadable' || exitCodeFor([report]) !== 0) continue;
    const { file, waiting, ...review } = await reviewOf(session, { root, kind });
    if (revoke) dropApprovals(file);
    checkouts.push(root, ...(revoke ? review.worktrees : []));
    if (revoke || waiting.length === 0) continue;
    say(titleOf(places.home, report), ...waiting.flatMap((action) => actionLines(root, action)), '');
    const question = 'Let your other tools have these? Some start a server without asking.';
    const approved = Boolean(yes) || (canAsk && (await agrees(question)));
    const fingerprints = waiting.map(({ fingerprint }) => fingerprint);
    if (approved) addApprovals(file, root, fingerprints);
    shown.push({ path: root, actions: waiting, approved });
    kindsOff.push(...review.kindsOff);
  }

  const total = shown.reduce((sum, { actions, approved }) => sum + (approved ? actions.length : 0), 0);
  // A withdrawal must not wait for the daemon, which may not be running.
  const roots = revoke || total > 0 ? unique(checkouts) : [];
  const passes = await passOver(session, { roots, personal: false }, { mode: 'sync', trigger: 'approve' });
  if (roots.length > 0) await nudge(places);
  if (json) printJson({ revoked: Boolean(revoke), repos: shown });
  if (shown.length > 0 && !yes && !canAsk)
    throw new Refusal('Nothing was approved, as there is no terminal to ask in. Pass --yes to approve these.');

  const idle = projects.length > 0 ? 'Nothing here waits for approval.' : 'Your personal definitions need no approval.';
  say(revoke ? 'Every approval here is revoked.' : shown.length > 0 ? `${count(total, 'definition')} approved.` : idle);
  for (const name of total > 0 ? unique(kindsOff) : [])
    say(...paragraph(`To have them shared: agentsync config set ${name} true`));
  return json || roots.length === 0 ? exitCodeFor(passes) : printPasses(session, passes, {});
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['approve', 'approve ~/code/shop --revoke']))
    .option('-y, --yes', 'approve without asking')
    .option('--revoke', 'take back every approval, and withdraw what was shared')
    .action(exitingWith(approve));
}
