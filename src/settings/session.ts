// What holds for every repository in one run: the settings, and the tools to serve.

import * as z from 'zod/mini';
import { digest } from '../basics/digest.ts';
import { Refusal } from '../basics/errors.ts';
import { stampAt } from '../files/stamps.ts';
import { ENTRY_FILE } from '../installation.ts';
import type { World } from '../snapshot/world.ts';
import { currentPlaces, type Places } from '../state/places.ts';
import { CORE_TOOLS } from '../tools/index.ts';
import type { Agent, Environment, Tool } from '../tools/tool.ts';
import { type Machine, surveyMachine, versionsSeen } from './detection.ts';
import { agentsNamed, catalogueOf, DEFAULTS, keyFor, overridden, readSettings, type Settings } from './settings.ts';
import { workspacePaths } from './workspaces.ts';

export interface Session {
  places: Places;
  settings: Settings;
  catalogue: readonly Tool[];
  machine: Machine;
  user: World['user'];
  agents: readonly Agent[];
  toolsFrom: Served['from'];
  /** Changes whenever anything here would change a plan. */
  fingerprint: string;
}

export interface SessionOptions {
  /** Leaves the state folder untouched. */
  readOnly?: boolean;
  /** The service's environment lacks what the user's shell has. */
  asDaemon?: boolean;
  /** Used in place of the settings file. */
  settings?: Settings;
}

function chooseAgents(
  catalogue: readonly Tool[],
  machine: Machine,
  named: readonly Agent[] | undefined,
  settings: Settings,
): Agent[] {
  const detected = (tool: Tool): string[] | undefined => versionsSeen(machine, tool);
  const agentOf = (tool: Tool, versions: readonly string[]): Agent => ({
    tool,
    versions,
    pin: settings.strategies[tool.id],
  });
  if (named)
    return named.map(({ tool, versions }) => agentOf(tool, versions.length > 0 ? versions : (detected(tool) ?? [])));
  const always = [...settings.customTools, ...(Object.keys(machine.tools).length === 0 ? CORE_TOOLS : [])].map(
    ({ id }) => id,
  );
  return catalogue.flatMap((tool) => {
    const versions = detected(tool) ?? (always.includes(tool.id) ? [] : undefined);
    return versions ? agentOf(tool, versions) : [];
  });
}

interface Selection {
  catalogue: readonly Tool[];
  /** The tools that the user has named, and where. */
  named?: { agents: Agent[]; from: 'environment' | 'settings' };
}

export function selectionIn(settings: Settings, env: Environment = process.env): Selection {
  const catalogue = catalogueOf(settings);
  const fromEnvironment = env.AGENTSYNC_TOOLS?.split(',').filter((entry) => entry.trim() !== '');
  const entries = fromEnvironment?.length ? fromEnvironment : settings.tools;
  const from = entries === fromEnvironment ? 'environment' : 'settings';
  return { catalogue, named: entries && { agents: agentsNamed(catalogue, entries, 'AGENTSYNC_TOOLS'), from } };
}

function sessionFrom(places: Places, settings: Settings, machine: Machine, { catalogue, named }: Selection): Session {
  const agents = chooseAgents(catalogue, machine, named?.agents, settings);
  const toolsFrom = named?.from ?? (Object.keys(machine.tools).length === 0 ? 'core' : 'detection');
  const decisive = [
    stampAt(ENTRY_FILE),
    places.home,
    { ...settings, ignored: {} },
    machine.env,
    agents.map(({ tool, versions }) => [tool.id, versions]),
  ];
  let fingerprint: string | undefined;
  const user = { home: places.home, env: machine.env, workspaces: workspacePaths(places.home, settings.workspaces) };
  return {
    places,
    settings,
    catalogue,
    machine,
    user,
    agents,
    toolsFrom,
    get fingerprint(): string {
      fingerprint ??= digest(JSON.stringify(decisive));
      return fingerprint;
    },
  };
}

export function openSession(options: SessionOptions = {}): Session {
  const places = currentPlaces();
  const settings = options.settings ?? readSettings(places.settingsFile);
  const selection = selectionIn(settings);
  const named = selection.named?.agents;
  const namedForOne = Object.values(settings.repositories).flatMap(({ tools = [] }) => tools);
  const machine = surveyMachine(places, selection.catalogue, {
    fromShell: !options.asDaemon,
    lookForTools:
      !named ||
      [...named, ...agentsNamed(selection.catalogue, namedForOne, 'tools')].some(
        ({ tool, versions }) => tool.editions && versions.length === 0,
      ),
    save: !options.readOnly,
  });
  return sessionFrom(places, settings, machine, selection);
}

/** For looking. If the settings are `broken`, it has the defaults. */
export function tolerantSession(): { session: Session; broken?: Refusal } {
  try {
    return { session: openSession({ readOnly: true }) };
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return { session: openSession({ readOnly: true, settings: DEFAULTS }), broken: error };
  }
}

/** With the settings that the user has made for this repository alone. */
export function sessionFor(session: Session, repository: string): Session {
  const { places, catalogue, machine, settings: shared } = session;
  const own = shared.repositories[keyFor(places.home, shared.repositories, repository)];
  if (!own) return session;
  const settings = overridden(shared, own);
  const named = own.tools ? agentsNamed(catalogue, own.tools, 'tools') : session.agents;
  const agents = chooseAgents(catalogue, machine, named, settings);
  return { ...session, settings, agents, toolsFrom: own.tools ? 'settings' : session.toolsFrom };
}

/** All that another process needs to have the same session. */
export type SessionSeed = Pick<Session, 'places' | 'settings' | 'machine'>;

export function resumeSession({ places, settings, machine }: SessionSeed): Session {
  return sessionFrom(places, settings, machine, selectionIn(settings));
}

/** The tools that a session serves, as plain data. */
export const servedSchema = z.object({
  tools: z.array(z.object({ id: z.string(), name: z.string(), versions: z.array(z.string()) })),
  /** `core` when no tool has ever been detected. */
  from: z.enum(['environment', 'settings', 'detection', 'core']),
});

export type Served = z.infer<typeof servedSchema>;

export function servedBy({ agents, toolsFrom }: Session): Served {
  return {
    tools: agents.map(({ tool: { id, name }, versions }) => ({ id, name, versions: [...versions] })),
    from: toolsFrom,
  };
}
