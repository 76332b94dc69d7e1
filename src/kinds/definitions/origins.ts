// Which definition of each name is the one to share, and whether it may be.

import { groupBy } from '../../basics/collections.ts';
import { digest } from '../../basics/digest.ts';
import { holdsSecret } from '../../formats/settings/secrets.ts';
import { mayCopy } from '../../scopes/audience.ts';
import { markOf } from '../../snapshot/marks.ts';
import { isRewritten } from '../../snapshot/rewritten.ts';
import type { OwnEntry, Snapshot } from '../../snapshot/snapshot.ts';
import type { Refusal } from '../held-back.ts';
import type { Action } from '../kind.ts';
import type { Definition } from './definition.ts';
import type { Library } from './library.ts';
import { fingerprintOf, isAlike } from './translate.ts';

export interface Origins<T> {
  origins: Definition<T>[];
  /** Those of one name that differ. */
  conflicts: [Definition<T>, ...Definition<T>[]][];
}

/** What the record says of an entry in a tool's settings. */
export function recordOf<T>({ entries }: Snapshot, { doc, name }: Definition<T>): OwnEntry | undefined {
  return entries.find(({ path, key }) => path === doc.real && key[1] === name);
}

/** Whether it is an entry of ours, as we left it. */
export function isKeptByUs<T>(snapshot: Snapshot, definition: Definition<T>): boolean {
  return recordOf(snapshot, definition)?.digest === digest(definition.text);
}

export function isOffered<T>({ value, cause }: Definition<T>): boolean {
  return value !== undefined || cause !== undefined;
}

function everyDefinition<T>(library: Library<T>, snapshot: Snapshot): Definition<T>[] {
  if (snapshot.scope === 'personal') {
    const own = library.at(library.common);
    // One in a tool's own folder was put there for that tool. It matters only as another of the same name.
    const places = own.length > 0 ? snapshot.agents.flatMap(({ tool }) => library.placesOf(tool)) : [];
    const names = new Set(own.map(({ name }) => name));
    return [...own, ...places.flatMap((place) => library.at(place).filter(({ name }) => names.has(name)))];
  }
  const places = snapshot.catalogue.flatMap((tool) => library.placesOf(tool));
  return places.flatMap((place) => library.at(place));
}

export function originsIn<T>(library: Library<T>, snapshot: Snapshot): Origins<T> {
  // A file that several tools read means what the first of them takes it for.
  const once = groupBy(everyDefinition(library, snapshot), ({ doc, name }) => `${name} ${doc.real}`);
  const written = [...once.values()]
    .map(([first]) => first)
    .filter((each) => isOffered(each) && !isRewritten(snapshot, each.doc.path, each.doc.file));
  const found: Origins<T> = { origins: [], conflicts: [] };
  for (const namesakes of groupBy(written, ({ name }) => name).values()) {
    const [isPersonal, common] = [snapshot.scope === 'personal', namesakes[0].place.shelf === library.species.personal];
    const theirs = namesakes.filter((each) => !isKeptByUs(snapshot, each));
    const authored = theirs.filter((each) => !markOf(each.doc.file) && !recordOf(snapshot, each));
    const origin = isPersonal ? (common ? namesakes[0] : undefined) : (authored[0] ?? theirs[0]);
    if (!origin) continue;
    const others = theirs.filter((each) => !isAlike(library.species, origin, each));
    if (others.length > 0) found.conflicts.push([origin, ...others]);
    // An edited translation, or a namesake in one tool's own folder, has no claim to be the one.
    if (isPersonal || !others.some((each) => authored.includes(each))) found.origins.push(origin);
  }
  return found;
}

export const LITERAL_SECRET: Refusal = {
  cause: 'it holds what looks like a secret, which would then be in more files',
  remedy: 'Put the secret in an environment variable, and refer to that.',
};

/** Why no file in the project may hold it, if none may. */
export function audienceBar<T>(snapshot: Snapshot, { doc, text, place }: Definition<T>): Refusal | undefined {
  if (snapshot.scope === 'personal') return undefined;
  if (place.dialect.table && holdsSecret(text)) return LITERAL_SECRET;
  if (mayCopy(snapshot, doc.real)) return undefined;
  return {
    cause: 'git ignores its file, and a translation could end up in a package',
    remedy: 'Commit the file, or move what is yours alone to ~/.agents.',
  };
}

/** Undefined when it needs no approval. A person's own files are no stranger's, and need none. */
export function actionOf<T>(library: Library<T>, snapshot: Snapshot, definition: Definition<T>): Action | undefined {
  const { species, view } = library;
  const { name, value, doc } = definition;
  const lines = value === undefined || snapshot.scope === 'personal' ? [] : species.actionsOf(value, snapshot, view);
  if (value === undefined || lines.length === 0) return undefined;
  return { noun: species.noun, name, path: doc.path, lines, fingerprint: fingerprintOf(species, name, value) };
}

export function isApproved<T>(library: Library<T>, snapshot: Snapshot, definition: Definition<T>): boolean {
  const action = actionOf(library, snapshot, definition);
  return action === undefined || snapshot.approved.has(action.fingerprint);
}
