import { existsSync, rmSync } from 'node:fs';
import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { editedSettings, restoreSettings, settingsMadeIn } from '../../actions/restoration.ts';
import { planWithdrawals, UNINSTALL, type Withdrawal, withdraw } from '../../actions/withdrawal.ts';
import { unique } from '../../basics/collections.ts';
import { causeOf, Refusal } from '../../basics/errors.ts';
import { newId } from '../../basics/ids.ts';
import { chain, isWithin, nameOf, parentOf } from '../../basics/paths.ts';
import { ask } from '../../daemon/control.ts';
import { removeEmptyFolders } from '../../files/writer.ts';
import { HOOKED_TOOLS } from '../../hooks/client.ts';
import { uninstallHooks } from '../../hooks/install.ts';
import { hookState, hookTitle } from '../../hooks/state.ts';
import { editsUsersFile } from '../../plan/change.ts';
import { launcherFile } from '../../service/job.ts';
import { uninstallService } from '../../service/lifecycle.ts';
import { managerFor } from '../../service/managers.ts';
import { pollUntil } from '../../service/programs.ts';
import { type Session, tolerantSession } from '../../settings/session.ts';
import { forgetFootprint, removeMadeFolders } from '../../state/footprint.ts';
import type { Places } from '../../state/places.ts';
import { count, listed } from '../../wording/words.ts';
import { exitingWith, withExamples } from '../declare.ts';
import { problemLines, titleOf } from '../findings.ts';
import { isTerminal, outliveClosedPipe, paint, paragraph, print, shortPath } from '../output.ts';
import { withProgress } from '../progress.ts';
import { agrees } from '../questions.ts';
import { repositories } from '../reports.ts';

const STOP_PATIENCE_MS = 15_000;
const STILL_HIDDEN = ' A plain line in .git/info/exclude keeps it out of git.';

function hasService(places: Places): boolean {
  return existsSync(managerFor(places).file) || existsSync(launcherFile(places));
}

function section(title: string, items: readonly string[]): string[] {
  const lines = unique(items).flatMap((item) => paragraph(item, 4, undefined, '  - '));
  return lines.length > 0 ? [paint('bold', title), ...lines, ''] : [];
}

function obstacleLines({ home }: Places, withdrawals: readonly Withdrawal[]): string[] {
  return withdrawals.flatMap(({ project: { root, kind }, obstacles }) =>
    obstacles.length > 0 && existsSync(root)
      ? [titleOf(home, { path: root, kind }), ...obstacles.flatMap(problemLines), '']
      : [],
  );
}

function preview(
  session: Session,
  planned: Withdrawal[],
  isRunning: boolean,
  purge: boolean,
): Record<'goes' | 'stays', string[]> {
  const { places } = session;
  const short = (path: string): string => shortPath(places.home, path);
  const changes = planned.flatMap((each) => each.changes);
  const bridgesIn = (kinds: string[]): number =>
    planned
      .filter(({ project }) => kinds.includes(project.kind))
      .flatMap((each) => each.changes.filter((change) => !change.key && !editsUsersFile(change))).length;
  const projects = planned.flatMap(({ project, obstacles }) =>
    project.kind === 'personal' || obstacles[0] ? [] : project,
  );
  const [shared, personal] = [bridgesIn(['git', 'plain']), bridgesIn(['personal'])];
  const settings = editedSettings(places).flatMap(settingsMadeIn);
  const absent = planned.flatMap(({ project: { root } }) => (existsSync(root) ? [] : short(root)));
  const own = [
    ...(existsSync(places.state) ? [`The log, and the history of your files, in ${short(places.state)}`] : []),
    ...(existsSync(places.settingsFile) ? [`Your settings for agentsync, ${short(places.settingsFile)}`] : []),
  ];
  const goes = [
    ...(hasService(places)
      ? [`The service, ${short(managerFor(places).file)}`]
      : isRunning
        ? ['The running daemon']
        : []),
    ...(projects.length > 0
      ? [`${count(shared, 'bridge')} in ${repositories(projects)}, and agentsync's lines in .git/info/exclude`]
      : []),
    ...(personal > 0
      ? [`${count(personal, 'bridge')} in your tools' own folders, through which they get what is in ~/.agents`]
      : []),
    ...changes.flatMap(({ key, path }) => (key ? `The server ${key[1]} in ${short(path)}` : [])),
    ...HOOKED_TOOLS.flatMap((tool) => (hookState(session, tool) === 'absent' ? [] : `The ${hookTitle(tool)}`)),
    ...settings.flatMap(({ name, path, isOurs }) => (isOurs ? `The setting ${name} in ${short(path)}` : [])),
    ...(purge ? own : []),
  ];
  const stays = [
    ...changes.flatMap((change) =>
      editsUsersFile(change) && !change.key ? `Your edit of a copy, which goes into ${short(change.path)} first` : [],
    ),
    ...planned.flatMap(({ project, private: { paths } }) =>
      paths.map((path) => `${short(path)}, which holds text of yours.${project.kind === 'git' ? STILL_HIDDEN : ''}`),
    ),
    ...settings.flatMap(({ name, path, isOurs }) =>
      isOurs ? [] : `The setting ${name} in ${short(path)}, since you have changed it or the file is not valid`,
    ),
    ...(absent.length > 0
      ? [`Any bridges in ${listed(absent)}: deleted, moved, or on a disk that is not plugged in`]
      : []),
  ];
  const always = [
    'What has been committed, and the edits of your own files that `agentsync fix` made',
    ...(purge ? [] : own.map((each) => `${each} (--purge deletes this)`)),
  ];
  return { goes, stays: goes.length > 0 ? [...stays, ...always] : stays };
}

