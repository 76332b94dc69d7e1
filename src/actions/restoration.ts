// Takes back the settings that we made in the tools' own files, key by key, and leaves each file as it was written.

import { orNothing } from '../basics/errors.ts';
import { absoluteIn } from '../basics/paths.ts';
import { Disk } from '../files/disk.ts';
import { write } from '../files/writer.ts';
import { parseSettings, valueAt } from '../formats/settings/files.ts';
import { type Original, originalOf, withoutSetting } from '../formats/settings/original.ts';
import { restored, type SettingsEdit, settingsEdit } from '../model/settings-edit.ts';
import { View } from '../snapshot/view.ts';
import { sameEntry } from '../snapshot/world.ts';
import { readFootprint } from '../state/footprint.ts';
import { entryFromHistory } from '../state/history.ts';
import { entriesBackwards } from '../state/log.ts';
import type { Places } from '../state/places.ts';
import { type Cause, Journal } from '../sync/apply/journal.ts';
import { BUILT_IN_TOOLS } from '../tools/index.ts';

export interface EditedFile {
  path: string;
  original: Original;
}

export interface MadeSetting {
  path: string;
  name: string;
  /** False for one that has to stay. */
  isOurs: boolean;
}

/** 0.1.0 kept no footprint, so only the log knows of the settings that it made. */
function fromLog(places: Places): Record<string, Original> {
  const found: Record<string, Original> = {};
  const settled = new Set<string>();
  for (const entry of entriesBackwards(places, `"repo":${JSON.stringify(places.home)}`)) {
    const path = absoluteIn(entry.repo, entry.path);
    const isOffer = entry.reason.startsWith('lets ');
    if (settled.has(path) || entry.key || !(isOffer || entry.action === 'undo' || entry.trigger === 'uninstall'))
      continue;
    settled.add(path);
    const { key } = BUILT_IN_TOOLS.find(({ id }) => id === entry.tool)?.offer ?? {};
    const [before, after] = [entry.before, entry.after].map((version) => entryFromHistory(places, version));
    if (!isOffer || !key || !before || after?.kind !== 'file') continue;
    const sets = { key, value: valueAt(parseSettings(path, after.text), ...key) };
    found[path] = originalOf(path, before.kind === 'file' ? before.text : undefined, { sets });
  }
  return found;
}

export function editedSettings(places: Places): EditedFile[] {
  const { files } = readFootprint(places);
  for (const [path, logged] of Object.entries(fromLog(places))) if (!files[path]?.settings.length) files[path] = logged;
  return Object.entries(files).map(([path, original]) => ({ path, original }));
}

/** Throws when the file is not valid. */
function reversal({ path, original }: EditedFile): { edit: SettingsEdit; made: MadeSetting[] } {
  const made: MadeSetting[] = [];
  const view = new View({ files: new Disk(undefined), root: '/', fence: '/', git: false });
  const edit = settingsEdit(view, path, (json) =>
    original.settings.reduce((text, setting) => {
      const rest = withoutSetting(text, setting, original);
      if (rest !== text) made.push({ path, name: setting.key.join('.'), isOurs: rest !== undefined });
      return rest ?? text;
    }, json),
  );
  return { edit: restored(edit, original), made };
}

/** Those that are still in the file. */
export function settingsMadeIn(file: EditedFile): MadeSetting[] {
  const { path, original } = file;
  return (
    orNothing(() => reversal(file).made) ??
    original.settings.map(({ key }) => ({ path, name: key.join('.'), isOurs: false }))
  );
}

export function restoreSettings(places: Places, file: EditedFile, cause: Cause): void {
  const { edit, made = [] } =
    (file.original.settings.length > 0 ? reversal(file) : orNothing(() => reversal(file))) ?? {};
  if (edit?.before.kind !== 'file' || sameEntry(edit.before, edit.after)) return;
  const names = made.flatMap(({ name, isOurs }) => (isOurs ? name : []));
  // A change of spacing alone is no reason for history to have a file that may hold secrets.
  if (names.length === 0) write({ top: '/' }, { ...edit, durable: true });
  else
    new Journal(places, places.home, cause).make(
      { top: '/' },
      { ...edit, action: 'fix', reason: `takes back ${names.join(', ')}` },
    );
}
