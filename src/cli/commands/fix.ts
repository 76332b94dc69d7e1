import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { applyFixes, proposeFixes } from '../../actions/fix.ts';
import { offersIn } from '../../actions/offers.ts';
import { unique } from '../../basics/collections.ts';
import { Refusal } from '../../basics/errors.ts';
import { newId } from '../../basics/ids.ts';
import { inside } from '../../basics/paths.ts';
import { FIX_CODES, type FixCode } from '../../fix/codes.ts';
import type { Fix } from '../../fix/index.ts';
import type { Change } from '../../plan/change.ts';
import { openSession, type Session } from '../../settings/session.ts';
import { toolNamed } from '../../settings/settings.ts';
import { passOver, personalProject, type Territory, territoryOf } from '../../sync/fleet/fleet.ts';
import type { Project } from '../../sync/project.ts';
import { blankReport, needsAttention, type Report, summaryOf } from '../../sync/report.ts';
import { shellWord } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { editLines } from '../diffs.ts';
import { titleOf } from '../findings.ts';
import { isTerminal, paint, print } from '../output.ts';
import { agrees } from '../questions.ts';
import { printPasses } from '../reports.ts';

interface FixOptions {
  yes?: boolean;
  dryRun?: boolean;
  json?: boolean;
  only?: FixCode;
  setting?: string;
}

function printDiffs({ places }: Session, { root, kind }: Project, changes: readonly Change[]): void {
  print(titleOf(places.home, { path: root, kind }), '', ...editLines(root, changes));
}

/** The commands that review and commit the edits of one repository. They name each file, so that nothing private is added. */
function closingLines({ root, kind }: Project, changes: readonly Fix[]): string[] {
  const names = unique(changes.filter(({ isShared }) => isShared).map(({ path }) => inside(root, path)));
  if (kind !== 'git' || names.length === 0) return [];
  const git = root === process.cwd() ? 'git' : `git -C ${shellWord(root)}`;
  const paths = names.map((name) => shellWord(/^:|[*?[\\]/.test(name) ? `:(literal)${name}` : name)).join(' ');
  return [
    `Review: ${paint('cyan', `${git} add -- ${paths} && ${git} diff --cached -M`)}`,
    `Commit: ${paint('cyan', `${git} commit -m 'Keep the agent instructions in one place'`)}`,
  ];
}

/** The home folder stands for the personal files, and not for the repositories under it. */
function reachOf(session: Session, folders: readonly string[]): Territory {
  const territory = territoryOf(session, folders);
  if (folders.length === 0) return territory;
  return { ...territory, roots: territory.roots.filter((root) => root !== session.places.home) };
}

/** A tool's own settings reach every repository, so they are never changed on `--yes` alone. */
async function offerSettings(session: Session, step: string): Promise<Report[]> {
  const project = personalProject(session);
  const reports: Report[] = [];
  for (const { change, tool, benefit } of offersIn(session)) {
    printDiffs(session, project, [change]);
    if (await agrees(`Have ${tool.name} ${benefit}, in every repository?`))
      reports.push(await applyFixes(session, project, [change], step));
  }
  return reports;
}

/** Makes one tool's setting, and takes away the bridges that it spares. */
async function fixSetting(session: Session, id: string, options: FixOptions, asks: boolean): Promise<number> {
  const { name } = toolNamed(session.catalogue, id, '--setting');
  const offer = offersIn(session).find(({ tool }) => tool.id === id);
  if (!offer) throw new Refusal(`There is no setting to make for ${name}, or it has been made.`, 1);
  const { change, benefit } = offer;
  const project = personalProject(session);
  if (!options.json) printDiffs(session, project, [change]);
  if (options.dryRun || (asks && !(await agrees(`Have ${name} ${benefit}, in every repository?`)))) {
    const changes = options.dryRun ? [summaryOf(project.root, change)] : [];
    return printPasses(session, [{ ...blankReport(project, 'pending'), changes }], options);
  }
  const step = newId();
  const made = await applyFixes(session, project, [change], step);
  const territory = { ...territoryOf(session, []), personal: false };
  return printPasses(
    session,
    [made, ...(await passOver(session, territory, { mode: 'sync', trigger: 'fix', step }))],
    options,
  );
}

async function fix(folders: string[], options: FixOptions): Promise<number> {
  const asks = !options.yes && !options.dryRun && !options.json && isTerminal && isatty(0);
  const dryRun = Boolean(options.dryRun) || (!options.yes && !asks);
  const session = openSession({ readOnly: dryRun });
  if (options.setting !== undefined) return fixSetting(session, options.setting, { ...options, dryRun }, asks);
  const survey = (): Promise<Report[]> =>
    passOver(session, reachOf(session, folders), { mode: 'preview', trigger: 'fix' });
  const first = await survey();
  const step = newId();
  const reports = asks && !options.only && first.some(needsAttention) ? await offerSettings(session, step) : [];
  // A setting that was accepted changes what every repository needs.
  const surveyed = reports.length > 0 ? await survey() : first;

  const closing: string[] = [];
  let proposals = 0;
  for (const found of surveyed) {
    const project = { root: found.path, kind: found.kind };
    const isReadable = found.state !== 'unreadable' && !found.problems.some(({ code }) => code === 'settings');
    const { changes = [], refusals = [] } =
      project.kind !== 'workspace' && isReadable ? await proposeFixes(session, project, options.only) : {};
    if (changes.length > 0 && !options.json) printDiffs(session, project, changes);
    proposals += changes.length;
    const accepted =
      changes.length > 0 &&
      !dryRun &&
      (options.yes || (await agrees('Make these edits? `agentsync undo` takes them back.')));
    const proposed = dryRun ? changes.map((change) => summaryOf(project.root, change)) : [];
    const report = accepted ? await applyFixes(session, project, changes, step) : { ...found, changes: proposed };
    reports.push({ ...report, problems: [...report.problems, ...refusals] });
    if (accepted) closing.push(...closingLines(project, changes));
  }
  const exitCode = printPasses(session, reports, { ...options, dryRun });
  if (closing.length > 0 && !options.json) print('', ...closing);
  if (dryRun && !options.dryRun && proposals > 0)
    throw new Refusal('Nothing was changed, as there is no terminal to ask in. Pass --yes to make these edits.');
  return exitCode;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['fix .', 'fix ~', 'fix --only drifted --yes']))
    .option('-y, --yes', 'make the edits without asking')
    .option('--dry-run', 'only show them')
    .addOption(new Option('--only <code>', 'only the edits that answer this finding').choices(FIX_CODES))
    .addOption(
      new Option('--setting <tool>', "only that tool's user-level setting, for every repository").conflicts('only'),
    )
    .action(exitingWith(fix));
}
