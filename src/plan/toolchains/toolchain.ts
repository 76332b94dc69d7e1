// What a row of the table says, and the means to read a toolchain's settings.

import { posix } from 'node:path';
import type { Ignore } from 'ignore';
import { orNothing } from '../../basics/errors.ts';
import { parentOf } from '../../basics/paths.ts';
import { ignoreRules } from '../../formats/gitignore.ts';
import { withoutBraces } from '../../formats/rules/globs.ts';
import { parseSettings } from '../../formats/settings/files.ts';
import { tidy } from '../../formats/text.ts';
import type { View } from '../../snapshot/view.ts';
import type { Entry } from '../../snapshot/world.ts';

/** No path is longer. Past it, a pattern cannot be compiled, and bad YAML takes minutes to refuse. */
const MAX_LINE = 1024;

function withoutLongLines(lines: readonly string[]): string[] {
  return lines.filter(({ length }) => length <= MAX_LINE);
}

export type Form = 'file' | 'link' | 'folder-link';

/** Some files that a toolchain consumes. */
export interface Intake {
  /**
   * A `package` tolerates what holds none of the user's text, or only text that it ships anyway. A `site` would
   * publish one more file, and a `failure` would stop; neither tolerates anything.
   */
  into: 'package' | 'site' | 'failure';
  /** Where they are, from the marker's folder. */
  under?: string;
  /** `name` starts at `under`. */
  takes(name: string, form: Form, entry?: Entry): boolean;
  /** The name of an ignore file that it obeys in any folder. */
  shield?: string;
}

export interface Toolchain {
  name: string;
  /** A name in a folder that shows it to be used there. */
  marker: RegExp;
  /** A dependency in package.json that shows the same. */
  dependency?: RegExp;
  intakes(home: Home, marker: string): Intake[];
}

/** A folder that may hold a toolchain's settings. What cannot be read counts as empty. */
export class Home {
  readonly folder: string;
  private readonly view: View;
  private readonly parsed = new Map<string, unknown>();

  constructor(view: View, folder: string) {
    this.view = view;
    this.folder = folder;
  }

  /** Nearest first, as far as the root. */
  parents(): Home[] {
    if (this.folder === this.view.world.root) return [];
    const parent = new Home(this.view, parentOf(this.folder));
    return [parent, ...parent.parents()];
  }

  names(under = '.'): readonly string[] {
    const { real, entry } = this.view.resolve(posix.resolve(this.folder, under));
    return entry.kind === 'folder' ? this.view.list(real) : [];
  }

  has(name: RegExp): boolean {
    return this.names().some((each) => name.test(each));
  }

  /** Undefined when there is no such file. */
  file(name: string): string | undefined {
    const doc = this.view.openPath(posix.resolve(this.folder, name));
    return doc && tidy(doc.file.text);
  }

  lines(name: string): string[] {
    return (this.file(name) ?? '')
      .split('\n')
      .map((line) => line.trim())
      .filter((line) => line !== '' && !line.startsWith('#'));
  }

  data(name: string): unknown {
    return this.parsed.getOrInsertComputed(name, () => {
      const text = this.file(name) ?? '';
      return orNothing(() =>
        /\.ya?ml$/.test(name)
          ? parseSettings('.yml', withoutLongLines(text.split('\n')).join('\n'))
          : parseSettings(name, text),
      );
    });
  }

  /** Settings that are a program are never run. This is their text, without the lines that are comments. */
  code(name: RegExp, under = '.'): string {
    const files = this.names(under).filter((each) => name.test(each));
    return files.flatMap((each) => this.lines(`${under}/${each}`).filter((line) => !line.startsWith('//'))).join('\n');
  }
}

const STRING = /"[^"\n]*"|'[^'\n]*'|`[^`\n]*`/g;

/** The strings that a program gives to `key`, alone or in a list, as a value or as a call's first argument. */
export function stringsAfter(code: string, key: string): string[] {
  const list = `\\[(?:${STRING.source}|[^\\[\\]"'\`]){0,2000}\\]`;
  const given = new RegExp(
    `\\b(?:${key})["']?\\s{0,9}(?:[:=(]|\\+=|(?=\\[))[\\s{]{0,99}(${STRING.source}|${list})`,
    'g',
  );
  return [...code.matchAll(given)]
    .flatMap(([, value = '']) => value.match(STRING) ?? [])
    .map((each) => each.slice(1, -1));
}

export type NameTest = (name: string) => boolean;

export function rulesOf(patterns: readonly string[], ignorecase = false): Ignore {
  return ignoreRules(withoutLongLines(patterns), ignorecase);
}

/** Patterns as git reads them: one with no slash matches at any depth. */
export function gitStyle(patterns: readonly string[]): NameTest {
  const rules = rulesOf(patterns);
  return (name) => rules.ignores(name);
}

/** Patterns that start at the top. The last that matches the file or a folder of it decides; `!` takes it out. */
export function globs(patterns: readonly string[]): NameTest {
  const rules = patterns.map((written) => {
    const pattern = written.replace(/^!?(\.?\/)*/, '').replace(/^\.?$/, '**');
    const matches = gitStyle((withoutBraces([pattern]) ?? [pattern]).map((each) => `/${each}`));
    return { matches, verdict: !written.startsWith('!') };
  });
  return (name) => rules.findLast(({ matches }) => matches(name))?.verdict ?? false;
}

/** A pattern with no slash, made to match at any depth by `globs`. */
export function atAnyDepth(pattern: string): string {
  return /\/./.test(pattern) ? pattern : pattern.replace(/^!?/, '$&**/');
}

export function isDotted(name: string): boolean {
  return /(^|\/)\./.test(name);
}
