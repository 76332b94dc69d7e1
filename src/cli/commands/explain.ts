import type { Command } from 'commander';
import { publishedFinding } from '../../advice/advice.ts';
import { groupBy } from '../../basics/collections.ts';
import { Refusal } from '../../basics/errors.ts';
import { absoluteIn, inside, isWithin, parentOf } from '../../basics/paths.ts';
import { tidy } from '../../formats/text.ts';
import { extraSourcesDownTo } from '../../kinds/instructions/extras.ts';
import { intendedImports } from '../../model/imports.ts';
import { load, receivedText } from '../../model/load.ts';
import { type Explanation, explainAgent, type Outline, type Verdict } from '../../plan/explanation.ts';
import { versionsSeen } from '../../settings/detection.ts';
import { openSession, type Session, servedBy } from '../../settings/session.ts';
import { agentsNamed } from '../../settings/settings.ts';
import { View } from '../../snapshot/view.ts';
import { worldAt } from '../../sync/observe/worlds.ts';
import { runPass } from '../../sync/pass/pass.ts';
import { type Project, projectAt, realFolder, rootOf, sessionIn } from '../../sync/project.ts';
import type { Report } from '../../sync/report.ts';
import { type Agent, editionsOf } from '../../tools/tool.ts';
import { printableText } from '../../wording/printable.ts';
import { count, listed, withCommas } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { problemLines } from '../findings.ts';
import { type Colour, paint, paragraph, print, printJson, shortPath, width, writeOut } from '../output.ts';
import { advised, toolsLine } from '../reports.ts';

interface ExplainOptions {
  tool?: string;
  print?: boolean;
  json?: boolean;
}

const VERDICTS: Record<Verdict, [string, Colour]> = {
  once: ['✓ once', 'green'],
  missing: ['✗ missing', 'red'],
  repeated: ['✗ repeated', 'red'],
  cut: ['✗ cut', 'yellow'],
  nothing: ['· nothing', 'dim'],
};
const SCOPE_TITLES = { workspace: 'Workspace', private: 'Private' };
const VERDICT_WIDTH = 12;
const STRATEGY_WIDTH = 9;
const MAX_NAME_WIDTH = 26;
const NARROWEST_DETAIL = 28;

function agentFor(session: Session, entry: string): Agent[] {
  return agentsNamed(session.catalogue, [entry], '--tool').map(({ tool, versions }) => {
    const enabled = session.agents.find((agent) => agent.tool === tool);
    return {
      ...enabled,
      tool,
      versions: versions.length > 0 ? versions : (enabled?.versions ?? versionsSeen(session.machine, tool) ?? []),
    };
  });
}

function fileInWords(home: string, { path, target, importedBy, cutAt, byHook }: Explanation['files'][number]): string {
  const link = target ? ` → ${shortPath(home, target)}` : '';
  return `${importedBy ? '@' : ''}${shortPath(home, path)}${link}${byHook ? ' (hook)' : ''}${cutAt === undefined ? '' : ` (cut at ${withCommas(cutAt)})`}`;
}

function titleOf({ name, versions }: Explanation): string {
  return [name, ...versions].join(' ');
}

function itemLines({ items }: Explanation): string[] {
  return [...groupBy(items, ({ kind }) => kind)].map(([kind, group]) => {
    const origins = [
      ...groupBy(group, ({ path, source = path, name }) => (source.includes(name) ? parentOf(source) : source)),
    ];
    return `${kind}: ${origins
      .map(
        ([origin, its]) =>
          `${listed(
            its.map(({ name }) => name),
            6,
          )} from ${origin}`,
      )
      .join('; ')}`;
  });
}

function sizeLines(home: string, { size: { bytes, tokens, files } }: Explanation): string[] {
  if (files.length === 0) return [];
  const shares = files
    .toSorted((a, b) => b.bytes - a.bytes)
    .map((file) => `${shortPath(home, file.path)} ${withCommas(file.bytes)} (${withCommas(file.tokens)})`);
  const total = `${count(bytes, 'byte')} at start, about ${count(tokens, 'token')}`;
  return [files.length === 1 ? total : `${total}: ${shares.join(', ')}`];
}

function explanationLines(home: string, explanation: Explanation, nameWidth: number): string[] {
  const { id, verdict, strategy = '', files, misses, outOfReach, takesNoHook, bridges, pinned } = explanation;
  const [words, colour] = VERDICTS[verdict];
  const head = `  ${paint('bold', titleOf(explanation).padEnd(nameWidth))}${paint(colour, words.padEnd(VERDICT_WIDTH))}${strategy.padEnd(STRATEGY_WIDTH)}`;
  const wide = 2 + nameWidth + VERDICT_WIDTH + STRATEGY_WIDTH;
  const fits = width() - wide >= NARROWEST_DETAIL && titleOf(explanation).length < nameWidth;
  const indent = width() - wide >= NARROWEST_DETAIL ? wide : 4;

  const always = files.filter(({ scope }) => scope === 'always').map((file) => fileInWords(home, file));
  const waiting = files.length - always.length;
  const loads =
    [...always, ...(waiting > 0 ? [`${count(waiting, 'rule')} when they apply`] : [])].join(', ') || 'no file';
  const reasons = [
    ...groupBy(bridges, ({ pending, tool, reason }) => `${pending} ${tool} ${tool === id && reason}`).values(),
  ].flatMap((group) => {
    const [{ pending, tool, strategy: how, reason }] = group;
    const paths = listed(
      group.map(({ path }) => path),
      3,
    );
    if (tool !== id) return `also reads the ${tool} bridge, ${paths}`;
    if (pending) return `sync will write ${paths} (${how}): ${reason}`;
    const isShown = group.some((bridge) => files.some(({ path }) => path === bridge.path));
    return isShown ? `because ${reason}` : `${paths} ${group.length > 1 ? 'are' : 'is'} there because ${reason}`;
  });
  const remarks = [
    ...(misses.length > 0
      ? [
          `does not get ${listed(misses.map((path) => shortPath(home, path)))}${outOfReach ? ': it does not look above its start folder' : ''}`,
        ]
      : []),
    ...(takesNoHook ? ['agentsync has no hook for it, and never copies workspace or private text'] : []),
    ...reasons,
    ...sizeLines(home, explanation),
    ...itemLines(explanation),
    ...(pinned ? [`pinned to ${pinned}`] : []),
  ];
  return [
    ...(fits ? paragraph(loads, indent, undefined, head) : [head, ...paragraph(loads, indent)]),
    ...remarks.flatMap((remark) => paragraph(remark, indent, 'dim')),
  ];
}

