// Which tools are on this machine. One stored set (format 1) serves the command and the daemon, whose PATHs differ.

import { accessSync, constants, existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { delimiter, isAbsolute } from 'node:path';
import * as z from 'zod/mini';
import { unique } from '../basics/collections.ts';
import { orNothing } from '../basics/errors.ts';
import { child, isWithin, nameOf } from '../basics/paths.ts';
import { readEntry } from '../files/disk.ts';
import { isOurs } from '../snapshot/marks.ts';
import type { Places } from '../state/places.ts';
import { readStateJson, writeStateFile } from '../state/state-files.ts';
import { type Environment, homeOf, type Tool, userPath } from '../tools/tool.ts';

const sightingSchema = z.object({
  /** The day it was last seen, counted from 1970. */
  day: z.number(),
  /** The version of each installation, where the version changes loading; null when it would not say. */
  installs: z.record(z.string(), z.nullable(z.string())),
});

const machineSchema = z.object({
  version: z.literal(1),
  /** The PATH of the user's shell, and its variables that change loading or what git ignores. */
  path: z.array(z.string()),
  env: z.record(z.string(), z.string()),
  tools: z.record(z.string(), sightingSchema),
});

type Sighting = z.infer<typeof sightingSchema>;
export type Machine = z.infer<typeof machineSchema>;

const DAYS_UNSEEN = 7;
const MAX_REMEMBERED_PATHS = 64;
const VERSION = /\d+\.\d+\.\d+/;

const USUAL_COMMAND_FOLDERS = [
  '~/.local/bin',
  '~/.claude/local',
  '~/.npm-global/bin',
  '~/.bun/bin',
  '~/.volta/bin',
  '~/.local/share/pnpm',
  '~/Library/pnpm',
  '~/.opencode/bin',
  '~/.nvm/versions/node/*/bin',
  '~/.local/share/fnm/node-versions/*/installation/bin',
];
const EXTENSION_FOLDERS = ['~/.vscode', '~/.vscode-insiders', '~/.vscode-server', '~/.cursor', '~/.windsurf'];

function namesIn(folder: string): string[] {
  return orNothing(() => readdirSync(folder)) ?? [];
}

/** The paths that exist for a pattern with at most one `*` folder. */
function matching(pattern: string): string[] {
  const [before = '', after] = pattern.split('/*/');
  const paths = after === undefined ? [before] : namesIn(before).map((name) => `${before}/${name}/${after}`);
  return paths.filter((path) => existsSync(path));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function commandFolders(home: string, path: readonly string[]): string[] {
  return unique([...path, ...USUAL_COMMAND_FOLDERS.flatMap((folder) => matching(userPath(folder, home, {})))]);
}

/** Every installed command of the tool, in the order a shell would find them. */
export function commandsOf({ detect }: Tool, folders: readonly string[]): string[] {
  const paths = folders.flatMap((folder) => (detect?.commands ?? []).map((command) => child(folder, command)));
  return paths.filter((path) => existsSync(path) && isProgram(path));
}

function askVersion(command: string, folders: readonly string[]): string | null {
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const env = { ...process.env, PATH: [...folders, process.env.PATH].join(delimiter) };
  const { stdout } = spawnSync(command, ['--version'], {
    cwd: '/',
    env,
    encoding: 'utf8',
    timeout: 5000,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  return VERSION.exec(stdout ?? '')?.[0] ?? null;
}

/** Keyed so that an upgrade makes a new key, and a command is asked only once. */
function installsOf(
  commands: readonly string[],
  extensions: readonly string[],
  folders: readonly string[],
  known: Sighting['installs'] = {},
): Sighting['installs'] {
  const ofCommands = commands.map((command) => {
    const real = realpathSync.native(command);
    const key = `${real} ${statSync(real).ctimeMs}`;
    return [key, key in known ? known[key] : (VERSION.exec(nameOf(real))?.[0] ?? askVersion(command, folders))];
  });
  return Object.fromEntries([...ofCommands, ...extensions.map((name) => [name, VERSION.exec(name)?.[0] ?? null])]);
}

/** Whether it is a bridge of ours, one of the paths of `others`, or a folder that holds only those. */
function isSomeoneElses(path: string, others: readonly string[]): boolean {
  // Any other file in a tool's folder may be large, or hold its credentials.
  if (!lstatSync(path).isDirectory()) return path.endsWith('.md') && isOurs(readEntry(path));
  const paths = namesIn(path).map((name) => child(path, name));
  return paths.length > 0 && paths.every((each) => others.includes(each) || isSomeoneElses(each, others));
}

/** The tool's folder and the other paths that its data names, with whether another program could have made each. */
function pathsOf(tool: Tool, home: string, env: Environment): { path: string; isShared: boolean }[] {
  const named = (tool.detect?.paths ?? []).flatMap((pattern) => matching(userPath(pattern, home, env)));
  const own = homeOf(tool, home, env);
  const isShared = tool.detect?.shared?.includes(tool.home?.path ?? '') === true;
  return [
    ...named.map((path) => ({ path, isShared: false })),
    ...(isWithin(own, home) || !existsSync(own) ? [] : [{ path: own, isShared }]),
  ];
}

export function readMachine({ state }: Places): Machine | undefined {
  return readStateJson(`${state}/machine.json`, machineSchema);
}

/** Those that change loading, or what git ignores. */
export function variablesIn(env: Environment, catalogue: readonly Tool[]): Machine['env'] {
  const names = [
    'XDG_CONFIG_HOME',
    'GIT_CONFIG_GLOBAL',
    ...catalogue.flatMap(({ home, variables = [] }) => [home?.variable ?? [], variables].flat()),
  ];
  return Object.fromEntries(names.flatMap((name) => (env[name] ? [[name, env[name]]] : [])));
}

/** A shell's variables replace the stored ones; the service's, which lack most, only add to them. */
function surroundings(
  stored: Machine | undefined,
  catalogue: readonly Tool[],
  env: Environment,
  fromShell: boolean,
): Pick<Machine, 'path' | 'env'> {
  const own = variablesIn(env, catalogue);
  // `npm run` puts a repository's own programs on the PATH, and those are not ours to run.
  const path = (env.PATH ?? '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !(env.npm_execpath && folder.endsWith('/node_modules/.bin')));
  return {
    path: unique([...(stored?.path ?? []), ...path])
      .filter((folder) => existsSync(folder))
      .slice(-MAX_REMEMBERED_PATHS),
    env: fromShell ? own : { ...own, ...stored?.env },
  };
}

export interface Survey {
  fromShell: boolean;
  /** False when the user has named the tools, so that only the surroundings are needed. */
  lookForTools: boolean;
  save: boolean;
}

export function surveyMachine(
  places: Places,
  catalogue: readonly Tool[],
  { fromShell, lookForTools, save }: Survey,
): Machine {
  const { home } = places;
  const stored = readMachine(places);
  const machine: Machine = {
    version: 1,
    ...surroundings(stored, catalogue, process.env, fromShell),
    tools: { ...stored?.tools },
  };
  if (lookForTools) {
    const folders = commandFolders(home, machine.path);
    const installed = EXTENSION_FOLDERS.flatMap((folder) => namesIn(userPath(`${folder}/extensions`, home, {})));
    const day = Math.floor(Date.now() / 86_400_000);
    const pathsByTool = new Map(catalogue.map((tool) => [tool, pathsOf(tool, home, machine.env)]));
    for (const [tool, paths] of pathsByTool) {
      const commands = commandsOf(tool, folders);
      const extensions = installed.filter((name) =>
        tool.detect?.extensions?.some((id) => name.toLowerCase().startsWith(`${id}-`)),
      );
      // One tool's folder can lie in another's, as Antigravity's does in Gemini CLI's.
      const others = [...pathsByTool].flatMap(([other, its]) => (other === tool ? [] : its.map(({ path }) => path)));
      const isSeen =
        extensions.length > 0 ||
        commands.some((command) => !tool.detect?.shared?.includes(nameOf(command))) ||
        paths.some(({ path, isShared }) => !isShared && !orNothing(() => isSomeoneElses(path, others)));
      // Earlier releases took a namesake for the tool.
      if (!isSeen && (commands.length > 0 || paths.some(({ isShared }) => isShared))) delete machine.tools[tool.id];
      if (!isSeen) continue;
      const installs = tool.editions ? installsOf(commands, extensions, folders, machine.tools[tool.id]?.installs) : {};
      machine.tools[tool.id] = { day, installs };
    }
  }
  if (save && JSON.stringify(machine) !== JSON.stringify(stored))
    writeStateFile(`${places.state}/machine.json`, JSON.stringify(machine));
  return machine;
}

/** The versions of a tool that was seen in the last week; empty when any is unknown. */
export function versionsSeen({ tools }: Machine, { id }: Tool): string[] | undefined {
  const sighting = tools[id];
  if (!sighting || Date.now() / 86_400_000 - sighting.day > DAYS_UNSEEN + 1) return undefined;
  const versions = unique(Object.values(sighting.installs));
  return versions.includes(null) ? [] : (versions as string[]).sort();
}
