// Our own hook, put in a replica for a tool that runs it here.

import { chain, child, isWithin, parentOf } from '../basics/paths.ts';
import { isCheckout, readText } from '../files/disk.ts';
import { parseSettings, valueAt } from '../formats/settings/files.ts';
import { withJsonKey } from '../formats/settings/json-edit.ts';
import { installHook } from '../hooks/install.ts';
import { parsedSettings } from '../model/behaviour.ts';
import { bearsMark, type HookedTool, ownFile } from '../model/hook-state.ts';
import { extrasAt } from '../model/owed.ts';
import type { View } from '../snapshot/view.ts';
import { placesUnder } from '../state/places.ts';
import type { Environment } from '../tools/tool.ts';
import { asFormatOf } from './carried.ts';
import type { Mirror } from './mirror.ts';
import type { Recipe } from './recipes.ts';
import { writeInto } from './scratch.ts';

/** The approval that the user gave, moved to the place that our hook has in the replica. The client judges if it fits. */
function carryApproval(view: View, mirror: Mirror, tool: HookedTool, { approvals }: Recipe): void {
  const { settings } = tool.hook;
  const [config, hooks] = [
    approvals && ownFile(view, tool, approvals.file),
    settings && ownFile(view, tool, settings.file),
  ];
  if (!approvals || !config || !hooks) return;
  const items = settings?.entries.flatMap(({ key }) => valueAt(parsedSettings(hooks), ...key)) ?? [];
  const ending = approvals.ending(items.findIndex((item) => bearsMark(tool.hook, item)));
  const [, given] =
    Object.entries(valueAt(parsedSettings(config), ...approvals.key) ?? {}).find(
      ([name]) => name.endsWith(ending) && view.resolve(name.slice(0, -ending.length), '/').real === hooks.real,
    ) ?? [];
  const path = mirror.of(config.path);
  const json = JSON.stringify(parseSettings(path, readText(path) ?? ''));
  const key = [...approvals.key, mirror.of(hooks.path) + approvals.ending(0)];
  writeInto(path, asFormatOf(path, withJsonKey(json, key, given ?? {})));
}

/** `env` is the replica's. */
export function carryHook(view: View, mirror: Mirror, tool: HookedTool, recipe: Recipe, env: Environment): void {
  const { root, mainCheckout, user } = view.world;
  const home = user?.home ?? '/';
  const places = placesUnder(mirror.of(home), env);
  const workspaces = extrasAt(view, root).flatMap(({ scope, folder }) =>
    scope === 'workspace' ? mirror.of(folder) : [],
  );
  writeInto(places.settingsFile, JSON.stringify({ workspaces }));
  // The text of a repository around this one is no workspace's.
  for (const folder of chain('/', parentOf(root)))
    if (folder !== mainCheckout && !isWithin(folder, home) && isCheckout(folder))
      writeInto(mirror.of(child(folder, '.git/HEAD')), 'ref: refs/heads/main\n');
  installHook({ places, machine: { env } }, tool);
  carryApproval(view, mirror, tool, recipe);
}
