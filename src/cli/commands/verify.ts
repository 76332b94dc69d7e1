import type { Command } from 'commander';
import { unique } from '../../basics/collections.ts';
import { Refusal } from '../../basics/errors.ts';
import { inside, nameOf } from '../../basics/paths.ts';
import { findSources } from '../../kinds/instructions/sources.ts';
import { ANY_SUBFOLDER } from '../../scopes/repository.ts';
import { commandFolders } from '../../settings/detection.ts';
import { openSession, type Session } from '../../settings/session.ts';
import { toolNamed } from '../../settings/settings.ts';
import { View } from '../../snapshot/view.ts';
import { personalProject } from '../../sync/fleet/fleet.ts';
import { observe } from '../../sync/observe/observe.ts';
import { projectAt, realFolder, rootOf, sessionIn } from '../../sync/project.ts';
import { allArrive, type DefinitionTrial } from '../../verify/definitions.ts';
import type { Tally } from '../../verify/findings.ts';
import { findIsolation } from '../../verify/isolation.ts';
import type { PastSession } from '../../verify/transcript.ts';
import type { Subject, Trial } from '../../verify/trial.ts';
import { nestedFolders, passes, type Verification, verifyTool } from '../../verify/verification.ts';
import { listed } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { paint, paragraph, print, printJson, shortPath } from '../output.ts';

const INTERRUPTED = 130;

async function subjectAt(session: Session, start: string): Promise<Subject> {
  const { places } = session;
  const project = projectAt(places, rootOf(places, start));
  if (project.kind === 'workspace') throw new Refusal(`${start} is not in a project. Name a repository.`);
  const { snapshot } = await observe(session, project, { readOnly: true });
  const { snapshot: own } = await observe(session, personalProject(session), { readOnly: true });
  const view = new View(snapshot.world);
  const sources = [...findSources(own, new View(own.world)).sources, ...findSources(snapshot, view).sources];
  return { view, home: places.home, sources, kindsOff: snapshot.preferences.kindsOff };
}

function inWords({ verdict, times }: Tally): string {
  if (verdict === 'repeated') return `loaded ${times} times`;
  return { once: 'loaded once', cut: 'cut short', missing: 'missing' }[verdict];
}

function visitInWords({ start, touched }: Trial): string {
  const folder = start === '.' ? 'at the root' : `in ${start}`;
  const where = nameOf(start) === ANY_SUBFOLDER ? 'in a subfolder' : folder;
  return touched ? `${where}, after a read in ${touched}` : where;
}

function trialLines(home: string, trial: Trial, title: string): string[] {
  const sources = trial.sources.map(({ path, sent, predicted }) => {
    const forecast = inWords(sent) === inWords(predicted) ? 'as predicted' : `predicted: ${inWords(predicted)}`;
    return `${shortPath(home, path)} ${inWords(sent)} (${forecast})`;
  });
  const mark = passes(trial) ? paint('green', '✓') : paint('red', '✗');
  const outcome = trial.failure ?? (sources.join('; ') || 'no source within its reach');
  return [
    ...paragraph(`${visitInWords(trial)}: ${outcome}`, 4, undefined, `  ${mark} `),
    ...trial.disagreements.flatMap(({ paths, sent, predicted }) => {
      const names = listed(paths.map((path) => shortPath(home, path)));
      const words = `${title} disagrees with the model on ${names}: ${inWords(sent)}, predicted: ${inWords(predicted)}.`;
      return paragraph(words, 4, 'yellow');
    }),
  ];
}

function definitionLines({ items, failure }: DefinitionTrial): string[] {
  const line = (isGood: boolean, words: string): string[] =>
    paragraph(words, 4, undefined, `  ${isGood ? paint('green', '✓') : paint('red', '✗')} `);
  return [
    ...(failure ? line(false, `servers, commands and subagents: ${failure}`) : []),
    ...[...Map.groupBy(items, ({ kind, times }) => `${kind} ${times}`).values()].flatMap((group) => {
      const { kind, times = 0 } = group[0] ?? {};
      const outcome = times === 0 ? 'missing' : times === 1 ? 'offered once' : `offered ${times} times`;
      return line(times === 1, `${kind}: ${listed(group.map(({ name }) => name))} ${outcome}`);
    }),
  ];
}

