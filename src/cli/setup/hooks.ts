// The hooks that `setup` offers where there is workspace or private text for them to bring.

import { unique } from '../../basics/collections.ts';
import { causeOf } from '../../basics/errors.ts';
import { absoluteIn } from '../../basics/paths.ts';
import { HOOKED_TOOLS } from '../../hooks/client.ts';
import { installHook } from '../../hooks/install.ts';
import { hookProblems, hookTitle } from '../../hooks/state.ts';
import { INSTALL_HOOKS } from '../../kinds/instructions/extras.ts';
import type { HookedTool } from '../../model/hook-state.ts';
import { IS_THROWAWAY } from '../../service/lifecycle.ts';
import type { Session } from '../../settings/session.ts';
import { passOver } from '../../sync/fleet/fleet.ts';
import { listed } from '../../wording/words.ts';
import { shortPath } from '../output.ts';
import type { Dialogue } from './dialogue.ts';

function install(session: Session, tool: HookedTool): string {
  try {
    return `Installed the ${hookTitle(tool)} in ${shortPath(session.places.home, installHook(session, tool).folder)}.`;
  } catch (error) {
    return `The ${hookTitle(tool)} was not installed: ${causeOf(error)}`;
  }
}

/** Returns the tools that it spoke of. */
export async function offerHooks(
  session: Session,
  roots: readonly string[],
  { ask, say, during }: Dialogue,
): Promise<HookedTool[]> {
  // The core tools are only a guess, and a hook would make one look installed.
  if (session.toolsFrom === 'core' || IS_THROWAWAY) return [];
  const options = { mode: 'preview', explicit: true, trigger: 'setup' } as const;
  const reports = await during('Reading repositories', () => passOver(session, { roots, personal: false }, options));
  const misses = reports.flatMap(({ path: root, problems }) =>
    problems.flatMap(({ remedy, path = '', tools = [] }) =>
      remedy === INSTALL_HOOKS ? { path: absoluteIn(root, path), tools } : [],
    ),
  );
  const tools = HOOKED_TOOLS.filter(({ id }) => misses.some((miss) => miss.tools.includes(id)));
  if (tools.length === 0) return [];

  const texts = listed(unique(misses.map(({ path }) => shortPath(session.places.home, path))), 3);
  const names = listed(
    tools.map(({ name }) => name),
    tools.length,
  );
  say(`Recommended: a hook in the user-level files of ${names} brings ${texts}, with no copy in any repository.`);
  if ((await ask?.confirm('Install it?', true)) === false) return tools;
  say([...tools.map((tool) => install(session, tool)), 'To remove them: agentsync hook uninstall --all'].join(' '));
  for (const { message, remedy } of hookProblems(session)) say(`${message} ${remedy}`);
  return tools;
}
