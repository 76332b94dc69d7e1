// Reads the user's settings. Editing is in editor.ts, which is heavier to load.

import { isUtf8 } from 'node:buffer';
import { readFileSync } from 'node:fs';
import { unique } from '../basics/collections.ts';
import { causeOf, ifPresent, Refusal } from '../basics/errors.ts';
import { isWithin } from '../basics/paths.ts';
import { parseSettings, valueAt } from '../formats/settings/files.ts';
import { withoutBom } from '../formats/text.ts';
import { DEFAULT_ADDED_KIB, forEachSwitch } from '../kinds/switches.ts';
import { BUILT_IN_TOOLS } from '../tools/index.ts';
import type { Agent, Tool } from '../tools/tool.ts';
import { didYouMean } from '../wording/words.ts';
import { type Overrides, type StoredSettings, settingsSchema, validated } from './schema.ts';

export type Settings = Required<Omit<StoredSettings, '$schema' | 'version' | 'tools'>> & Pick<StoredSettings, 'tools'>;

export const DEFAULTS: Settings = {
  workspaces: [],
  strategies: {},
  exclude: [],
  symlinks: true,
  mirrorTwins: true,
  ...forEachSwitch(({ byDefault }) => byDefault),
  maxAddedKiB: DEFAULT_ADDED_KIB,
  repositories: {},
  ignored: {},
  notifications: true,
  historyDays: 90,
  customTools: [],
};

export function parseJson(file: string, text: string): unknown {
  if (text.trim() === '') throw new Refusal(`${file} is empty. Put {} in it for the defaults, or delete it.`);
  try {
    return JSON.parse(withoutBom(text));
  } catch (strict) {
    throw new Refusal(
      `${file} is not valid JSON: ${locatedCause(file, text) ?? `${causeOf(strict)}. Comments and trailing commas are not allowed`}.`,
    );
  }
}

/** JSON.parse does not say on which line it failed. */
function locatedCause(file: string, text: string): string | undefined {
  try {
    parseSettings(file, text);
    return undefined;
  } catch (error) {
    return causeOf(error);
  }
}

export function catalogueOf({ customTools = [] }: Pick<StoredSettings, 'customTools'>): readonly Tool[] {
  if (customTools.length === 0) return BUILT_IN_TOOLS;
  return [...BUILT_IN_TOOLS.filter(({ id }) => !customTools.some((custom) => custom.id === id)), ...customTools];
}

/** `origin` names where the id came from, for the message. */
export function toolNamed(catalogue: readonly Tool[], id: string, origin: string): Tool {
  const tool = catalogue.find((each) => each.id === id);
  if (tool) return tool;
  const ids = catalogue.map((each) => each.id);
  throw new Refusal(
    `${origin}: "${id}" is not a known tool.${didYouMean(id, ids) || ' `agentsync tools` lists them.'}`,
  );
}

/** From entries such as `claude@2.1.271`, in the catalogue's order so that a plan does not depend on the list's. */
export function agentsNamed(catalogue: readonly Tool[], entries: readonly string[], origin: string): Agent[] {
  const named = entries.map((entry) => {
    const [id = '', version] = entry.trim().split('@');
    if (version !== undefined && !/^\d+(\.\d+)*/.test(version))
      throw new Refusal(`${origin}: expected a version such as 2.1.271 in "${entry}".`);
    return { tool: toolNamed(catalogue, id, origin), version };
  });
  return catalogue.flatMap((tool) => {
    const versions = named.filter((each) => each.tool === tool).map(({ version }) => version);
    return versions.length === 0
      ? []
      : [{ tool, versions: versions.includes(undefined) ? [] : (versions as string[]) }];
  });
}

function checkTools(catalogue: readonly Tool[], { tools = [], strategies = {} }: Overrides, origin: string): void {
  agentsNamed(catalogue, tools, `${origin}: "tools"`);
  for (const [id, strategy] of Object.entries(strategies)) {
    const { name, bridges, reads } = toolNamed(catalogue, id, `${origin}: "strategies"`);
    const possible = new Set([
      'native',
      ...bridges.filter(({ only }) => only !== 'user').map((bridge) => bridge.strategy),
    ]);
    if (possible.has('copy')) possible.add('symlink');
    if (reads.some((read) => 'folder' in read)) possible.add('copy');
    if (!possible.has(strategy))
      throw new Refusal(`${origin}: "strategies.${id}": for ${name}, expected one of ${[...possible].join(', ')}.`);
  }
}

export function checkSettings(file: string, value: unknown): StoredSettings {
  const stored = validated(settingsSchema, file, value);
  const catalogue = catalogueOf(stored);
  checkTools(catalogue, stored, file);
  for (const [path, own] of Object.entries(stored.repositories ?? {})) checkTools(catalogue, own, `${file}: ${path}`);
  return stored;
}

/** The key under which `repository` stands in a setting that goes by path. A person may have written it with `~`. */
export function keyFor(home: string, byPath: Readonly<Record<string, unknown>>, repository: string): string {
  const short = isWithin(home, repository) ? `~${repository.slice(home.length)}` : repository;
  return [repository, `${repository}/`, short, `${short}/`].find((key) => key in byPath) ?? repository;
}

/** A repository's pins and exclusions add to the user's, and its other values replace them. */
export function overridden(settings: Settings, own: Overrides): Settings {
  return {
    ...settings,
    ...own,
    strategies: { ...settings.strategies, ...own.strategies },
    exclude: unique([...settings.exclude, ...(own.exclude ?? [])]),
  };
}

/** A copy with `value` under these keys. With none the key goes, and so does an object that is left empty. */
export function withValueAt(
  held: object,
  [name = '', ...rest]: readonly string[],
  value: unknown,
): Record<string, unknown> {
  const next = rest.length > 0 ? withValueAt(valueAt(held, name) ?? {}, rest, value) : value;
  const isGone = value === undefined && Object.keys(next ?? {}).length === 0;
  return Object.fromEntries(Object.entries({ ...held, [name]: next }).filter(([key]) => key !== name || !isGone));
}

export function readSettings(file: string): Settings {
  const bytes = ifPresent(() => readFileSync(file));
  if (!bytes) return DEFAULTS;
  if (!isUtf8(bytes) || bytes.includes(0)) throw new Refusal(`${file} is not UTF-8. Save it again with that encoding.`);
  const { $schema: _schema, version: _version, ...stored } = checkSettings(file, parseJson(file, bytes.toString()));
  return { ...DEFAULTS, ...stored };
}
