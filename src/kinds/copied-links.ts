// Relative Markdown links, on their way into a copy and back.

import { posix } from 'node:path';
import { isWithin, nameOf, parentOf } from '../basics/paths.ts';
import { relinked } from '../formats/markdown/blocks.ts';
import { splitFrontMatter } from '../formats/markdown/markdown.ts';
import { tidy } from '../formats/text.ts';
import { decodePath } from '../snapshot/marks.ts';
import type { Doc, View } from '../snapshot/view.ts';

/** Many authors write links from the root of the repository, wherever the file lies. Those stay as they are. */
function isFromRoot(view: View, folder: string, written: string): boolean {
  const { root } = view.world;
  const leadsSomewhere = (from: string): boolean => {
    const path = posix.resolve(from, decodePath(written));
    // By the listing, so that the file is neither read nor watched.
    return path === root || (isWithin(root, path) && view.list(parentOf(path)).includes(nameOf(path)));
  };
  return folder !== root && !leadsSomewhere(folder) && leadsSomewhere(root);
}

function moved(
  view: View,
  text: string,
  from: string,
  to: string,
  choose: (written: string, moved: string) => string = (_, path) => path,
): string {
  const { header, body } = splitFrontMatter(text);
  return (
    header +
    relinked(body, from, to, (written, path) => choose(written, isFromRoot(view, from, written) ? written : path))
  );
}

/** `text` of `doc`, for a copy at `path`. */
export function linksForCopy(view: View, doc: Doc, path: string, text: string): string {
  return moved(view, text, parentOf(doc.real), parentOf(path));
}

/** The reverse, for texts of the copy at `path`. A link that `origin` has already gets its author's spelling. */
export function linksForOrigin(view: View, origin: Doc, path: string): (text: string) => string {
  const [home, away] = [parentOf(origin.real), parentOf(path)];
  const spellings = new Map<string, string>();
  moved(view, tidy(origin.file.text), home, away, (written, there) => {
    spellings.set(there, written).getOrInsert(written, written);
    return there;
  });
  return (text) => moved(view, text, away, home, (written, here) => spellings.get(written) ?? here);
}
