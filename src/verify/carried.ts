// The settings and variables that change loading, carried into a replica. The user's hooks, servers and keys stay behind.

import { parseSettings, valueAt } from '../formats/settings/files.ts';
import { withJsonKey } from '../formats/settings/json-edit.ts';
import { behaviourOf, personalPath } from '../model/behaviour.ts';
import type { View } from '../snapshot/view.ts';
import type { Environment, Tool } from '../tools/tool.ts';
import type { Mirror } from './mirror.ts';
import type { CarriedKey } from './recipes.ts';
import { writeInto } from './scratch.ts';

/** The settings files that the tool's data asks for, parsed, by path. */
function consulted(view: View, tool: Tool, version: string | undefined, start: string): Map<string, unknown> {
  const files = new Map<string, unknown>();
  const adjust: Tool['adjust'] = (situation) =>
    tool.adjust?.({
      ...situation,
      settings(name) {
        const [path, value] = [personalPath(view, tool, name), situation.settings(name)];
        if (path && value !== undefined) files.set(path, value);
        return value;
      },
    }) ?? {};
  behaviourOf(view, { ...tool, adjust }, version, start).approvesImports?.();
  return files;
}

function harmless(value: unknown, safe: (text: string) => string | undefined): unknown {
  if (Array.isArray(value)) return value.flatMap((item) => harmless(String(item), safe) ?? []);
  if (typeof value === 'string') return safe(value);
  return typeof value === 'number' || typeof value === 'boolean' ? value : undefined;
}

export function asFormatOf(path: string, json: string): string {
  if (!path.endsWith('.toml')) return json;
  return (require('smol-toml') as typeof import('smol-toml')).stringify(parseSettings('.json', json));
}

export function carrySettings(
  view: View,
  mirror: Mirror,
  keys: readonly CarriedKey[],
  { tool, version, start }: { tool: Tool; version?: string; start: string },
): void {
  const { root, git } = view.world;
  for (const [path, settings] of consulted(view, tool, version, start)) {
    const json = keys.reduce((text, { key, namesFiles }) => {
      const keyFor = (folder: string): string[] => key.map((name) => (name === '{root}' ? folder : name));
      const value = harmless(valueAt(settings, ...keyFor(root)), (each) =>
        namesFiles ? mirror.searched(each, git) : mirror.mentioned(each),
      );
      return value === undefined ? text : withJsonKey(text, keyFor(mirror.of(root)), value);
    }, '{}');
    writeInto(mirror.of(path), asFormatOf(path, json));
  }
}

export function carriedVariables({ home, variables = [] }: Tool, env: Environment, mirror: Mirror): Environment {
  const folders = ['XDG_CONFIG_HOME', home?.variable ?? []].flat();
  return Object.fromEntries(
    [...folders, ...variables].flatMap((name) => {
      const value = env[name];
      return value ? [[name, folders.includes(name) ? mirror.of(value) : value]] : [];
    }),
  );
}
