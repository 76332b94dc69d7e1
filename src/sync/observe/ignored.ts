// Asks git which paths the user's own rules ignore, and stamps whatever git read to say so.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { chain, child, expandHome, inside, parentOf } from '../../basics/paths.ts';
import type { Disk } from '../../files/disk.ts';
import { type Stamps, stampThrough } from '../../files/stamps.ts';
import { patternFor } from '../../git/exclude-block.ts';
import { asGitSees } from '../../git/layout.ts';
import { matchedBy, matchIgnored, readConfiguration } from '../../git/queries.ts';
import { userPath } from '../../tools/tool.ts';
import type { Checkout } from './checkout.ts';

/** Returns the file of patterns that applies beside the repository's own. */
async function stampConfiguration(checkout: Checkout, home: string, stamps: Stamps): Promise<string> {
  const { files, excludesFile } = await readConfiguration(checkout);
  const own = (name: string): string => userPath(`~/.config/git/${name}`, home, checkout.env);
  const absolute = (path: string): string => resolve(checkout.root, expandHome(home, path));
  for (const path of ['~/.gitconfig', own('config'), ...files]) stampThrough(absolute(path), stamps);
  return stampThrough(absolute(excludesFile || own('ignore')), stamps);
}

export async function askIgnored(
  checkout: Checkout,
  disk: Disk,
  home: string,
  paths: readonly string[],
): Promise<boolean[]> {
  const { root, exclude, layout } = checkout;
  const excludesFile = await stampConfiguration(checkout, home, disk.stamps);
  const names = paths.map((path) => {
    const way = chain(root, path).slice(1);
    for (const step of way) disk.entry(child(parentOf(step), '.gitignore'));
    // Git looks no further than a link.
    return inside(root, way.find((step) => disk.entry(step).kind === 'link') ?? path);
  });
  const matches = await matchIgnored(
    checkout,
    names.map((name) => asGitSees(layout, name)),
  );
  // A line of our own block outranks that file, so git has to be asked about it alone.
  const byOurLine = names.filter(
    (name, index) =>
      exclude.paths.includes(name) &&
      matches[index]?.file.endsWith('info/exclude') &&
      matches[index].pattern === patternFor(asGitSees(layout, name)),
  );
  const also =
    byOurLine.length > 0 && existsSync(excludesFile) ? await matchedBy(checkout, excludesFile, byOurLine) : [];
  return names.map((name, index) =>
    byOurLine.includes(name)
      ? also.some((each) => asGitSees(layout, each) === asGitSees(layout, name))
      : matches[index] !== undefined,
  );
}
