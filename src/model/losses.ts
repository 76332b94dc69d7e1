// What a tool received in one load and does not in another.

import { visibleText } from '../formats/markdown/markdown.ts';
import { sameCondition } from '../formats/rules/header.ts';
import { isOurs } from '../snapshot/marks.ts';
import type { Doc, View } from '../snapshot/view.ts';
import { fileOf } from '../snapshot/world.ts';
import { isRuleRead, type Tool } from '../tools/tool.ts';
import { outranks } from './find.ts';
import { follow, INTENDED, mentionsIn } from './imports.ts';
import { linesOf, originOf, shareIn } from './likeness.ts';
import { type Load, type Loaded, receivedText } from './load.ts';

export interface Loss {
  tool: Tool;
  /** A path; with no `doc`, the name that a user-level file turns off in every project. */
  name: string;
  doc?: Doc;
  /** It still loads, but less of it fits under the tool's cap. */
  isCut?: boolean;
}

/** Two loads of one tool on one visit. */
export interface Comparison {
  view: View;
  tool: Tool;
  before: Load;
  after: Load;
  /** The paths of the files that a planned copy holds besides its origin. */
  keptIn(copy: Doc): readonly string[];
}

export function isBridge({ file, link }: Doc): boolean {
  return link === 'ours' || isOurs(file);
}

function holds({ keptIn }: Comparison, holder: Doc, doc: Doc): boolean {
  if (holder.real === doc.real || originOf(holder) === doc.path || keptIn(holder).includes(doc.path)) return true;
  return shareIn(holder.file, doc.file) === 1;
}

/** A file with nothing in it but imports says no more than they do. */
function saysNothingNew(it: Comparison, doc: Doc): boolean {
  const arrives = (target: Doc | undefined): boolean =>
    target !== undefined && it.after.files.some((loaded) => holds(it, loaded.doc, target));
  const rest = mentionsIn(doc.file, INTENDED)
    .filter((mention) => arrives(follow(it.view, doc, mention, INTENDED)))
    .reduce((text, { token }) => text.replace(token, ''), visibleText(doc.file.text));
  return !doc.opaque && rest.trim() === '';
}

/** Whether all that fitted under the cap still does. */
function fitsAsMuch({ before, after }: Comparison, was: Loaded, now: Loaded): boolean {
  if (now.cutAt === undefined) return true;
  if (now.doc.real === was.doc.real) return now.cutAt >= (was.cutAt ?? Number.POSITIVE_INFINITY);
  const [had, has] = [fileOf(receivedText(before, was)), fileOf(receivedText(after, now))];
  return linesOf(had).isSubsetOf(linesOf(has));
}

function lossOf(it: Comparison, was: Loaded): Loss[] {
  const { doc, condition } = was;
  const holders = it.after.files.filter(
    (now) => (now.condition === 'always' || sameCondition(now.condition, condition)) && holds(it, now.doc, doc),
  );
  if (was.cutAt === 0 || holders.some((now) => fitsAsMuch(it, was, now)) || saysNothingNew(it, doc)) return [];
  return [{ tool: it.tool, name: doc.path, doc, isCut: holders.length > 0 }];
}

/** In a load of the user-level files alone, the names that they turn off in whatever project the tool is started. */
export function silencedIn({ files, route, behaviour }: Load): string[] {
  if (route.some(({ places }) => places[0] !== 'user')) return [];
  return behaviour.reads
    .filter((read) => !read.at.includes('user') && files.some((loaded) => outranks(loaded.read, read)))
    .flatMap((read) => (isRuleRead(read) ? read.folder : read.names));
}

export function lossesBetween(it: Comparison): Loss[] {
  const { tool, before, after } = it;
  const silenced = new Set(silencedIn(after)).difference(new Set(silencedIn(before)));
  return [...before.files.flatMap((was) => lossOf(it, was)), ...[...silenced].map((name) => ({ tool, name }))];
}
