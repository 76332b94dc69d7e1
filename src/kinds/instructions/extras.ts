// Which tools miss workspace or private text. No bridge in a repository may bring it, so the remedy is a hook.

import { groupBy, unique } from '../../basics/collections.ts';
import { causeOf } from '../../basics/errors.ts';
import { chain, inside, isWithin } from '../../basics/paths.ts';
import { personalPath } from '../../model/behaviour.ts';
import { type HookedTool, hasHook, hookObstacle, isSound } from '../../model/hook-state.ts';
import { extrasAt, readsProjects, whyUnreadable, withImports } from '../../model/owed.ts';
import { settingsEdit } from '../../model/settings-edit.ts';
import type { Extra } from '../../snapshot/extras.ts';
import type { View } from '../../snapshot/view.ts';
import { type Agent, editionsOf } from '../../tools/tool.ts';
import { NEEDS_HOOK, note, type Problem, problem } from '../../wording/problem.ts';
import { listed } from '../../wording/words.ts';
import type { Planning } from '../kind.ts';
import { type Fault, faultsIn } from './faults.ts';
import { occasionOf } from './phrases.ts';
import type { Source } from './sources.ts';

export const INSTALL_HOOKS = 'agentsync hook install --all';

export type ExtraSource = Source & Extra;

function extraSourcesAt(view: View, folder: string): ExtraSource[] {
  return extrasAt(view, folder).map((extra) => ({
    ...extra,
    imports: withImports(view, extra)
      .slice(1)
      .map(({ doc }) => doc),
  }));
}

/** All that applies in `folder`, outermost first. */
export function extraSourcesDownTo(view: View, folder: string): ExtraSource[] {
  return chain(view.world.root, folder).flatMap((each) => extraSourcesAt(view, each));
}

function shown({ world: { root, user } }: View, path: string): string {
  return isWithin(root, path) || !user || !isWithin(user.home, path)
    ? inside(root, path)
    : `~/${inside(user.home, path)}`;
}

function firstMiss({ checker }: Planning, agent: Agent, source: Source, folder: string): Fault | undefined {
  return checker
    .visitsBy(agent, folder)
    .values()
    .filter(({ touched }) => !touched || agent.tool.hook?.followsFiles)
    .flatMap((visit) =>
      checker
        .loadsOn(agent, visit)
        .filter(({ behaviour }) => readsProjects(behaviour))
        .flatMap((result) => faultsIn(result, agent, visit, source)),
    )
    .find(({ kind }) => kind === 'missing' || kind === 'import-missing');
}

/** What would make installing the hook fail. */
function whyNotInstallable(view: View, tool: HookedTool): [string, string] | undefined {
  const file = tool.hook.settings && personalPath(view, tool, tool.hook.settings.file);
  try {
    if (file) settingsEdit(view, file, (json) => json);
    return undefined;
  } catch (error) {
    return [
      `that takes a hook in ${shown(view, file ?? '')}, which cannot be edited (${causeOf(error)})`,
      'Mend the file.',
    ];
  }
}

/** The cause and the remedy; undefined when the hook passes the text over because the user has asked for that. */
function obstacleTo({ view }: Planning, { agent, visit, skipped }: Fault): [string, string] | undefined {
  const { tool } = agent;
  if (!hasHook(tool)) return undefined;
  const [obstacle] = editionsOf(agent).flatMap(
    (version) => hookObstacle(view, tool, version, visit.start ?? view.world.root) ?? [],
  );
  // Installing is offered only where the hook would then run, or need no more than its approval.
  if (!isSound(view, tool) && (!obstacle || obstacle.awaitsApproval))
    return whyNotInstallable(view, tool) ?? ['that takes a hook, which is not installed', INSTALL_HOOKS];
  if (obstacle) return [obstacle.cause, obstacle.remedy];
  return skipped?.why === 'too-long' ? ['it is more than its hook can send at once', 'Shorten the text.'] : undefined;
}

function missedBy(planning: Planning, source: ExtraSource, folder: string): Problem[] {
  const { view, checker } = planning;
  const { root } = view.world;
  // `explain` names the tools that have no way to get it.
  const misses = checker.agents.flatMap((agent) => {
    const fault = agent.tool.hook && agent.pin !== 'native' ? firstMiss(planning, agent, source, folder) : undefined;
    const [cause = '', remedy] = (fault && obstacleTo(planning, fault)) ?? [];
    if (!fault || !remedy) return [];
    const { path } = fault.subject;
    const words = `will not load ${shown(view, path)}${occasionOf(root, folder, fault)}: ${cause}.`;
    return [{ tool: agent.tool, path: inside(root, path), words, cause, remedy }];
  });
  return [...groupBy(misses, ({ words }) => words).values()].map((alike) => {
    const [[{ path, words, cause, remedy }], tools] = [alike, alike.map(({ tool }) => tool)];
    const message = `${listed(
      tools.map(({ name }) => name),
      tools.length,
    )} ${words}`;
    return (source.isOneTools ? note : problem)(NEEDS_HOOK, message, remedy, {
      path,
      tools: tools.map(({ id }) => id),
      causes: [cause],
    });
  });
}

function diagnose(planning: Planning, source: ExtraSource, folder: string): Problem[] {
  const { snapshot, view } = planning;
  const { path } = source.doc;
  // One that the team has committed under one tool's name is not this user's notes.
  if (source.isOneTools && snapshot.git.tracked(path)) return [];
  const cause = whyUnreadable(view, source);
  if (!cause) return missedBy(planning, source, folder);
  const message = `${shown(view, path)} reaches no tool, because ${cause}.`;
  return [problem('unreadable', message, 'Make it a regular UTF-8 file.', { path: inside(view.world.root, path) })];
}

export function diagnoseExtras(planning: Planning): Problem[] {
  const { snapshot, view } = planning;
  return unique([view.world.root, ...snapshot.folders]).flatMap((folder) =>
    extraSourcesAt(view, folder).flatMap((source) => diagnose(planning, source, folder)),
  );
}
