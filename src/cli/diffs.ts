import { structuredPatch } from 'diff';
import { inside } from '../basics/paths.ts';
import type { Fix } from '../fix/index.ts';
import type { EntryKey } from '../formats/settings/entries.ts';
import { toml } from '../formats/settings/files.ts';
import { masked } from '../formats/settings/secrets.ts';
import { tidy } from '../formats/text.ts';
import { ABSENT, type Entry, sameEntry } from '../snapshot/world.ts';
import { type Colour, paint } from './output.ts';

const DIFF_TIMEOUT_MS = 2000;
const COLOURS: Record<string, Colour> = { '+': 'green', '-': 'red' };

function textOf(entry: Entry): string {
  if (entry.kind === 'link') return `(a link to ${entry.target})\n`;
  if (entry.kind !== 'file') return '';
  return entry.bytes ? `(${entry.bytes.length} bytes that are not UTF-8)\n` : tidy(entry.text);
}

/** An entry is stored as bare JSON, and shown under its name, as its file spells it. */
function entryTextOf(path: string, [table, name]: EntryKey, entry: Entry): string {
  if (entry.kind !== 'file') return '';
  const value: unknown = JSON.parse(entry.text);
  return path.endsWith('.toml')
    ? toml().stringify({ [table]: { [name]: value } })
    : `${JSON.stringify(name)}: ${entry.text}`;
}

/** With `from`, `before` is that file, which is renamed to `path`. With `key`, the two are that entry of the file. */
export function diffLines(
  path: string,
  before: Entry,
  after: Entry,
  { from, key }: Pick<Fix, 'from' | 'key'> = {},
): string[] {
  const shown = /\.(jsonc?|toml|ya?ml)$/.test(path) ? masked : String;
  const text = (entry: Entry): string => shown(key ? entryTextOf(path, key, entry) : textOf(entry));
  const patch = structuredPatch(path, path, text(before), text(after), '', '', {
    context: 3,
    timeout: DIFF_TIMEOUT_MS,
  });
  const name = (entry: Entry): string => (entry.kind === 'absent' && !key ? '/dev/null' : path);
  const hunks = patch?.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    paint('cyan', `@@ ${key ? key.join('.') : `-${oldStart},${oldLines} +${newStart},${newLines}`} @@`),
    ...lines.map((line) =>
      line
        .split('\t')
        .map((part) => paint(COLOURS[line.charAt(0)], part))
        .join('\t'),
    ),
  ]);
  const header = from ? [`rename from ${from}`, `rename to ${path}`] : [`--- ${name(before)}`, `+++ ${name(after)}`];
  return [...header.map((line) => paint('bold', line)), ...(hunks ?? ['(too different to show)'])];
}

/** Each edit with its reason. A file whose text has moved to a new one is shown as renamed, and what it leaves as new. */
export function editLines(
  root: string,
  edits: readonly Pick<Fix, 'path' | 'before' | 'after' | 'reason' | 'from' | 'key'>[],
): string[] {
  const byPath = new Map(edits.map((edit) => [edit.path, edit]));
  const predecessorOf = new Map(
    edits.flatMap(({ path, from = '' }) => {
      const old = byPath.get(from);
      const isKept = old?.after.kind === 'file' && sameEntry(old.after, byPath.get(path)?.after ?? ABSENT);
      return old && !isKept ? [[path, old]] : [];
    }),
  );
  const renamed = new Set(predecessorOf.values());
  return edits.flatMap((edit) => {
    const { path, before, after, reason, key } = edit;
    if (renamed.has(edit) && after.kind === 'absent') return [];
    const old = predecessorOf.get(path);
    const was = old?.before ?? (renamed.has(edit) ? ABSENT : before);
    const lines = diffLines(inside(root, path), was, after, { from: old && inside(root, old.path), key });
    return [paint('dim', `# ${inside(root, path)}: ${reason}`), lines.join('\n'), ''];
  });
}
