// Whether our hook is installed in a tool, and whether the tool will run it.

import { isDeepStrictEqual } from 'node:util';
import { innerMap, remember } from '../basics/collections.ts';
import { isWithin } from '../basics/paths.ts';
import { type Launcher, parseLauncher, SIGNATURE } from '../formats/launcher-script.ts';
import { valueAt } from '../formats/settings/files.ts';
import { type Answer, answerBy } from '../snapshot/answers.ts';
import { type Doc, perView, type View } from '../snapshot/view.ts';
import { type Hook, type HookEntry, type HookObstacle, SHARED_LAUNCHER } from '../tools/hook.ts';
import type { Tool } from '../tools/tool.ts';
import { parsedSettings, personalPath } from './behaviour.ts';

export type HookedTool = Tool & { hook: Hook };

export interface Installation {
  /** `whole` says nothing of the launcher's own text. */
  state: 'absent' | 'partial' | 'whole';
  launcher?: Launcher;
}

const installationsIn = perView<Tool, Answer<Installation>>();
/** By tool, then version and start folder. */
const obstaclesIn = perView<Tool, Map<string, Answer<HookObstacle | undefined>>>();

export function hasHook(tool: Tool): tool is HookedTool {
  return tool.hook !== undefined;
}

export function ownFile(view: View, tool: Tool, name: string): Doc | undefined {
  const path = personalPath(view, tool, name);
  return path === undefined ? undefined : view.openPath(path, '/');
}

export function bearsMark({ mark = SHARED_LAUNCHER }: Hook, value: unknown): boolean {
  return (typeof value === 'string' ? value : (JSON.stringify(value) ?? '')).includes(mark);
}

/** The user may add keys of their own to it, such as one that turns it off. */
export function holdsEntry(settings: unknown, { key, value, isItem }: HookEntry): boolean {
  const found = valueAt(settings, ...key);
  return (isItem && Array.isArray(found) ? found : [found]).some((each) =>
    Object.entries(value).every(([name, wanted]) => isDeepStrictEqual(valueAt(each, name), wanted)),
  );
}

function inspect(view: View, tool: HookedTool): Installation {
  const { hook } = tool;
  const { files = {}, settings, launcher: own } = hook;
  const textOf = (name: string): string => ownFile(view, tool, name)?.file.text ?? '';
  const parsed = (name: string): unknown => parsedSettings(ownFile(view, tool, name));
  const names = [...Object.keys(files), ...(settings ? [settings.file] : [])];
  if (!names.some((name) => bearsMark(hook, textOf(name))) && !(own && textOf(own).includes(SIGNATURE)))
    return { state: 'absent' };

  const launcher = parseLauncher(textOf(own ?? SHARED_LAUNCHER));
  const isWhole =
    Object.entries(files).every(([name, value]) => isDeepStrictEqual(parsed(name), value)) &&
    (!settings || settings.entries.every((entry) => holdsEntry(parsed(settings.file), entry))) &&
    launcher.entry?.startsWith('/') &&
    view.openPath(launcher.entry, '/');
  return { state: isWhole ? 'whole' : 'partial', launcher };
}

export function installationOf(view: View, tool: HookedTool): Installation {
  return view.answers.ask(remember(installationsIn(view), tool, () => answerBy(() => inspect(view, tool))));
}

/** Installed in a way that plans may rely on. */
export function isSound(view: View, tool: HookedTool): boolean {
  const { state, launcher } = installationOf(view, tool);
  return state === 'whole' && launcher?.state === 'intact';
}

export function hookObstacle(
  view: View,
  tool: HookedTool,
  version: string | undefined,
  start: string,
): HookObstacle | undefined {
  const { root } = view.world;
  const ask = (): HookObstacle | undefined =>
    tool.hook.obstacle?.({
      version,
      root,
      start,
      settings: (name) =>
        parsedSettings(name.startsWith('/') && isWithin(root, name) ? view.openPath(name) : ownFile(view, tool, name)),
      isOwnFile: (path, name) =>
        path.startsWith('/') && view.resolve(path, '/').real === ownFile(view, tool, name)?.real,
    });
  return view.answers.ask(remember(innerMap(obstaclesIn(view), tool), `${version} ${start}`, () => answerBy(ask)));
}

export function runsHook(view: View, tool: Tool, version: string | undefined, start: string): tool is HookedTool {
  return hasHook(tool) && isSound(view, tool) && !hookObstacle(view, tool, version, start);
}
