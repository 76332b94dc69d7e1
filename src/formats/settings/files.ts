// Other tools' settings files. Each parser is required on first use, because most runs meet none of them.
import { tidy, withoutBom } from '../text.ts';

const PARSERS: Record<string, (text: string) => unknown> = {
  json: parseJsonWithComments,
  jsonc: parseJsonWithComments,
  toml: (text) => toml().parse(text),
  yml: (text) => (require('yaml') as typeof import('yaml')).parse(tidy(text), { logLevel: 'error', uniqueKeys: false }),
};

export function jsonc(): typeof import('jsonc-parser') {
  return require('jsonc-parser');
}

export function toml(): typeof import('smol-toml') {
  return require('smol-toml');
}

function parseJsonWithComments(text: string): unknown {
  const errors: import('jsonc-parser').ParseError[] = [];
  const value: unknown = jsonc().parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (!error) return value;
  const line = text.slice(0, error.offset).split('\n').length;
  const words = jsonc()
    .printParseErrorCode(error.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new SyntaxError(`${words} on line ${line}`);
}

/** Parses by the file's extension. Throws when the text is not valid. */
export function parseSettings(path: string, text: string): unknown {
  const parse = PARSERS[path.slice(path.lastIndexOf('.') + 1)] ?? parseJsonWithComments;
  return parse(withoutBom(text));
}

export function valueAt(value: unknown, ...key: readonly string[]): unknown {
  return key.reduce((parent, name) => (parent as Record<string, unknown> | null | undefined)?.[name], value);
}

/** A setting that takes one string or a list of them; undefined when it is not set. */
export function asStrings(value: unknown): string[] | undefined {
  if (value === undefined || value === null) return undefined;
  return [value].flat().filter((item) => typeof item === 'string');
}
