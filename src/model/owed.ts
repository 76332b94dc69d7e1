// What a hook owes a tool for one folder, whatever the tool loads by itself. The model and the runtime both ask here.

import { remember } from '../basics/collections.ts';
import { isWithin } from '../basics/paths.ts';
import { visibleText } from '../formats/markdown/markdown.ts';
import { tidy } from '../formats/text.ts';
import { type Answer, answerBy } from '../snapshot/answers.ts';
import type { Extra } from '../snapshot/extras.ts';
import { type Doc, perView, type View } from '../snapshot/view.ts';
import type { Hook } from '../tools/hook.ts';
import type { ImportRules } from '../tools/schema.ts';
import type { Behaviour } from '../tools/tool.ts';
import { importsOf } from './import-patterns.ts';
import { INTENDED, MAX_IMPORTS } from './imports.ts';
import { carries } from './likeness.ts';
import type { Loaded } from './load.ts';

/** One of the repository's own files has no `scope`. */
export interface Owed extends Omit<Extra, 'scope'>, Partial<Pick<Extra, 'scope'>> {
  importedBy?: Doc;
}

export type Carrier = Pick<Loaded, 'doc' | 'stop'>;

const extrasIn = perView<string, Answer<Extra[]>>();

/** The workspace and private text that takes effect in one folder of the project. */
export function extrasAt(view: View, folder: string): Extra[] {
  const { extraScopes = [], root, user } = view.world;
  if (!user || !isWithin(root, folder)) return [];
  const find = (): Extra[] => extraScopes.flatMap((scope) => scope.textsAt(view, folder));
  return view.answers.ask(remember(extrasIn(view), folder, () => answerBy(find)));
}

/** A text, then each file that it imports, once. */
export function withImports(
  view: View,
  text: Owed,
  rules: ImportRules = INTENDED,
  overlooks?: Behaviour['overlooks'],
): Owed[] {
  const found = new Map<string, Owed>();
  const add = (doc: Doc, depth: number, importedBy?: Doc): void => {
    if (found.has(doc.real) || found.size > MAX_IMPORTS || overlooks?.(doc.path)) return;
    found.set(doc.real, { ...text, doc, importedBy });
    if (depth === rules.depth) return;
    for (const { doc: next } of importsOf(view, doc, rules, text.fence))
      if (next && !rules.refusedSuffixes?.some((suffix) => next.real.endsWith(suffix))) add(next, depth + 1, doc);
  };
  add(text.doc, 0);
  return [...found.values()];
}

/** False where the user has told the tool to load no project's instructions, or not to trust these. */
export function readsProjects({ reads }: Behaviour): boolean {
  return reads.some(({ at }) => !at.includes('user'));
}

/** In the order to send them: the workspace's text, the team's, then the private one. */
export function owedAt(view: View, { sources }: Hook, behaviour: Behaviour, folder: string, fence: string): Owed[] {
  if (!readsProjects(behaviour)) return [];
  const isExtra = ({ path }: Doc): boolean => extrasAt(view, view.world.root).some(({ doc }) => doc.path === path);
  const teams = (sources ?? [])
    .flatMap((name) => view.open(folder, name, fence) ?? [])
    .filter((doc) => !isExtra(doc))
    .map((doc): Owed => ({ doc, folder, fence }));
  const [outer, own] = [true, false].map((isOuter) =>
    extrasAt(view, folder).filter((extra) => (extra.folder !== folder) === isOuter),
  );
  // A hook that sends the repository's files stands in for the tool's own reading of them.
  const rules = sources ? behaviour.imports : undefined;
  return [...(outer ?? []), ...teams, ...(own ?? [])].flatMap((text) =>
    withImports(view, text, rules, behaviour.overlooks),
  );
}

/** Whether loading a file makes `owed` needless in `folder`, as when the team's text holds the workspace's. */
export function settles(carrier: Carrier, owed: Owed, folder: string): boolean {
  return carries(carrier, owed.doc, owed.folder) || carries(carrier, owed.doc, folder);
}

export function whyUnreadable(view: View, { doc, fence }: Owed): string | undefined {
  if (!doc.opaque) return doc.file.bytes?.includes(0) ? 'it is not UTF-8 text' : undefined;
  const { entry } = view.resolve(doc.path, fence);
  return entry.kind === 'unreadable' ? entry.cause : 'it is a link that leaves its repository';
}

export function textToSend({ strips }: Behaviour, { file }: Doc): string {
  return (strips ? visibleText(file.text) : tidy(file.text)).replace(/^\n+/, '').trimEnd();
}
