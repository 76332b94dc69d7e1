// The files that a tool finds along its route, and those it passes over.

import { innerMap, memoised, remember } from '../basics/collections.ts';
import { child, isWithin, nameOf } from '../basics/paths.ts';
import { visibleText } from '../formats/markdown/markdown.ts';
import type { RuleFormat } from '../formats/rules/format.ts';
import { type Condition, conditionOf } from '../formats/rules/header.ts';
import { type Answer, answerBy } from '../snapshot/answers.ts';
import { type Doc, perView, type View } from '../snapshot/view.ts';
import type { FileEntry } from '../snapshot/world.ts';
import type { NamedRead, Read, RuleRead } from '../tools/schema.ts';
import { type Behaviour, isRuleRead, type Tool } from '../tools/tool.ts';
import { personalPath } from './behaviour.ts';
import { extrasAt } from './owed.ts';
import { readsAt, type Stop } from './route.ts';

export interface Found {
  doc: Doc;
  read: Read;
  stop: Stop;
  condition?: Condition;
  /** The file that makes the tool pass this one over. */
  shadowedBy?: Doc;
  /** The file that its read `needs` is not there. */
  isUncertain: boolean;
}

interface Search {
  view: View;
  tool: Tool;
  behaviour: Behaviour;
  route: readonly Stop[];
  /** For each read, the file on the route that turns it off, and the one whose name wins. */
  switches: Map<Read, Doc | null>;
  winners: Map<Read, Doc | null>;
}

/** The files that one read names at one stop, whatever else is on the route. */
interface Present {
  read: Read;
  stop: Stop;
  docs: readonly Doc[];
  isUncertain: boolean;
}

const conditionsOf: (file: FileEntry) => Map<RuleFormat, Condition> = memoised(() => new Map());
const isBlank: (file: FileEntry) => boolean = memoised((file) => visibleText(file.text).trim() === '');
/** By tool, then its reads as JSON, then stop. Most stops lie on many routes. */
const presenceIn = perView<Tool, Map<string, Map<Stop, Answer<Present[]>>>>();
const asJson: (reads: readonly Read[]) => string = memoised((reads) => JSON.stringify(reads));

export function ruleCondition(file: FileEntry, format: RuleFormat): Condition {
  return remember(conditionsOf(file), format, () => conditionOf(file.text, format));
}

export function rulesIn(view: View, folder: string, read: RuleRead, fence?: string): Doc[] {
  return view
    .filesUnder(folder, fence, read.flat ? 1 : read.levels && read.levels + 1)
    .filter((path) => path.endsWith(read.suffix) && !read.except?.some((ending) => path.endsWith(ending)))
    .filter((path) => !(read.skipsHidden && path.includes('/.', folder.length)))
    .flatMap((path) => view.openPath(path, fence) ?? []);
}

function open(view: View, tool: Tool, stop: Stop, name: string, anyCase = false): Doc | undefined {
  let doc: Doc | undefined;
  if (stop.places[0] === 'user') {
    const path = personalPath(view, tool, name);
    doc = path === undefined ? undefined : view.openPath(path, stop.fence);
  } else {
    doc = name.startsWith('/') ? view.openPath(name) : view.open(stop.folder, name, stop.fence);
  }
  // We follow the link to a workspace's text further than we do a repository's.
  if (doc?.opaque) return extrasAt(view, view.world.root).find((extra) => extra.doc.path === doc.path)?.doc ?? doc;
  if (doc || !anyCase || !isWithin(view.world.root, stop.folder)) return doc;
  const spelling = view.otherSpelling(stop.folder, name);
  return spelling === undefined ? undefined : view.open(stop.folder, spelling);
}

function docsFor(view: View, tool: Tool, read: Read, stop: Stop): Doc[] {
  if (!isRuleRead(read)) {
    const docs = read.names
      .map((name) => open(view, tool, stop, name, read.anyCase))
      .filter((doc) => doc !== undefined);
    return read.skipsBlank ? docs.filter(({ file, opaque }) => opaque || file.text.trim() !== '') : docs;
  }
  const folder = stop.places[0] === 'user' ? personalPath(view, tool, read.folder) : child(stop.folder, read.folder);
  return folder === undefined ? [] : rulesIn(view, folder, read, stop.fence);
}

