// One person's notes on one checkout: AGENTS.local.md, or a CLAUDE.local.md of theirs.

import { nameOf } from '../basics/paths.ts';
import { visibleText } from '../formats/markdown/markdown.ts';
import { shareIn } from '../model/likeness.ts';
import { isBridge } from '../model/losses.ts';
import type { Extra, ExtraScope } from '../snapshot/extras.ts';
import type { Doc, View } from '../snapshot/view.ts';
import { PRIVATE_NAMES, PRIVATE_SOURCE } from './private-names.ts';
import { NESTED_SOURCE_NAMES } from './repository.ts';

const MOSTLY = 0.5;

/** People also use Claude Code's name for an import or a copy of the team's text. */
function hasOwnWords(view: View, folder: string, { file }: Doc): boolean {
  const teams = NESTED_SOURCE_NAMES.flatMap((name) => view.open(folder, name) ?? []);
  const words = visibleText(file.text).replace(/^\s*@\S+\s*$/gm, '');
  return words.trim() !== '' && teams.every((doc) => shareIn(doc.file, file) <= MOSTLY);
}

function textIn(view: View, folder: string, name: string): Extra[] {
  const { root, mainCheckout } = view.world;
  const own = view.open(folder, name);
  const isOwn = own !== undefined && !own.opaque && !isBridge(own);
  // A worktree has its main checkout's for as long as it has none of its own, so nothing is copied or goes stale.
  const mains = !isOwn && mainCheckout && view.open(mainCheckout + folder.slice(root.length), name, mainCheckout);
  const [doc, fence] = mains ? [mains, mainCheckout] : [own, root];
  if (!doc || isBridge(doc)) return [];
  const isOneTools = nameOf(doc.path) !== PRIVATE_SOURCE;
  const speaks = isOneTools ? hasOwnWords(view, folder, doc) : doc.opaque || visibleText(doc.file.text).trim() !== '';
  return speaks ? [{ scope: 'private', doc, folder, fence, isOneTools }] : [];
}

export const privateText: ExtraScope = {
  textsAt: (view, folder) => PRIVATE_NAMES.flatMap((name) => textIn(view, folder, name)),
};
