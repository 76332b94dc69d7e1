// Installs and removes the hooks, in the tools' own folders. Removal leaves no trace there.

import { rmSync } from 'node:fs';
import { orNothing } from '../basics/errors.ts';
import { newId } from '../basics/ids.ts';
import { chain, isWithin, parentOf } from '../basics/paths.ts';
import { removeEmptyFolders, write } from '../files/writer.ts';
import { ENTRY_FILE } from '../installation.ts';
import { type HookedTool, installationOf } from '../model/hook-state.ts';
import type { SettingsEdit } from '../model/settings-edit.ts';
import type { Change } from '../plan/change.ts';
import { pastLinkedFolders } from '../scopes/personal.ts';
import type { View } from '../snapshot/view.ts';
import { noteFootprint, readFootprint, removeMadeFolders } from '../state/footprint.ts';
import type { Places } from '../state/places.ts';
import { type Cause, Journal } from '../sync/apply/journal.ts';
import { SHARED_LAUNCHER } from '../tools/hook.ts';
import { HOOKED_TOOLS, hookedTool } from './client.ts';
import { installing, pathOf, removalOf, uninstalling } from './edits.ts';
import { launcherFor } from './launcher.ts';
import { type HookSite, homeView } from './state.ts';

export interface HookChange {
  tool: HookedTool;
  /** The folder that is all ours, or else the file that holds the hook. */
  folder: string;
  changed: boolean;
}

function placeOf(view: View, tool: HookedTool): string {
  const { launcher, files = {}, settings } = tool.hook;
  return pathOf(view, tool, launcher ? parentOf(launcher) : (settings?.file ?? Object.keys(files)[0] ?? ''));
}

function asChange(edit: SettingsEdit, { id, name }: HookedTool, verb: string): Change {
  return { ...edit, action: 'fix', tool: id, reason: `${verb} the hook for ${name}` };
}

/** The plugin's folder holds nothing of the user's, so it needs no log, nor a state folder that can be written. */
function make(places: Places, changes: readonly Change[], cause: Cause = { trigger: 'hook', step: newId() }): void {
  const journal = new Journal(places, places.home, cause);
  for (const change of changes) {
    if (change.tool && hookedTool(change.tool).hook.launcher) {
      orNothing(() => noteFootprint(places, change));
      write({ top: '/' }, change);
    } else journal.make({ top: '/' }, change);
  }
}

export function installHook(site: HookSite, tool: HookedTool = hookedTool()): HookChange {
  const [{ places }, view] = [site, homeView(site)];
  const edits = installing(view, tool, launcherFor(process.execPath, ENTRY_FILE));
  make(
    places,
    edits.map((edit) => asChange(edit, tool, 'installs')),
  );
  return { tool, folder: placeOf(view, tool), changed: edits.length > 0 };
}

function hookRemovals(places: Places, view: View, tools: readonly HookedTool[]): Change[] {
  const { files } = readFootprint(places);
  const sharers = HOOKED_TOOLS.filter(({ hook }) => !hook.launcher);
  const isStillUsed = sharers.some((tool) => !tools.includes(tool) && installationOf(view, tool).state !== 'absent');
  const last = isStillUsed ? undefined : tools.findLast((tool) => sharers.includes(tool));
  return [
    ...tools.flatMap((tool) => uninstalling(view, tool, files).map((edit) => asChange(edit, tool, 'removes'))),
    ...(last
      ? removalOf(view, last, SHARED_LAUNCHER).map((edit) => ({
          ...asChange(edit, last, 'removes'),
          tool: undefined,
          reason: 'no hook needs it',
        }))
      : []),
  ];
}

/** Anything that someone else put in a folder of ours stays. */
export function uninstallHooks(site: HookSite, tools: readonly HookedTool[], cause?: Cause): HookChange[] {
  const [{ places }, view] = [site, homeView(site)];
  const changes = hookRemovals(places, view, tools);
  make(places, changes, cause);

  const ours = tools.flatMap((tool) => (tool.hook.launcher ? pastLinkedFolders(view, placeOf(view, tool)) : []));
  for (const { path } of changes)
    removeEmptyFolders(chain('/', parentOf(path)).filter((folder) => ours.some((own) => isWithin(own, folder))));
  removeMadeFolders(places, (folder) => changes.some(({ path }) => isWithin(folder, path)));
  if (HOOKED_TOOLS.every((tool) => installationOf(homeView(site), tool).state === 'absent'))
    rmSync(`${places.state}/conversations`, { recursive: true, force: true });
  return tools.map((tool) => ({
    tool,
    folder: placeOf(view, tool),
    changed: changes.some((each) => each.tool === tool.id),
  }));
}
