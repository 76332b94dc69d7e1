import type { Ignore } from 'ignore';
import { remember } from '../basics/collections.ts';
import { child, inside, parentOf } from '../basics/paths.ts';
import { ignoreRules } from '../formats/gitignore.ts';

/** The rules of one file, which apply below `folder`. */
export interface IgnoreLayer {
  folder: string;
  rules: Ignore;
}

export function layerOf(
  folder: string,
  text: string | readonly string[] | undefined,
  ignorecase = false,
): IgnoreLayer[] {
  // A new repository's info/exclude is all comments.
  if (!text?.length || (typeof text === 'string' && !/^[^#\r\n]/m.test(text))) return [];
  return [{ folder, rules: ignoreRules(text, ignorecase) }];
}

/** Later layers outrank earlier ones. A folder's path ends in `/`. */
export function verdictOn(path: string, layers: readonly IgnoreLayer[]): 'ignored' | 'unignored' | undefined {
  for (let index = layers.length - 1; index >= 0; index--) {
    const { folder, rules } = layers[index] as IgnoreLayer;
    const { ignored, unignored } = rules.test(inside(folder, path));
    if (ignored || unignored) return ignored ? 'ignored' : 'unignored';
  }
  return undefined;
}

/** The `.gitignore` files from the root down to each folder. */
export function gitignoreLayers(
  root: string,
  textOf: (path: string) => string | undefined,
  ignorecase: boolean,
): (folder: string) => IgnoreLayer[] {
  const known = new Map<string, IgnoreLayer[]>();
  const layersFor = (folder: string): IgnoreLayer[] =>
    remember(known, folder, () => [
      ...(folder === root ? [] : layersFor(parentOf(folder))),
      ...layerOf(folder, textOf(child(folder, '.gitignore')), ignorecase),
    ]);
  return layersFor;
}
