// A copy that is not simply its source: it also keeps the files that it hides, or holds only what a tool misses of the
// source. Comment lines in it say which, so that any installation can make it again and send an edit to the right file.

import { posix } from 'node:path';
import { memoised } from '../../basics/collections.ts';
import { parentOf } from '../../basics/paths.ts';
import { openingTakenForHeader } from '../../formats/markdown/loose-header.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import { tidy } from '../../formats/text.ts';
import { decodePath, markOf } from '../../snapshot/marks.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import type { FileEntry } from '../../snapshot/world.ts';
import { importLine } from '../render.ts';

export interface Parts {
  /** The text of each kept file, by its name in the copy. */
  kept: Map<string, string>;
  /** The lines that name them, which are no file's text. */
  openings: string;
  /** The copy without them. */
  rest: string;
}

const OPENING_ONLY = '<!-- agentsync: the opening only -->\n';
const IMPORTS_ONLY = '<!-- agentsync: the imports only -->\n';
const KEPT = /^<!-- agentsync: kept (\S+) -->\n(?:\n*(`[^\n]*`)\n)?\n*([\s\S]*?)^<!-- agentsync: end -->\n\n?/gm;

function withText(doc: Doc, text: string): Doc {
  return { ...doc, file: { ...doc.file, text } };
}

/** The source with imports of `others` at its top, so that what is added at the end of a copy is the source's. */
export function keeping(source: Doc, others: readonly Doc[]): Doc {
  const { header, body } = splitFrontMatter(tidy(source.file.text));
  const parts = others.map(({ path }) => {
    const name = encodeURI(posix.relative(parentOf(source.path), path)).replaceAll('@', '%40');
    return `<!-- agentsync: kept ${name} -->\n\n${importLine(source.real, path, './')}\n<!-- agentsync: end -->\n\n`;
  });
  return withText(source, header + parts.join('') + body);
}

export function openingOf(source: Doc): Doc {
  return withText(source, OPENING_ONLY + openingTakenForHeader(tidy(source.file.text)));
}

export function onlyImports(source: Doc, imports: readonly Doc[]): Doc {
  return keeping(withText(source, IMPORTS_ONLY), imports);
}

/** For a copy of ours that holds only a part of its source, which. */
export const partHeldBy: (file: FileEntry) => 'opening' | 'imports' | null = memoised((file) => {
  const text = markOf(file)?.text ?? '';
  return text.includes(OPENING_ONLY) ? 'opening' : text.includes(IMPORTS_ONLY) ? 'imports' : null;
});

export function partsOf(copy: string): Parts {
  const parts = [...copy.matchAll(KEPT)];
  return {
    kept: new Map(parts.map(([, name = '', , text = '']) => [name, text.replace(/\n+$/, '\n')])),
    openings: parts.map(([, name, shown]) => `${name} ${shown}`).join('\n'),
    rest: copy.replace(KEPT, '').replace(OPENING_ONLY, '').replace(IMPORTS_ONLY, ''),
  };
}

export function keptDoc(view: View, source: Doc, name: string): Doc | undefined {
  return view.openPath(posix.resolve(parentOf(source.path), decodePath(name)));
}

/** The source, put together as it was for the text `copy`. */
export function composedLike(view: View, source: Doc, copy: string): Doc {
  if (copy.includes(OPENING_ONLY)) return openingOf(source);
  const others = [...partsOf(copy).kept.keys()].flatMap((name) => keptDoc(view, source, name) ?? []);
  if (copy.includes(IMPORTS_ONLY)) return onlyImports(source, others);
  return others.length > 0 ? keeping(source, others) : source;
}