function sessionInWords(home: string, root: string, { time, start, version, files }: PastSession): string {
  const name = (path: string): string => shortPath(home, inside(root, path));
  const about = [`${time.slice(0, 16).replace('T', ' ')} UTC`, version ?? [], `started in ${name(start)}`].flat();
  return `Your latest session here (${about.join(', ')}) lists ${listed(files.map(name), 12) || 'no instruction file'}.`;
}

function toolLines(
  { home, view }: Subject,
  { name, version, notRun, trials, definitions, lastSession }: Verification,
): string[] {
  const title = notRun ? name : `${name} ${version ?? '(version unknown)'}`;
  return [
    paint('bold', title),
    ...(notRun ? paragraph(`not run: ${notRun}`, 4, 'dim', '  · ') : []),
    ...trials.flatMap((trial) => trialLines(home, trial, title)),
    ...(definitions ? definitionLines(definitions) : []),
    ...(lastSession ? paragraph(sessionInWords(home, view.world.root, lastSession), 2, 'dim') : []),
  ];
}

function closingRemarks(trials: readonly Trial[], untried: readonly string[]): string[] {
  const notFollowed = unique(trials.flatMap((trial) => trial.notFollowed));
  const isFaulty = trials.some(({ sources }) => sources.some(({ predicted }) => predicted.verdict !== 'once'));
  return [
    trials.length === 0 && 'No tool could be run, so nothing is proven.',
    notFollowed.length > 0 && `Unreadable or out of the project, so replaced by filler: ${listed(notFollowed)}.`,
    untried.length > 0 && `Not tried: ${listed(untried)}. Name a folder to verify it.`,
    isFaulty && 'Run agentsync sync; agentsync status names what that cannot mend.',
    trials.some(({ disagreements }) => disagreements.length > 0) &&
      'Where a client disagrees, agentsync is wrong about it. Please report that, with the output of --json.',
  ].filter((remark) => remark !== false);
}

async function verify(folder: string | undefined, options: { tool?: string; json?: boolean }): Promise<number> {
  const session = openSession({ readOnly: true });
  const { places, machine, catalogue } = session;
  const start = realFolder(places, folder ?? '.');
  const { agents } = sessionIn(session, projectAt(places, rootOf(places, start)));
  const chosen = options.tool ? [toolNamed(catalogue, options.tool, '--tool')] : agents.map(({ tool }) => tool);
  const subject = await subjectAt(session, start);
  const { root } = subject.view.world;

  // The clients are stopped first, so that their scratch folders can be removed.
  const interruption = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(name, () => interruption.abort());
  const path = commandFolders(places.home, machine.path);
  const isolation = findIsolation(machine.path);
  const say = options.json ? (): void => {} : print;
  const network = isolation.whyNot
    ? `The agents are not cut off from the network (${isolation.whyNot}). They get a dummy key and a proxy that refuses everything.`
    : 'The agents run on a replica, cut off from the network.';
  say(paint('bold', shortPath(places.home, start)), ...paragraph(network, 0, isolation.whyNot ? 'yellow' : 'dim'), '');

  const tools: Verification[] = [];
  for (const tool of chosen) {
    const verification = await verifyTool(subject, tool, start, { path, isolation, signal: interruption.signal });
    if (interruption.signal.aborted) return INTERRUPTED;
    tools.push(verification);
    say(...toolLines(subject, verification));
  }

  const trials = tools.flatMap((tool) => tool.trials);
  const ok =
    trials.length > 0 &&
    trials.every(passes) &&
    tools.every(({ definitions }) => !definitions || allArrive(definitions));
  const untried = nestedFolders(subject, start).untried.map((each) => inside(root, each));
  say(...closingRemarks(trials, untried).flatMap((remark) => ['', ...paragraph(remark)]));
  if (options.json)
    printJson({ repo: root, ok, isolated: !isolation.whyNot, whyNotIsolated: isolation.whyNot, untried, tools });
  return ok ? 0 : 1;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['verify', 'verify packages/api --tool claude']))
    .option('--tool <id>', 'only this tool')
    .action(exitingWith(verify));
}
