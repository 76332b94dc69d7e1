// Front matter as read by a tool that looks for it anywhere in a file.

const RULE = /^---[^\S\n]*\n/gm;

function isYaml(text: string): boolean {
  try {
    (require('yaml') as typeof import('yaml')).parse(text, { logLevel: 'error' });
    return true;
  } catch {
    return false;
  }
}

/** The start of tidy text, through its second `---` line, if that passes for front matter but is none; else empty. */
export function openingTakenForHeader(text: string): string {
  const [first, second] = text.matchAll(RULE).take(2);
  if (!first || !second || text.slice(0, first.index).trim() === '') return '';
  const between = text.slice(first.index + first[0].length, second.index);
  return isYaml(between) ? text.slice(0, second.index + second[0].length) : '';
}
