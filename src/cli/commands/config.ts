import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '../../basics/errors.ts';
import { valueAt } from '../../formats/settings/files.ts';
import type { SettingsStore } from '../../settings/editor.ts';
import { overridesSchema } from '../../settings/schema.ts';
import {
  DEFAULTS,
  keyFor,
  overridden,
  parseJson,
  readSettings,
  type Settings,
  withValueAt,
} from '../../settings/settings.ts';
import { currentPlaces } from '../../state/places.ts';
import { projectAt, realFolder, repositoryOf, rootOrPath } from '../../sync/project.ts';
import { didYouMean } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { paint, print, printJson } from '../output.ts';

interface Options {
  json?: boolean;
  repo?: string;
}

const KEYS = ['tools', ...Object.keys(DEFAULTS)];
const REPOSITORY_KEYS = Object.keys(overridesSchema.shape);

function checkKey(key: string, { repo }: Options): void {
  const [name = ''] = key.split('.');
  if (!KEYS.includes(name))
    throw new Refusal(
      `"${name}" is not a setting.${didYouMean(name, KEYS) || ` The settings are ${KEYS.join(', ')}.`}`,
    );
  if (repo !== undefined && !REPOSITORY_KEYS.includes(name))
    throw new Refusal(`"${name}" cannot be set for one repository. These can: ${REPOSITORY_KEYS.join(', ')}.`);
}

/** JSON is taken as it is; a list may also be written with commas. */
function valueFor(key: string, written: string): unknown {
  const isList = Array.isArray(valueAt({ tools: [], ...DEFAULTS }, ...key.split('.')));
  if (isList ? written.startsWith('[') : /^(\{|true$|false$|-?\d+$)/.test(written))
    return parseJson(`The value for "${key}"`, written);
  if (!isList) return written;
  const items = written
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
  return key === 'workspaces' ? items.map((item) => (item.startsWith('~') ? item : resolve(item))) : items;
}

/** Reading a setting does not wait for conf to load. */
async function editable(): Promise<SettingsStore> {
  const { openSettings } = await import('../../settings/editor.ts');
  return openSettings(currentPlaces().settingsFile);
}

/** Where the settings of the repository that `folder` is in are kept. One that has some may be gone. */
function repositoryKey({ repositories }: Settings, folder: string): string {
  const places = currentPlaces();
  const project = projectAt(places, rootOrPath(places, folder));
  const key = keyFor(places.home, repositories, repositoryOf(project));
  if (project.kind !== 'workspace' || key in repositories) return key;
  throw new Refusal(`--repo: ${realFolder(places, folder)} is not a repository, or a folder with instructions.`);
}

function get(key: string | undefined, options: Options): number {
  const { json, repo } = options;
  const shared = readSettings(currentPlaces().settingsFile);
  if (key !== undefined) checkKey(key, options);
  const own = repo === undefined ? {} : (shared.repositories[repositoryKey(shared, repo)] ?? {});
  const settings = Object.fromEntries(
    Object.entries(overridden(shared, own)).filter(([name]) => repo === undefined || REPOSITORY_KEYS.includes(name)),
  );
  const value = key === undefined ? settings : valueAt(settings, ...key.split('.'));
  if (json || (value !== undefined && typeof value !== 'string')) printJson(value ?? null);
  else print(paint(undefined, value ?? '(not set)'));
  return 0;
}

/** With nothing `written`, unsets it. */
async function change(key: string, written: string | undefined, options: Options): Promise<number> {
  checkKey(key, options);
  const value = written === undefined ? undefined : valueFor(key, written);
  const settings = readSettings(currentPlaces().settingsFile);
  const scope = options.repo === undefined ? [] : ['repositories', repositoryKey(settings, options.repo)];
  const store = await editable();
  store.store = withValueAt({ ...store.store }, [...scope, ...key.split('.')], value);
  return 0;
}

function path({ json }: { json?: boolean }): number {
  const { settingsFile } = currentPlaces();
  if (json) printJson({ path: settingsFile });
  else print(paint(undefined, settingsFile));
  return 0;
}

async function edit(): Promise<number> {
  const { settingsFile } = currentPlaces();
  if (!existsSync(settingsFile)) (await editable()).set('workspaces', []);
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  // Through a shell, as git does, because an editor setting may carry arguments.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status } = spawnSync('/bin/sh', ['-c', `${editor} "$1"`, editor, settingsFile], { stdio: 'inherit' });
  if (status !== 0) throw new Refusal(`${editor} failed. Set EDITOR, or open ${settingsFile} yourself.`, 1);
  readSettings(settingsFile);
  return 0;
}

export function declare(config: Command): void {
  withExamples(config, [
    'config set tools claude,gemini',
    'config set strategies.claude import',
    'config set rules false --repo ~/code/shop',
    'config unset tools',
  ]);
  const repo = ['--repo <dir>', 'for that repository and its worktrees alone'] as const;
  reporting(config.command('get [key]').description('print one setting, or all'))
    .option(...repo)
    .action(exitingWith(get));
  config
    .command('set <key> <value>')
    .description('change a setting')
    .option(...repo)
    .action(exitingWith(change));
  config
    .command('unset <key>')
    .description('return a setting to its default')
    .option(...repo)
    .action(exitingWith((key: string, options: Options) => change(key, undefined, options)));
  reporting(config.command('path').description("print the settings file's path")).action(exitingWith(path));
  config.command('edit').description('open the settings in $EDITOR').action(exitingWith(edit));
}