function presentAt(view: View, tool: Tool, reads: readonly Read[], stop: Stop): Present[] {
  return reads
    .filter((read) => readsAt(read, stop))
    .map((read) => ({ read, stop, docs: docsFor(view, tool, read, stop) }))
    .filter(({ docs }) => docs.length > 0)
    .map((each) => ({ ...each, isUncertain: !!each.read.needs && !open(view, tool, stop, each.read.needs) }));
}

/** Whether a file that `winner` finds turns `read` off. */
export function outranks(winner: Read, read: Read): boolean {
  return winner.tier !== undefined && read.tier !== undefined && winner.tier < read.tier;
}

/** The first of `names`, in their order, at any of `stops`. */
function firstAmong(
  { view, tool, behaviour }: Search,
  names: readonly string[],
  stops: readonly Stop[],
  counts: (doc: Doc) => boolean = () => true,
): Doc | null {
  for (const name of names) {
    for (const stop of stops) {
      const doc = open(view, tool, stop, name);
      if (doc && !behaviour.overlooks?.(doc.path) && counts(doc)) return doc;
    }
  }
  return null;
}

/** Where the read looks before the agent touches a file. */
function stopsAtStart({ route }: Search, read: Read): Stop[] {
  return route.filter((stop) => stop.places[0] !== 'below' && readsAt(read, stop));
}

function switchedOffBy(search: Search, read: NamedRead, stop: Stop, names: readonly string[]): Doc | undefined {
  // The user-level file is no project's, though it can lie on the way up.
  const isPersonal = (doc: Doc): boolean => doc.path === personalPath(search.view, search.tool, names[0] ?? '');
  const counts = (doc: Doc): boolean => !isPersonal(doc) && (doc.opaque === true || !isBlank(doc.file));
  const atStart = remember(search.switches, read, () => firstAmong(search, names, stopsAtStart(search, read), counts));
  return atStart ?? firstAmong(search, names, [stop], counts) ?? undefined;
}

/** The file that hides `doc`, which is one of the `docs` that the read names at this stop. */
function shadowOf(search: Search, read: Read, stop: Stop, docs: readonly Doc[], doc: Doc): Doc | undefined {
  if (isRuleRead(read))
    return read.yieldsTo ? search.view.open(stop.folder, `${read.yieldsTo}/${nameOf(doc.path)}`) : undefined;
  const off = read.unless && switchedOffBy(search, read, stop, read.unless);
  if (off || !read.pick) return off;
  if (read.pick === 'first' || stop.places[0] === 'below') return doc === docs[0] ? undefined : docs[0];
  const winner =
    remember(search.winners, read, () => firstAmong(search, read.names, stopsAtStart(search, read))) ?? undefined;
  const hasItsName = (name: string): boolean =>
    doc.path === child(stop.folder, name) && winner?.path.endsWith(`/${name}`) === true;
  return doc.path === winner?.path || read.names.some(hasItsName) ? undefined : winner;
}

export function findAlong(view: View, tool: Tool, behaviour: Behaviour, route: readonly Stop[]): Found[] {
  const { reads, overlooks } = behaviour;
  const search: Search = { view, tool, behaviour, route, switches: new Map(), winners: new Map() };
  const byStop = innerMap(innerMap(presenceIn(view), tool), asJson(reads));
  const present = route.flatMap((stop) =>
    view.answers.ask(remember(byStop, stop, () => answerBy(() => presentAt(view, tool, reads, stop)))),
  );
  const found: Found[] = [];
  for (const { read, stop, docs: all, isUncertain } of present) {
    const docs = overlooks ? all.filter((doc) => !overlooks(doc.path)) : all;
    const better = present.find((other) => outranks(other.read, read) && !other.isUncertain)?.docs[0];
    for (const doc of docs) {
      const condition = isRuleRead(read) ? ruleCondition(doc.file, read.format) : undefined;
      const shadowedBy = better ?? shadowOf(search, read, stop, docs, doc);
      found.push({ doc, read, stop, condition, shadowedBy, isUncertain });
    }
  }
  return found;
}
