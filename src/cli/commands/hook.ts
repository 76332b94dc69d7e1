import { readFileSync } from 'node:fs';
import { isatty } from 'node:tty';
import { type Command, Option } from 'commander';
import { causeOf, Refusal } from '../../basics/errors.ts';
import { ask } from '../../daemon/control.ts';
import { answer } from '../../hooks/answer.ts';
import { HOOKED_TOOLS, hookedTool } from '../../hooks/client.ts';
import { type HookChange, installHook, uninstallHooks } from '../../hooks/install.ts';
import { type HookSite, hookProblems, hookState, hookTitle } from '../../hooks/state.ts';
import type { HookedTool } from '../../model/hook-state.ts';
import { openSession } from '../../settings/session.ts';
import { currentPlaces } from '../../state/places.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { problemLines } from '../findings.ts';
import { paragraph, print, printJson, shortPath, writeOut } from '../output.ts';

interface Options {
  json?: boolean;
  all?: boolean;
  tool?: string;
}

interface Action {
  /** The tools that `--all` means. */
  all(site: HookSite): readonly HookedTool[];
  act(site: HookSite, tool: HookedTool): HookChange | undefined;
  words(title: string, place: string, change: HookChange): string;
}

const NUDGE_MS = 200;

/** Those that are served in any repository, and those that have a hook to mend. */
function toolsInUse(site: HookSite): HookedTool[] {
  const session = openSession();
  const forOne = Object.values(session.settings.repositories).flatMap(({ tools = [] }) => tools);
  const ids = [...session.agents.map(({ tool }) => tool.id), ...forOne.map((entry) => entry.split('@')[0])];
  return HOOKED_TOOLS.filter((tool) => ids.includes(tool.id) || hookState(site, tool) !== 'absent');
}

const INSTALL: Action = {
  all: toolsInUse,
  act: installHook,
  words: (title, place, { changed, tool }) =>
    changed
      ? `Installed the ${title} in ${place}. It takes effect when ${tool.name} next starts.`
      : `The ${title} is already installed in ${place}.`,
};

const UNINSTALL: Action = {
  all: () => HOOKED_TOOLS,
  act: (site, tool) => uninstallHooks(site, [tool])[0],
  words: (title, place, { changed }) =>
    changed ? `Removed the ${title} from ${place}.` : `The ${title} is not installed.`,
};

/** For one tool it opens no session, so it needs neither valid settings nor the tool to ask. */
async function change({ all: allOf, act, words }: Action, { json, all, tool: id }: Options): Promise<number> {
  const site = { places: currentPlaces(), machine: { env: process.env } };
  const tools = all ? allOf(site) : [hookedTool(id)];
  const refusals: string[] = [];
  const changes = tools.flatMap((tool) => {
    try {
      return act(site, tool) ?? [];
    } catch (error) {
      refusals.push(
        error instanceof Refusal ? error.message : `The ${hookTitle(tool)} is left as it was: ${causeOf(error)}.`,
      );
      return [];
    }
  });
  const isWatched =
    changes.some(({ changed }) => changed) && (await ask(site.places, 'refresh', NUDGE_MS)) !== 'absent';

  const hooks = changes.map(({ tool, folder, changed }) => ({ state: hookState(site, tool), folder, changed }));
  if (json && all) printJson({ hooks: changes.map(({ tool }, nth) => ({ tool: tool.id, ...hooks[nth] })) });
  else if (json && hooks[0]) printJson(hooks[0]);
  else {
    const lines = changes.map((each) => words(hookTitle(each.tool), shortPath(site.places.home, each.folder), each));
    if (tools.length === 0) lines.push('None of your tools takes a hook.');
    if (!isWatched && changes.some(({ changed, tool }) => changed && tool.hook.sources))
      lines.push('`agentsync sync` brings the bridges in your repositories into line with that.');
    const steps = hookProblems(site).filter((each) => changes.some(({ tool }) => each.tools?.includes(tool.id)));
    print(...lines.flatMap((line) => paragraph(line)), ...steps.flatMap(problemLines));
  }
  if (refusals.length > 0) throw new Refusal(refusals.join(' '), 1);
  return 0;
}

async function run({ part, tool }: { part: string; tool?: string }): Promise<number> {
  if (!/^[1-9]\d*$/.test(part)) throw new Refusal(`--part: expected a number from 1 up, not "${part}".`);
  if (isatty(0)) throw new Refusal('`hook run` reads an event from standard input: agentsync hook run < event.json');
  const { id, hook } = hookedTool(tool);
  writeOut(
    await answer(() => readFileSync(0, 'utf8'), { toolId: hook.sources ? undefined : id, opener: Number(part) }),
  );
  return 0;
}

export function declare(hook: Command): void {
  withExamples(hook, ['hook install --all', 'hook run < event.json']);
  const actions = [
    ['install', 'install the Claude Code plugin or other hooks, or mend them', INSTALL, 'for every tool that you use'],
    ['uninstall', 'remove the Claude Code plugin or other hooks', UNINSTALL, "every tool's"],
  ] as const;
  for (const [name, summary, action, all] of actions)
    reporting(hook.command(name).description(summary))
      .addOption(new Option('--all', all).conflicts('tool'))
      .option('--tool <id>', 'this tool, in place of Claude Code')
      .action(exitingWith((options: Options) => change(action, options)));
  hook
    .command('run')
    .description("answer one event from standard input, as the tool's hook does")
    .option('--tool <id>', 'this tool, in place of Claude Code')
    .option('--part <number>', 'which of the processes that a start event runs this is', '1')
    .action(exitingWith(run));
}
