import type { Command } from 'commander';
import { type Advice, published } from '../../advice/advice.ts';
import { grouped } from '../../advice/groups.ts';
import { adviseAfterTrials } from '../../advice/trials.ts';
import { unique } from '../../basics/collections.ts';
import { type Answer, ask, type DaemonStatus } from '../../daemon/control.ts';
import { hookStates } from '../../hooks/state.ts';
import { VERSION } from '../../installation.ts';
import { type Session, servedBy, tolerantSession } from '../../settings/session.ts';
import { allRecords } from '../../state/records.ts';
import { configuredRoots, passOver, type Territory, territoryOf } from '../../sync/fleet/fleet.ts';
import { isWorthShowing, type RepositoryStatus, statusOf } from '../../sync/report.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { print, printJson } from '../output.ts';
import { withProgress } from '../progress.ts';
import { statusLines } from '../status/lines.ts';
import { daemonsAdvice, ownStanding, type Standing, unwatchedRoots } from '../status/standing.ts';

async function preview(session: Session, territory: Territory): Promise<RepositoryStatus[]> {
  const reports = await passOver(session, territory, { mode: 'preview', trigger: 'status' });
  return reports.filter(isWorthShowing).map(statusOf);
}

/** The rest of what a user-level setting would reach: the workspaces, and whatever else has been synced. */
async function othersThan(session: Session, known: readonly RepositoryStatus[]): Promise<RepositoryStatus[]> {
  const synced = allRecords(session.places).flatMap(({ root }) => (root === session.places.home ? [] : root));
  const roots = unique([...configuredRoots(session), ...synced]);
  const paths = new Set(known.map(({ path }) => path));
  return (await preview(session, { roots, personal: true })).filter(({ path }) => !paths.has(path));
}

function afterTrials(session: Session, repos: readonly RepositoryStatus[]): Promise<Advice> {
  const findOthers = (): Promise<RepositoryStatus[]> => othersThan(session, repos);
  return withProgress((onProgress) => adviseAfterTrials(session, { repos }, { findOthers, onProgress }));
}

async function adviceFor(
  session: Session,
  daemon: DaemonStatus | undefined,
  folder: string | undefined,
): Promise<Advice> {
  if (!daemon || folder !== undefined)
    return afterTrials(session, await preview(session, territoryOf(session, folder === undefined ? [] : [folder])));
  const roots = unwatchedRoots(session, daemon);
  if (roots.length === 0) return daemonsAdvice(session, daemon);
  return afterTrials(session, [...daemon.repos, ...(await preview(session, { roots, personal: false }))]);
}

function asJson(session: Session, answer: Answer, { state, problems, paused, hook, served, advice }: Standing): object {
  const daemon: Partial<DaemonStatus> = typeof answer === 'object' ? answer : {};
  const { pid = null, ready = false, version = null, startedAt = null, progress } = daemon;
  const { repos = [], open = [] } = advice ?? {};
  return {
    version: VERSION,
    daemon: { running: answer !== 'absent', ready, pid, version, startedAt, progress, paused, state, problems },
    hook,
    hooks: hookStates(session),
    tools: served.tools.map(({ id }) => id),
    toolsFrom: served.from,
    findings: grouped(repos).map(({ worst: { code, severity, message }, size, remedies, repos: where }) => ({
      code,
      severity,
      message,
      remedies,
      count: size,
      repos: where.map(({ path }) => path),
    })),
    tryingRemedies: open.length > 0,
    repos: repos.map(published),
  };
}

async function status(folder: string | undefined, { json, all }: { json?: boolean; all?: boolean }): Promise<number> {
  const { session, broken } = tolerantSession();
  const answer = await ask(session.places, 'status');
  const daemon = typeof answer === 'object' ? answer : undefined;
  const isBlind = broken !== undefined && (!daemon || folder !== undefined);
  const standing: Standing = {
    ...ownStanding(session, answer, broken?.message),
    served: (folder === undefined && daemon?.served) || servedBy(session),
    advice: isBlind ? undefined : await adviceFor(session, daemon, folder),
  };
  if (json) printJson(asJson(session, answer, standing));
  else print(...statusLines(session.places.home, standing, folder, all));
  return isBlind ? 2 : 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['status', 'status ~/code/shop']))
    .option('--all', 'show every finding of each repository, ignored ones too')
    .action(exitingWith(status));
}
