// What a settings file was before our edits, as far as taking our keys out would not show it. With this, the file comes
// back byte for byte, whatever else has changed in it since.

import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod/mini';
import { withoutBom } from '../text.ts';
import { jsonc, parseSettings, valueAt } from './files.ts';
import { type JsonKey, jsonTextAt, withJsonText, withoutJsonMember } from './json-edit.ts';

const names = z.readonly(z.array(z.string()));

export const originalSchema = z.object({
  /** The whole file, if it set nothing. Null if there was none. */
  bare: z.optional(z.nullable(z.string())),
  /** The empty lists and objects that we put something in, as they were written. */
  hollows: z.array(z.object({ key: names, was: z.string() })),
  /** The keys that we set, which bear no mark of ours. */
  settings: z.array(z.object({ key: names, was: z.optional(z.string()), value: z.unknown() })),
});

export type Original = z.infer<typeof originalSchema>;
type Setting = Original['settings'][number];

/** The keys that an edit touches. */
export interface Touched {
  /** Entries that can be told for ours later. */
  adds?: readonly (readonly string[])[];
  sets?: Pick<Setting, 'key' | 'value'>;
}

export const NOTHING_KNOWN: Original = { hollows: [], settings: [] };

const squeezed = (text: string): string => text.replace(/\s/g, '');
const isEmpty = (value: unknown): boolean => typeof value === 'object' && !!value && Object.keys(value).length === 0;
const valueIn = (json: string | undefined): unknown => parseSettings('.json', json ?? '');

/** `text` is the file just before the edit, and `earlier` what its earlier edits left to know. */
export function originalOf(
  path: string,
  text: string | undefined,
  { adds = [], sets }: Touched,
  earlier: Original = NOTHING_KNOWN,
): Original {
  const made = (was?: string): Setting[] => (sets ? [{ ...sets, was }] : []);
  if (text === undefined || isEmpty(parseSettings(path, text) ?? {}))
    return { bare: text ?? null, hollows: [], settings: made() };
  if (path.endsWith('.toml')) return earlier;

  const json = withoutBom(text);
  const ways = [...adds, ...(sets ? [sets.key] : [])].flatMap((key) => key.map((_, last) => key.slice(0, last + 1)));
  const found = ways.flatMap((key) => {
    const was = jsonTextAt(json, key);
    return was && isEmpty(valueIn(was)) ? { key, was } : [];
  });
  const stillFilled = earlier.hollows.filter(({ key }) => !isEmpty(valueIn(jsonTextAt(json, key)) ?? {}));
  const others = earlier.settings.filter(({ key }) => !isDeepStrictEqual(key, sets?.key));
  return {
    bare: earlier.bare,
    hollows: [...stillFilled, ...found],
    settings: [...others, ...made(sets && jsonTextAt(json, sets.key))],
  };
}

/** A list or object that was made to hold the member goes too. */
export function withoutOurs(json: string, place: JsonKey, original: Original): string {
  const rest = withoutJsonMember(json, place);
  const holder = place.slice(0, -1);
  const wasThere = holder.length === 0 || original.hollows.some(({ key }) => isDeepStrictEqual(key, holder));
  return wasThere || !['{}', '[]'].includes(jsonTextAt(rest, holder) ?? '')
    ? rest
    : withoutOurs(rest, holder, original);
}

/** Undefined when the person has changed the value since, which makes it theirs. */
export function withoutSetting(json: string, { key, was, value }: Setting, original: Original): string | undefined {
  const [now, old, written] = [valueAt(valueIn(json), ...key), valueIn(was), jsonTextAt(json, key)];
  if (written === undefined || isDeepStrictEqual(now, old)) return json;
  if (!isDeepStrictEqual(now, value)) return undefined;
  if (Array.isArray(old) && Array.isArray(now) && isDeepStrictEqual(old, now.slice(0, old.length)))
    return now.slice(old.length).reduce((text) => withoutJsonMember(text, [...key, old.length]), json);
  if (jsonc().stripComments(written) !== written) return undefined;
  return was === undefined ? withoutOurs(json, key, original) : withJsonText(json, key, was);
}

/** What is empty again, as it was written; undefined for a file that was not there. A new file started as `blank`. */
export function asItWas(text: string, { bare, hollows }: Original, blank = '{}'): string | undefined {
  if (bare !== undefined && ['', '{}', blank].some((added) => squeezed((bare ?? '') + added) === squeezed(text)))
    return bare ?? undefined;
  const json = withoutBom(text);
  const restored = hollows.reduce(
    (left, { key, was }) =>
      squeezed(jsonTextAt(left, key) ?? '') === squeezed(was) ? withJsonText(left, key, was) : left,
    json,
  );
  return text.slice(0, text.length - json.length) + restored;
}
