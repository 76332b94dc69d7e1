// The changes that put a tool's hook in place, and those that take it away. Nothing here writes.

import { causeOf, Refusal } from '../basics/errors.ts';
import { parentOf } from '../basics/paths.ts';
import { parseSettings, valueAt } from '../formats/settings/files.ts';
import { type JsonKey, withJsonItem, withJsonKey } from '../formats/settings/json-edit.ts';
import { NOTHING_KNOWN, type Original, withoutOurs } from '../formats/settings/original.ts';
import { personalPath } from '../model/behaviour.ts';
import { bearsMark, type HookedTool, holdsEntry, installationOf } from '../model/hook-state.ts';
import { restored, type SettingsEdit, settingsEdit } from '../model/settings-edit.ts';
import { pastLinkedFolders } from '../scopes/personal.ts';
import type { View } from '../snapshot/view.ts';
import { ABSENT, fileOf, sameEntry } from '../snapshot/world.ts';
import { type Hook, type HookEntry, SHARED_LAUNCHER } from '../tools/hook.ts';

const asJson = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

export function pathOf(view: View, tool: HookedTool, name: string): string {
  return personalPath(view, tool, name) ?? name;
}

function wholeFile(view: View, tool: HookedTool, name: string, text?: string): SettingsEdit {
  const path = pastLinkedFolders(view, pathOf(view, tool, name));
  return { path, before: view.entry(path), after: text === undefined ? ABSENT : fileOf(text) };
}

/** Where the entry is. The user may have put a command of their own beside ours, in the same item. */
function placeOf(hook: Hook, settings: unknown, { key, isItem }: HookEntry): JsonKey | undefined {
  const found = valueAt(settings, ...key);
  if (!bearsMark(hook, found)) return undefined;
  if (!isItem || !Array.isArray(found)) return key;
  const isOurs = (each: unknown): boolean => bearsMark(hook, each);
  const item = found.findIndex(isOurs);
  const commands = [valueAt(found[item], 'hooks')].flat();
  return commands.length > 1 ? [...key, item, 'hooks', commands.findIndex(isOurs)] : [...key, item];
}

function withoutEntry(hook: Hook, json: string, entry: HookEntry, original: Original = NOTHING_KNOWN): string {
  const place = placeOf(hook, parseSettings('.json', json), entry);
  return place ? withoutEntry(hook, withoutOurs(json, place, original), entry, original) : json;
}

function withEntry(hook: Hook, json: string, entry: HookEntry): string {
  if (holdsEntry(parseSettings('.json', json), entry)) return json;
  const { key, value, isItem } = entry;
  const text = withoutEntry(hook, json, entry);
  if (isItem) return withJsonItem(text, key, value);
  if (valueAt(parseSettings('.json', text), ...key) !== undefined) throw new Error(`${key.join('.')} is yours`);
  return withJsonKey(text, key, value);
}

function entryEdits(view: View, tool: HookedTool, edit: typeof withEntry): SettingsEdit[] {
  const { hook } = tool;
  if (!hook.settings) return [];
  const { file, entries, blank = {} } = hook.settings;
  const path = pathOf(view, tool, file);
  const editAll = (json: string): string => entries.reduce((text, entry) => edit(hook, text, entry), json);
  try {
    return [settingsEdit(view, path, editAll, asJson(blank))];
  } catch (error) {
    throw new Refusal(`${path} is left as it is: ${causeOf(error)}. Mend it, then try again.`, 1);
  }
}

function refuseIfTaken(view: View, tool: HookedTool): void {
  const { launcher, files = {} } = tool.hook;
  const own = launcher && parentOf(pathOf(view, tool, launcher));
  const taken = own
    ? view.filesUnder(own, '/')
    : Object.keys(files).flatMap((name) => view.openPath(pathOf(view, tool, name), '/')?.path ?? []);
  if (taken[0] && installationOf(view, tool).state === 'absent')
    throw new Refusal(`${parentOf(taken[0])} holds files that are not agentsync's. Move them, then try again.`, 1);
}

function needed(edits: readonly SettingsEdit[]): SettingsEdit[] {
  return edits.filter(({ before, after }) => !sameEntry(before, after));
}

/** In the order to make them: the hook goes live with the last. */
export function installing(view: View, tool: HookedTool, launcherText: string): SettingsEdit[] {
  const { launcher = SHARED_LAUNCHER, files = {}, settings } = tool.hook;
  refuseIfTaken(view, tool);
  return needed([
    wholeFile(view, tool, launcher, launcherText),
    ...Object.entries(files).map(([name, value]) => wholeFile(view, tool, name, asJson(value))),
    ...entryEdits(view, tool, withEntry).map((edit) => ({ ...edit, adds: settings?.entries.map(({ key }) => key) })),
  ]);
}

export function removalOf(view: View, tool: HookedTool, name: string): SettingsEdit[] {
  return [wholeFile(view, tool, name)].filter(({ before }) => before.kind === 'file');
}

/** All but the shared launcher. `originals` are by path. */
export function uninstalling(view: View, tool: HookedTool, originals: Record<string, Original>): SettingsEdit[] {
  if (installationOf(view, tool).state === 'absent') return [];
  const { launcher, files = {}, settings } = tool.hook;
  const names = [...Object.keys(files).reverse(), ...(launcher ? [launcher] : [])];
  const original = (settings && originals[view.resolve(pathOf(view, tool, settings.file), '/').real]) ?? NOTHING_KNOWN;
  const edits = needed(entryEdits(view, tool, (...where) => withoutEntry(...where, original)));
  return [
    ...edits.map((edit) => restored(edit, original, asJson(settings?.blank ?? {}))),
    ...names.flatMap((name) => removalOf(view, tool, name)),
  ];
}