/** Nothing may be left that would put things back. */
async function stopDaemon(places: Places): Promise<void> {
  if (hasService(places)) await uninstallService(places, managerFor(places));
  await ask(places, 'stop');
  if (!(await pollUntil(async () => (await ask(places, 'status')) === 'absent', STOP_PATIENCE_MS)))
    throw new Refusal('`agentsync daemon` does not stop. End that process, then run this again.', 1);
}

/** Each is tried, whatever becomes of the others. Returns why some failed. */
function restoreTools(session: Session, step: string): string[] {
  const { places } = session;
  const failureOf = (subject: string, work: () => unknown): string[] => {
    try {
      work();
      return [];
    } catch (error) {
      return [error instanceof Refusal ? error.message : `${subject} is left as it is: ${causeOf(error)}.`];
    }
  };
  const cause = { trigger: UNINSTALL, step };
  return [
    ...HOOKED_TOOLS.flatMap((tool) =>
      failureOf(`The ${hookTitle(tool)}`, () => uninstallHooks(session, [tool], cause)),
    ),
    ...editedSettings(places).flatMap((file) => failureOf(file.path, () => restoreSettings(places, file, cause))),
  ];
}

/** A link to a dotfiles folder goes, and what it leads to stays. */
function purgeOwn({ home, state, settingsFile }: Places): void {
  for (const path of [settingsFile, state]) {
    if (!existsSync(path)) continue;
    rmSync(path, { recursive: true });
    removeEmptyFolders(
      chain('/', parentOf(path)).filter((folder) => isWithin(home, parentOf(folder)) || nameOf(folder) === 'agentsync'),
    );
  }
}

async function uninstall({ yes, purge = false }: { yes?: boolean; purge?: boolean }): Promise<number> {
  outliveClosedPipe();
  const { session } = tolerantSession();
  const { places } = session;
  const survey = (): Promise<Withdrawal[]> => withProgress((tell) => planWithdrawals(session, tell));
  const isRunning = (await ask(places, 'status')) !== 'absent';
  const planned = await survey();
  const { goes, stays } = preview(session, planned, isRunning, purge);
  print(...section('To be removed', goes), ...section('To stay', stays));
  if (!yes && goes.length > 0) {
    print(...obstacleLines(places, planned));
    if (!(isTerminal && isatty(0)))
      throw new Refusal('Nothing was changed, as there is no terminal to ask in. Pass --yes to go ahead.');
    if (!(await agrees('Go ahead?'))) return 0;
  }

  await stopDaemon(places);
  const step = newId();
  // A daemon or the person may have gone on working meanwhile.
  const left = await withdraw(session, yes && !isRunning ? planned : await survey(), step);
  const failures = restoreTools(session, step);
  removeMadeFolders(places);
  print(...obstacleLines(places, left), ...section('Not removed', failures));
  if (failures.length > 0 || left.some(({ project }) => existsSync(project.root)))
    throw new Refusal(
      `The rest is removed${purge ? ', but for the log, history and settings' : ''}. Mend the above, then run this again.`,
      1,
    );
  forgetFootprint(places);
  if (purge) purgeOwn(places);
  const outcome = goes.length > 0 ? 'Done.' : 'There is nothing to remove.';
  print(...paragraph(`${outcome} To remove the command itself: npm uninstall --global agentsync`));
  return 0;
}

export function declare(command: Command): void {
  withExamples(command, ['uninstall', 'uninstall --yes --purge'])
    .option('-y, --yes', 'go ahead without asking')
    .option('--purge', "also delete agentsync's log, history and settings")
    .action(exitingWith(uninstall));
}