async function reportFor(session: Session, project: Project): Promise<Report> {
  const preview = await runPass(session, project, { mode: 'preview', explicit: true, trigger: 'explain' });
  const report =
    preview.state === 'busy' ? await runPass(session, project, { mode: 'check', trigger: 'explain' }) : preview;
  const [failure] = report.problems;
  if (report.state === 'unreadable') throw new Refusal(`${project.root}: ${failure?.message}`, 1);
  return report;
}

function outlineOf(now: View, { path: root, sources, bridges, changes }: Report, start: string): Outline {
  const pending = new Set(changes.map(({ path }) => absoluteIn(root, path)));
  return {
    sources: sources.flatMap(({ folder, path }) => {
      const doc = isWithin(folder, start) ? now.openPath(path) : undefined;
      return doc ? [{ folder, doc, imports: intendedImports(now, doc) }] : [];
    }),
    bridges: bridges.map((bridge) => ({ ...bridge, pending: pending.has(bridge.path) })),
  };
}

function printReceived(now: View, agents: readonly Agent[], start: string, json: boolean | undefined): void {
  const [agent, another] = agents;
  if (!agent || another) throw new Refusal('--print shows what one tool receives. Name it with --tool.');
  const result = load(now, agent.tool, editionsOf(agent).at(-1), { start });
  const files = result.files
    .filter(({ condition }) => condition === 'always')
    .map((loaded) => ({ path: loaded.doc.path, text: receivedText(result, loaded) }));
  if (json) printJson({ tool: agent.tool.id, files });
  else writeOut(files.map(({ text }) => printableText(tidy(text))).join('\n'));
}

async function explain(folder: string | undefined, options: ExplainOptions): Promise<number> {
  const shared = openSession({ readOnly: true });
  const { places } = shared;
  const start = realFolder(places, folder ?? '.');
  const project = projectAt(places, rootOf(places, start));
  const session = sessionIn(shared, project);
  const agents = options.tool === undefined ? session.agents : agentFor(session, options.tool);
  const report = await reportFor(session, project);
  const now = new View(worldAt(project, session.user));
  if (options.print) {
    printReceived(now, agents, start, options.json);
    return 0;
  }

  const plan = outlineOf(now, report, start);
  const tools = agents.map((agent) => explainAgent(now, plan, agent, start));
  const problems = advised(shared, [report])
    .flatMap((repo) => repo.problems.map(publishedFinding))
    .filter((each) => !options.tool || !each.tools || each.tools.includes(tools[0]?.id ?? ''));
  const sources = report.sources.map(({ path }) => inside(project.root, path));
  const extras = extraSourcesDownTo(now, start).map(({ scope, doc }) => ({
    scope,
    path: inside(project.root, doc.path),
  }));
  if (options.json) {
    printJson({ repo: project.root, start: inside(project.root, start), sources, extras, tools, problems });
    return 0;
  }
  const nameWidth = Math.min(MAX_NAME_WIDTH, Math.max(...tools.map((each) => titleOf(each).length))) + 2;
  const where = start === project.root ? '' : paint('dim', `  started in ${inside(project.root, start)}`);
  print(
    paint('bold', shortPath(places.home, project.root)) + where,
    ...paragraph(
      sources.length > 0
        ? `${sources.length > 1 ? 'Sources' : 'Source'}: ${listed(sources, 6)}`
        : 'No source to bridge here.',
    ),
    ...[...groupBy(extras, ({ scope }) => scope)].flatMap(([scope, texts]) =>
      paragraph(
        `${SCOPE_TITLES[scope]}: ${listed(
          texts.map(({ path }) => shortPath(places.home, path)),
          6,
        )}`,
      ),
    ),
    '',
    ...tools.flatMap((each) => explanationLines(places.home, each, nameWidth)),
    ...(problems.length > 0 ? ['', ...problems.flatMap(problemLines)] : []),
    ...(session.toolsFrom === 'core' && !options.tool
      ? ['', ...paragraph(toolsLine(servedBy(session)), 0, 'dim')]
      : []),
  );
  return 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['explain', 'explain packages/api --tool claude --print']))
    .option('--tool <id>', 'only this tool, as id or id@version')
    .option('--print', 'print the text that the tool receives')
    .action(exitingWith(explain));
}
