// The load model: what one tool sends to its model on one visit, file by file.

import { memoised } from '../basics/collections.ts';
import { isWithin } from '../basics/paths.ts';
import { openingTakenForHeader } from '../formats/markdown/loose-header.ts';
import { visibleText } from '../formats/markdown/markdown.ts';
import type { Condition } from '../formats/rules/header.ts';
import { tidy } from '../formats/text.ts';
import { isOurs } from '../snapshot/marks.ts';
import type { Doc, View } from '../snapshot/view.ts';
import type { FileEntry } from '../snapshot/world.ts';
import type { ImportRules, Read } from '../tools/schema.ts';
import { type Behaviour, isRuleRead, type Tool } from '../tools/tool.ts';
import { adjustedFor, type BrokenSettings } from './behaviour.ts';
import { type Found, findAlong, ruleCondition } from './find.ts';
import { runsHook } from './hook-state.ts';
import { addHooked } from './hooked.ts';
import { importsOf } from './import-patterns.ts';
import { follow, MAX_IMPORTS, mentionsIn } from './imports.ts';
import { readsAt, routeOf, type Stop, type Visit } from './route.ts';

export interface Loaded {
  doc: Doc;
  /** What found it, or the file that imports it. */
  read: Read;
  stop: Stop;
  importedBy?: Doc;
  /** Anything but `always` waits for a matching file or a request. */
  condition: Condition;
  /** How much of the file fits under the tool's cap, when not all of it does. */
  cutAt?: number;
  /** The start of its tidy text, when the tool mistakes that for front matter. */
  lostOpening?: string;
  /** Our hook sends it. */
  isHooked?: boolean;
}

export interface Skipped {
  doc: Doc;
  stop: Stop;
  why: 'shadowed' | 'duplicate' | 'link' | 'uncertain' | 'outside-start' | 'too-long';
  by?: Doc;
}

export interface Load {
  behaviour: Behaviour;
  route: readonly Stop[];
  files: Loaded[];
  skipped: Skipped[];
  /** `@word`s that the tool replaces with an error. */
  mangled: { doc: Doc; token: string }[];
  broken: readonly BrokenSettings[];
}

interface Seen {
  doc: Doc;
  expanded: boolean;
  read: Read;
  stop: Stop;
}

interface Loading extends Load {
  view: View;
  start: string;
  /** The files that count when the tool looks for duplicates. */
  seen: Seen[];
  importsLeft: number;
}

const tidyWords: (file: FileEntry) => string = memoised((file) => tidy(file.text).trim());
const visibleWords: (file: FileEntry) => string = memoised((file) => visibleText(file.text).trim());
const lostOpeningOf: (file: FileEntry) => string = memoised((file) => openingTakenForHeader(tidy(file.text)));
const byteLength: (file: FileEntry) => number = memoised((file) => Buffer.byteLength(file.text));

/** Below the start folder, some tools overlook part of what they have loaded. */
function isOverlooked({ resends }: Behaviour, earlier: Seen, { doc, read, stop }: Seen): boolean {
  if (stop.places[0] !== 'below') return false;
  if (!isRuleRead(read) && read.laxBelow)
    return earlier.stop === stop && (earlier.read === read || isRuleRead(earlier.read));
  if (!resends || earlier.stop.places[0] === 'below') return false;
  return resends === 'always' || earlier.doc.path !== (isRuleRead(read) ? doc.real : doc.path);
}

function earlierCopy({ seen, behaviour }: Loading, next: Seen, dedupe: Read['dedupe']): Doc | undefined {
  if (!dedupe) return undefined;
  const { doc, expanded } = next;
  const words = behaviour.strips ? visibleWords : tidyWords;
  return seen.find((earlier) => {
    if (isOverlooked(behaviour, earlier, next)) return false;
    if (earlier.doc.real === doc.real) return true;
    if (dedupe === 'file' || doc.opaque) return false;
    if (dedupe === 'words') return words(earlier.doc.file) === words(doc.file);
    return earlier.expanded === expanded && earlier.doc.file.text === doc.file.text;
  })?.doc;
}

function refusesLink({ start }: Loading, { links }: Read, doc: Doc): boolean {
  if (!doc.link || !links) return false;
  if (links === 'within-start') return !isWithin(start, doc.real);
  return links === 'refused' || doc.link === 'ours';
}

/** The imports of one file that the tool found itself. */
interface Expansion {
  read: Read;
  rules: ImportRules;
  done: Set<string>;
}

function conditionOfImport({ file }: Doc, { read, condition }: Loaded, rules: ImportRules): Condition {
  if (rules.ownScope && isRuleRead(read)) return ruleCondition(file, read.format);
  return rules.format && condition === 'always' ? ruleCondition(file, rules.format) : condition;
}

