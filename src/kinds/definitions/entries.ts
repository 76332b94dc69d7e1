// The entries that a kind wants in settings files which are not ours.

import { extname } from 'node:path';
import { causeOf } from '../../basics/errors.ts';
import { refuse } from '../../formats/definitions/dialect.ts';
import { PREFERENCES } from '../../formats/definitions/server.ts';
import { type EntryKey, entryText, withEntry } from '../../formats/settings/entries.ts';
import { parseSettings, valueAt } from '../../formats/settings/files.ts';
import { holdsSecret } from '../../formats/settings/secrets.ts';
import { markOf } from '../../snapshot/marks.ts';
import { isRewritten } from '../../snapshot/rewritten.ts';
import type { Scaffold } from '../../snapshot/snapshot.ts';
import type { Agent } from '../../tools/tool.ts';
import { entryId, type Planning, type WantedEntry } from '../kind.ts';
import type { Definition, Place } from './definition.ts';
import { LITERAL_SECRET } from './origins.ts';

export function want({ entries }: Planning, entry: WantedEntry): void {
  entries?.set(entryId(entry), entry);
}

/** The entries that are there stay, since what they should be is not known. */
export function keepEntries(planning: Planning): void {
  for (const { path, key } of planning.snapshot.entries)
    if (!planning.entries?.has(entryId({ path, key }))) want(planning, { path, key });
}

/** Where an entry can be set, and what has to be made to hold it. Throws Untranslatable. */
export function roomFor(
  { snapshot, view, scope }: Pick<Planning, 'snapshot' | 'view' | 'scope'>,
  named: string,
  key: EntryKey,
  text: string,
): { path: string; scaffold?: Scaffold } {
  const isPersonal = snapshot.scope === 'personal';
  const { real, entry, link } = view.resolve(named);
  const [path, shown] = [link ? real : named, scope.shown(view, named)];
  // Dotfiles are often published.
  if (isPersonal && holdsSecret(text) && snapshot.git.unhideable(path))
    refuse(`${LITERAL_SECRET.cause}, and ${shown} is in a git repository`);
  if (entry.kind === 'absent' && isPersonal && !link) return { path, scaffold: 'file' };
  const isFollowed = !link || (isPersonal && extname(real) === extname(named));
  if (entry.kind !== 'file' || entry.bytes || !isFollowed)
    return refuse(`${shown} is a link or cannot be read, or git would show a new one`);
  if (markOf(entry) || isRewritten(snapshot, path, entry)) refuse(`${shown} is no longer kept current`);
  try {
    withEntry(path, entry.text, key, text);
    const made = snapshot.entries.find((each) => each.path === path && each.scaffold)?.scaffold;
    return { path, scaffold: valueAt(parseSettings(path, entry.text), key[0]) ? made : 'table' };
  } catch (error) {
    return refuse(`${shown} cannot be edited (${causeOf(error).split('\n', 1)[0]})`);
  }
}

export function newEntry<T>(
  planning: Planning,
  { tool }: Agent,
  { name, doc }: Definition<T>,
  { path, dialect }: Place<T>,
  text: string,
): WantedEntry {
  const key = [dialect.table ?? '', name] as const;
  return { ...roomFor(planning, path, key, text), key, wish: { text, tool: tool.id, source: doc.path } };
}

/** With no `text`, the entry says the right thing already. Its preferences are the user's for that tool, and stay. */
export function followingEntry<T>(
  planning: Planning,
  agent: Agent,
  origin: Definition<T>,
  holder: Definition<T>,
  text: string | undefined,
): WantedEntry {
  const { doc, name, place } = holder;
  const wish = { text: holder.text, tool: agent.tool.id, source: origin.doc.path };
  if (text === undefined) return { path: doc.real, key: [place.dialect.table ?? '', name], wish };
  const own = Object.entries(JSON.parse(holder.text)).filter(([key]) => PREFERENCES.includes(key));
  return newEntry(planning, agent, origin, place, entryText({ ...Object.fromEntries(own), ...JSON.parse(text) }));
}
