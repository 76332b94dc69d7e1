// The files that hold translations.

import { child, parentOf } from '../../basics/paths.ts';
import { refuse } from '../../formats/definitions/dialect.ts';
import { settingsText } from '../../formats/settings/entries.ts';
import { parseSettings } from '../../formats/settings/files.ts';
import { POLICY_FILE, SKILL_FILE, withManualPolicy } from '../../formats/skill-files.ts';
import { guardedCopy } from '../../snapshot/guards.ts';
import { marked, markOf } from '../../snapshot/marks.ts';
import { type Entry, type FileEntry, fileOf, isOwnersOnly } from '../../snapshot/world.ts';
import { copyOfFolder } from '../folder-copy.ts';
import type { Planning } from '../kind.ts';
import { formattersOver } from '../render.ts';
import { type Definition, isSkillShelf, nameOn, type Place, type Species } from './definition.ts';

const LINTERS = /^\.(markdownlint|prettierignore)/;

function asPrivateAs(origins: readonly Definition<unknown>[], file: FileEntry): FileEntry {
  return origins.some(({ doc }) => isOwnersOnly(doc.file)) ? { ...file, mode: 0o600 } : file;
}

/** These comments reach the model, so a prompt has them only where a linter may pass over its origin and not over it. */
function guarded({ snapshot, view }: Planning, path: string, text: string): string {
  if (snapshot.scope === 'personal' || !path.endsWith('.md')) return text;
  const formatters = formattersOver(view, path);
  const { root } = view.world;
  const isLinted =
    Object.values(formatters).includes(true) ||
    view.list(root).some((name) => LINTERS.test(name)) ||
    view.open(root, 'package.json')?.file.text.includes('markdownlint');
  return (isLinted && guardedCopy(text.replace(/^---\n\n/m, '---\n'), '', formatters)) || text;
}

/** The file for one command or subagent, or the files of its skill. */
export function filesFor<T>(
  planning: Planning,
  species: Species<T>,
  origin: Definition<T>,
  target: Place<T>,
  translated: string,
): [string, Entry][] {
  const path = child(target.path, nameOn(target, origin.name) + target.dialect.suffix);
  const text = guarded(planning, path, translated);
  if (isSkillShelf(target.shelf)) {
    const files = new Map([[SKILL_FILE, asPrivateAs([origin], fileOf(text))]]);
    if (origin.value !== undefined && species.isManual?.(origin.value))
      files.set(POLICY_FILE, fileOf(withManualPolicy('') ?? ''));
    return copyOfFolder(origin.doc.path, parentOf(path), files);
  }
  const file = fileOf(marked(path, 'translation', origin.doc.path, text));
  return markOf(file)?.intact ? [[path, asPrivateAs([origin], file)]] : refuse("it holds a line like agentsync's mark");
}

/** A settings file with these entries. Another kind's bridge there, which only sets a key, becomes part of it. */
export function settingsFor<T>(
  { bridges }: Planning,
  { path, dialect }: Place<T>,
  entries: readonly (readonly [Definition<T>, string])[],
): Entry {
  const origins = entries.map(([origin]) => origin);
  const { doc } = origins[0] as Definition<T>;
  const other = bridges.get(path)?.entry;
  const settings = {
    ...dialect.preamble,
    ...(other && (parseSettings(path, markOf(other)?.text ?? '') as object)),
    [dialect.table ?? '']: Object.fromEntries(entries.map(([{ name }, text]) => [name, JSON.parse(text)])),
  };
  return asPrivateAs(origins, fileOf(marked(path, 'servers', doc.path, settingsText(path, settings, doc.file.text))));
}