function expand(loading: Loading, from: Loaded, expansion: Expansion, trail: readonly string[]): void {
  const { view, start, behaviour } = loading;
  const { read, rules, done } = expansion;
  const { stop } = from;
  if (trail.length > rules.depth || loading.importsLeft <= 0) return;
  for (const { token, doc } of importsOf(view, from.doc, rules, stop.fence)) {
    if (--loading.importsLeft < 0) return;
    if (!doc && rules.mangles) loading.mangled.push({ doc: from.doc, token });
    if (!doc || trail.includes(doc.real) || rules.refusedSuffixes?.some((suffix) => doc.real.endsWith(suffix)))
      continue;
    const sighting = { doc, expanded: false, read, stop };
    if (!rules.repeats && earlierCopy(loading, sighting, 'file')) continue;
    if (rules.repeats === 'per-file' && done.has(doc.real)) continue;
    const external = rules.within === 'start' && stop.places[0] !== 'user' && !isWithin(start, doc.real);
    if (external && !behaviour.approvesImports?.()) {
      loading.skipped.push({ doc, stop, why: 'outside-start', by: from.doc });
      continue;
    }
    done.add(doc.real);
    const loaded = { doc, read, stop, condition: conditionOfImport(doc, from, rules), importedBy: from.doc };
    loading.files.push(loaded);
    if (!rules.repeats) loading.seen.push(sighting);
    expand(loading, loaded, expansion, [...trail, doc.real]);
  }
}

function take(loading: Loading, { doc, read, stop, condition = 'always', shadowedBy, isUncertain }: Found): void {
  const rules = read.literal ? undefined : loading.behaviour.imports;
  const expanded =
    rules !== undefined &&
    read.dedupe === 'bytes' &&
    mentionsIn(doc.file, rules).some((mention) => follow(loading.view, doc, mention, rules));
  const sighting = { doc, expanded, read, stop };
  const twin = earlierCopy(loading, sighting, read.dedupe);
  if (shadowedBy) loading.skipped.push({ doc, stop, why: 'shadowed', by: shadowedBy });
  else if (refusesLink(loading, read, doc)) loading.skipped.push({ doc, stop, why: 'link' });
  else if (isUncertain && (doc.link === 'ours' || isOurs(doc.file)))
    loading.skipped.push({ doc, stop, why: 'uncertain' });
  else if (twin) loading.skipped.push({ doc, stop, why: 'duplicate', by: twin });
  else {
    const loaded = {
      doc,
      read,
      stop,
      condition,
      lostOpening: (read.looseHeader && lostOpeningOf(doc.file)) || undefined,
    };
    loading.files.push(loaded);
    loading.seen.push(sighting);
    if (rules && doc.file.text.includes('@')) expand(loading, loaded, { read, rules, done: new Set() }, [doc.real]);
  }
}

function applyCap(files: readonly Loaded[], { size, unit, per }: NonNullable<Behaviour['cap']>): void {
  let room = size;
  for (const loaded of files) {
    if (per === 'total' && (loaded.stop.places[0] === 'user' || loaded.condition !== 'always')) continue;
    const length = unit === 'bytes' ? byteLength(loaded.doc.file) : loaded.doc.file.text.length;
    const allowed = loaded.read.capSize ?? room;
    if (length > allowed) loaded.cutAt = allowed;
    if (per === 'total') room = Math.max(0, room - length);
  }
}

/** What the tool loads with no help from our hook. */
export function loadAlone(view: View, tool: Tool, version: string | undefined, visit: Visit): Load {
  const start = visit.start ?? view.world.root;
  const { behaviour, broken } = adjustedFor(view, tool, version, start);
  const route = routeOf(view, behaviour.reads, visit);
  const loading: Loading = {
    view,
    start,
    behaviour,
    route,
    files: [],
    skipped: [],
    mangled: [],
    broken,
    seen: [],
    importsLeft: MAX_IMPORTS,
  };
  for (const found of findAlong(view, tool, behaviour, route)) take(loading, found);
  if (behaviour.cap) applyCap(loading.files, behaviour.cap);
  return loading;
}

export function load(view: View, tool: Tool, version: string | undefined, visit: Visit): Load {
  const result = loadAlone(view, tool, version, visit);
  if (visit.start !== undefined && runsHook(view, tool, version, visit.start)) addHooked(view, tool.hook, result);
  return result;
}

/** Whether the tool looked in `folder` at all. */
export function reaches({ route, behaviour }: Load, folder: string): boolean {
  const stop = route.findLast((each) => each.folder === folder);
  return stop !== undefined && behaviour.reads.some((read) => readsAt(read, stop));
}

/** The text of a loaded file as the model receives it. */
export function receivedText({ behaviour }: Load, { doc, cutAt, lostOpening }: Loaded): string {
  const kept = lostOpening ? tidy(doc.file.text).slice(lostOpening.length) : doc.file.text;
  const text = behaviour.strips ? visibleText(kept) : kept;
  if (cutAt === undefined) return text;
  return behaviour.cap?.unit === 'bytes' ? Buffer.from(text).toString('utf8', 0, cutAt) : text.slice(0, cutAt);
}
