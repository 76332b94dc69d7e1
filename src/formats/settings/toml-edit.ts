// Sets or removes one table in someone's TOML file. No library keeps comments, so the table's own lines are replaced,
// and the caller checks the result.
import { orNothing } from '../../basics/errors.ts';
import { toml, valueAt } from './files.ts';

const COMMENT = /^\s*#/;

export function withTomlTable(text: string, [table, name]: readonly [string, string], value: unknown): string {
  const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
  // A file with no final newline stays so.
  if (/[^\n]$/.test(text)) return withTomlTable(text + lineEnd, [table, name], value).replace(/\r?\n$/, '');
  const fresh =
    value === undefined
      ? ''
      : toml()
          .stringify({ [table]: { [name]: value } })
          .replaceAll('\n', lineEnd);
  const isOurs = (header: string): boolean =>
    valueAt(
      orNothing(() => toml().parse(header)),
      table,
      name,
    ) !== undefined;

  const sections = text.split(/^(?=[ \t]*\[[^\n]*\][ \t]*(?:#.*)?\r?$)/m);
  const first = sections.findIndex((section) => isOurs(section.split(/\r?\n/, 1)[0] ?? ''));
  if (first < 0) return text === '' || fresh === '' ? text + fresh : text + lineEnd + fresh;

  const kept = sections.map((section, index) => {
    if (!isOurs(section.split(/\r?\n/, 1)[0] ?? '')) return section;
    const lines = section.split(/(?<=\n)/);
    const last = lines.findLastIndex((line) => line.trim() !== '' && !COMMENT.test(line));
    const continues = isOurs(sections[index + 1]?.split(/\r?\n/, 1)[0] ?? '');
    const rest = lines.filter((line, at) => COMMENT.test(line) || (at > last && !continues));
    return (index === first ? fresh : '') + rest.join('');
  });
  // With the blank line that set it apart.
  if (fresh === '') kept[first - 1] &&= kept[first - 1]?.replace(/(?<=^|\n)\r?\n$/, '') ?? '';
  return kept.join('');
}
