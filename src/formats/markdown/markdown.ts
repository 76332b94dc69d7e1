import { tidy } from '../text.ts';
import { contextsAt } from './commonmark.ts';

export function withoutEndPunctuation(word: string): string {
  return word.replace(/[.,:;!?)]{1,3}$/, '');
}

/** Splits tidy text; `header` keeps its `---` lines and is empty when there is none. */
export function splitFrontMatter(text: string): { header: string; body: string } {
  const header = /^---[ \t]*\n(?:[^\n]*\n)*?---[ \t]*\n/.exec(text)?.[0] ?? '';
  return { header, body: text.slice(header.length) };
}

export function bodyOf(text: string): string {
  return splitFrontMatter(tidy(text)).body;
}

/** Without front matter and whole-line comments. */
export function visibleText(text: string): string {
  const body = bodyOf(text);
  const comments = [...body.matchAll(/^<!--(?:(?!-->|<!--)[\s\S])*-->[ \t]*\n/gm)];
  // Only a fence makes code of such a line, so the parser is not loaded for the marks around a copy.
  const fences = comments.length > 0 ? [...body.matchAll(/```|~~~/g)].map(({ index }) => index) : [];
  const mayBeCode = comments.some(({ index }) => index > (fences[0] ?? index) && index < (fences.at(-1) ?? index));
  const contexts = mayBeCode
    ? contextsAt(
        body,
        comments.map(({ index }) => index + '<!--'.length),
      )
    : [];
  const hidden = comments.filter((_, nth) => !mayBeCode || contexts[nth] === 'comment');
  const kept = hidden.map(({ 0: comment, index }, nth) => body.slice(index + comment.length, hidden[nth + 1]?.index));
  return body.slice(0, hidden[0]?.index) + kept.join('');
}

/** What the mark of an import or a config file is a digest of. That is a stored format, so this must never change. */
export function ignoringFormat(text: string): string {
  return tidy(text)
    .replace(/^([ \t]*)[*+] /gm, '$1- ')
    .replace(/^([ \t]*)\d+[.)] /gm, '$11. ')
    .replace(/^[ |:-]{3,}$/gm, (rule) => rule.replace(/-+/g, '-'))
    .replace(/(?<=^|\s)(__?)([^\s_][^_\n]*)\1(?=$|[\s.,:;!?])/gm, (_, mark: string, words: string) => {
      const stars = '*'.repeat(mark.length);
      return stars + words + stars;
    })
    .replace(/\\([*_[\]<>#])/g, '$1')
    .replace(/\s+/g, ' ')
    .replace(/ ?\| ?/g, '|')
    .trim();
}
