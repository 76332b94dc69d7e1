// An edit of a JSON file in a tool's own folder, which leaves the rest of the file and any link to it as they are.

import { child, nameOf, parentOf } from '../basics/paths.ts';
import { parseSettings } from '../formats/settings/files.ts';
import { asItWas, type Original, type Touched } from '../formats/settings/original.ts';
import { withoutBom } from '../formats/text.ts';
import type { View } from '../snapshot/view.ts';
import { ABSENT, type Entry, fileOf } from '../snapshot/world.ts';

export interface SettingsEdit extends Touched {
  path: string;
  before: Entry;
  after: Entry;
}

/** Where to write so that links to a dotfiles folder stay links. Undefined for a link that leads nowhere. */
function realFile(view: View, path: string): string | undefined {
  const { real, entry, link } = view.resolve(path, '/');
  if (entry.kind === 'file') return real;
  if (entry.kind !== 'absent') return undefined;
  if (!link) return path;
  if (path === '/') return undefined;
  const folder = view.resolve(parentOf(path), '/');
  const above = folder.entry.kind === 'folder' ? folder.real : realFile(view, parentOf(path));
  const inFolder = above && child(above, nameOf(path));
  return inFolder && view.entry(inFolder).kind === 'absent' ? inFolder : undefined;
}

/** Throws, with the cause in words, when the file cannot take the edit. A new file starts as `blank`. */
export function settingsEdit(
  view: View,
  named: string,
  edit: (json: string, settings: unknown) => string,
  blank = '{}\n',
): SettingsEdit {
  const path = realFile(view, named);
  if (!path) throw new Error('it is not a readable file');
  const before = view.entry(path);
  if (before.kind === 'file' && before.bytes) throw new Error('it is not UTF-8');
  const text = before.kind === 'file' && before.text !== '' ? before.text : blank;
  const json = withoutBom(text);
  const edited = text.slice(0, text.length - json.length) + edit(json, parseSettings(named, text));
  parseSettings(named, edited);
  return { path, before, after: { ...(before.kind === 'file' ? before : fileOf('')), text: edited } };
}

/** For an edit that takes something of ours out: what that leaves empty is as it was before we came. */
export function restored(edit: SettingsEdit, original: Original, blank?: string): SettingsEdit {
  const { after } = edit;
  if (after.kind !== 'file') return edit;
  const text = asItWas(after.text, original, blank);
  return { ...edit, after: text === undefined ? ABSENT : { ...after, text } };
}
