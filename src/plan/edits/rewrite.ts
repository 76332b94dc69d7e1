import { savedLike, tidy } from '../../formats/text.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { fileOf } from '../../snapshot/world.ts';
import type { Action, Change } from '../change.ts';

/** The tidy text that `doc` has by now, after the edits planned so far. */
export function textNow(view: View, doc: Doc): string {
  const entry = view.entry(doc.real);
  return entry.kind === 'file' ? tidy(entry.text) : '';
}

/** Plans new tidy text for a person's file, keeping its BOM and line ends. */
export function rewrite(view: View, path: string, text: string, action: Action, reason: string): Change[] {
  const before = view.entry(path);
  if (before.kind === 'file' && tidy(before.text) === text) return [];
  const after = fileOf(before.kind === 'file' ? savedLike(before.text, text) : text);
  if (before.kind === 'file') after.mode = before.mode;
  view.set(path, after);
  return [{ action, path, before, after, reason }];
}
