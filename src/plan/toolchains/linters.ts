// The linters that no comment of ours can keep away.

import { asStrings, valueAt } from '../../formats/settings/files.ts';
import { markOf } from '../../snapshot/marks.ts';
import { atLeast } from '../../tools/tool.ts';
import { globs, type Intake, type Toolchain } from './toolchain.ts';

/** It allows no comment in JSON. From 2.6 it formats Markdown, and obeys no comment that follows front matter. */
const biome: Toolchain = {
  name: 'Biome',
  marker: /^\.?biome\.jsonc?$/,
  intakes(home, marker): Intake[] {
    const setting = (...key: string[]): unknown => valueAt(home.data(marker), ...key);
    // Then it reads `info/exclude`. Settings that extend others may well have that too.
    if ((setting('vcs', 'enabled') && setting('vcs', 'useIgnoreFile')) || setting('extends')) return [];
    const version = /\/(\d+\.\d+\.\d+)\//.exec(String(setting('$schema')))?.[1];
    const formats = setting('markdown', 'formatter', 'enabled') ?? setting('formatter', 'enabled') ?? true;
    const formatsMarkdown = formats === true && (!version || atLeast(version, '2.6.0'));
    const isIncluded = globs(asStrings(setting('files', 'includes'))?.map((each) => each.replace('!!', '!')) ?? ['**']);
    const takes: Intake['takes'] = (name, _, entry) => {
      if (entry?.kind !== 'file' || !isIncluded(name)) return false;
      if (name.endsWith('.json')) return entry.text.startsWith('//');
      return formatsMarkdown && name.endsWith('.md') && entry.text.startsWith('---') && markOf(entry) !== undefined;
    };
    return [{ into: 'failure', takes }];
  },
};

export const LINTERS: readonly Toolchain[] = [biome];
