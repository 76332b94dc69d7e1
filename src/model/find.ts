// The files that one of a tool's reads finds at one stop, and those it passes over.
import { memoised, remember } from '../text/collections.ts';
import { visibleText } from '../text/markdown.ts';
import { child, isWithin, nameOf } from '../text/paths.ts';
import type { NamedRead, Read, RuleFormat, RuleRead } from '../tools/schema.ts';
import type { Behaviour, Tool } from '../tools/tool.ts';
import { isRuleRead } from '../tools/vocabulary.ts';
import { personalPath } from './behaviour.ts';
import { readsAt, type Stop } from './route.ts';
import { type Scope, scopeOf } from './scope.ts';
import type { Doc, View } from './view.ts';
import type { FileEntry } from './world.ts';

export interface Search {
  view: View;
  tool: Tool;
  behaviour: Behaviour;
  route: readonly Stop[];
}

export interface Found {
  doc: Doc;
  scope?: Scope;
  /** The file that makes the tool pass this one over. */
  shadowedBy?: Doc;
}

const scopesOf: (file: FileEntry) => Map<RuleFormat, Scope> = memoised(() => new Map());
const isBlank: (file: FileEntry) => boolean = memoised((file) => visibleText(file.text).trim() === '');

export function ruleScope(file: FileEntry, format: RuleFormat): Scope {
  return remember(scopesOf(file), format, () => scopeOf(file.text, format));
}

export function rulesIn(view: View, folder: string, read: RuleRead, fence?: string): Doc[] {
  return view
    .filesUnder(folder, fence, read.flat ? 1 : undefined)
    .filter((path) => path.endsWith(read.suffix) && !(read.skipsHidden && path.includes('/.', folder.length)))
    .flatMap((path) => view.openPath(path, fence) ?? []);
}

function open({ view, tool, behaviour }: Search, stop: Stop, name: string, anyCase = false): Doc | undefined {
  let doc: Doc | undefined;
  if (stop.places[0] === 'user') {
    const path = personalPath(view, tool, name);
    doc = path === undefined ? undefined : view.openPath(path, stop.fence);
  } else {
    doc = name.startsWith('/') ? view.openPath(name) : view.open(stop.folder, name, stop.fence);
  }
  if (!doc && anyCase && isWithin(view.world.root, stop.folder)) {
    const spelling = view.otherSpelling(stop.folder, name);
    doc = spelling === undefined ? undefined : view.open(stop.folder, spelling);
  }
  return doc && behaviour.overlooks?.(doc.path) ? undefined : doc;
}

/** The first of `names`, in their order, at any stop of the read before the agent touches a file. */
function firstOnRoute(
  search: Search,
  read: NamedRead,
  names: readonly string[],
  counts: (doc: Doc) => boolean,
): Doc | undefined {
  for (const name of names) {
    for (const stop of search.route) {
      const doc = stop.places[0] !== 'below' && readsAt(read, stop) ? open(search, stop, name) : undefined;
      if (doc && counts(doc)) return doc;
    }
  }
  return undefined;
}

function switchedOffBy(search: Search, read: NamedRead, stop: Stop, names: readonly string[]): Doc | undefined {
  // The user-level file is no project's, though it can lie on the way up.
  const personal = personalPath(search.view, search.tool, names[0] ?? '');
  const counts = (doc: Doc): boolean => doc.path !== personal && (doc.opaque === true || !isBlank(doc.file));
  return (
    firstOnRoute(search, read, names, counts) ??
    names.map((name) => open(search, stop, name)).find((doc) => doc && counts(doc))
  );
}

function findNamed(search: Search, read: NamedRead, stop: Stop): Found[] {
  const docs: Doc[] = [];
  for (const name of read.names) {
    const doc = open(search, stop, name, read.anyCase);
    if (doc) docs.push(doc);
  }
  if (docs.length === 0) return [];

  const off = read.unless && switchedOffBy(search, read, stop, read.unless);
  if (off) return docs.map((doc) => ({ doc, shadowedBy: off }));
  if (!read.pick) return docs.map((doc) => ({ doc }));
  const acrossFolders = read.pick === 'first-name' && stop.places[0] !== 'below';
  const winner = acrossFolders ? firstOnRoute(search, read, read.names, () => true) : docs[0];
  const wins = (doc: Doc): boolean =>
    doc === winner ||
    (acrossFolders &&
      read.names.some((name) => doc.path === child(stop.folder, name) && winner?.path.endsWith(`/${name}`)));
  return docs.map((doc) => ({ doc, shadowedBy: wins(doc) ? undefined : winner }));
}

function findRules({ view, tool, behaviour }: Search, read: RuleRead, stop: Stop): Found[] {
  const folder = stop.places[0] === 'user' ? personalPath(view, tool, read.folder) : child(stop.folder, read.folder);
  if (folder === undefined) return [];
  return rulesIn(view, folder, read, stop.fence)
    .filter((doc) => !behaviour.overlooks?.(doc.path))
    .map((doc) => ({
      doc,
      scope: ruleScope(doc.file, read.format),
      shadowedBy: read.yieldsTo ? view.open(stop.folder, `${read.yieldsTo}/${nameOf(doc.path)}`) : undefined,
    }));
}

export function find(search: Search, read: Read, stop: Stop): Found[] {
  return isRuleRead(read) ? findRules(search, read, stop) : findNamed(search, read, stop);
}
