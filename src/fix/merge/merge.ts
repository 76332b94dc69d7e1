// Merges two Markdown texts by blocks. A block of theirs is left out only where ours has it in the same place: under
// the same headings, in the same list item, after the same introduction.

import { memoised } from '../../basics/collections.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import type { Subject } from '../titles.ts';
import { isList, markerOf, outlineOf, type Part, partOf, printed, setLevel, setMarker } from './outline.ts';
import { mergedParagraph } from './paragraphs.ts';

export interface Merging {
  /** Whether the texts are two versions of one document, and not two documents. */
  areVersions: boolean;
  subjectOf: Subject;
}

/** For each part of theirs, its counterpart among ours. */
type Pairs = Map<Part, Part>;

/** Looking for similar parts is quadratic, so past this only equal ones are paired. */
const MAX_COMPARISONS = 100_000;
/** A block of this many characters is not said twice just because the words that introduce it differ. */
const LONG = 200;

const wholeOf: (part: Part) => string = memoised((part) => `${ownOf(part)}\0(${part.children.map(wholeOf).join()})`);

function ownOf({ type, words }: Part): string {
  return `${type} ${words}`;
}

/** The paragraph that each other block comes after. */
function leadsIn(parts: readonly Part[]): Map<Part, Part | undefined> {
  let lead: Part | undefined;
  return new Map(
    parts.map((part) => {
      if (part.type === 'paragraph') lead = part;
      return [part, part.type === 'paragraph' || part.type === 'heading' ? undefined : lead];
    }),
  );
}

function introduces(lead: Part | undefined): boolean {
  return lead !== undefined && /:\**$|^\*\*[^*]+\*\*$/.test(lead.words);
}

/** Steps have an order, so two lists of them are one only if most steps are common, and in the same order. */
function areOneProcedure(ours: Part, theirs: Part): boolean {
  const steps = ours.children.map(ownOf);
  const places = theirs.children.map((step) => steps.indexOf(ownOf(step))).filter((place) => place >= 0);
  return (
    places.length * 2 >= Math.max(steps.length, theirs.children.length) &&
    places.every((place, index) => place > (places[index - 1] ?? -1))
  );
}

function pairUp(ours: readonly Part[], theirs: readonly Part[]): Pairs {
  const pairs: Pairs = new Map();
  const free = new Set(ours);
  const leads = new Map([...leadsIn(ours), ...leadsIn(theirs)]);
  const followers = new Map([ours, theirs].flatMap((parts) => parts.map((part, index) => [part, parts[index + 1]])));
  const pair = (keyOf: (part: Part) => string, fits: (our: Part, their: Part) => boolean, isSearch = false): void => {
    if (isSearch && free.size * (theirs.length - pairs.size) > MAX_COMPARISONS) return;
    const byKey = Map.groupBy(free, keyOf);
    for (const their of theirs.filter((part) => !pairs.has(part))) {
      const candidates = byKey.get(keyOf(their)) ?? [];
      const index = candidates.findIndex((our) => fits(our, their));
      if (index < 0) continue;
      const [our] = candidates.splice(index, 1) as [Part];
      pairs.set(their, our);
      free.delete(our);
    }
  };
  const isProse = ({ type }: Part): boolean => type === 'paragraph';
  const withFollower = (part: Part): string => wholeOf(part) + wholeOf(followers.get(part) ?? part);
  pair(withFollower, isProse);
  pair(wholeOf, isProse);
  pair(
    ({ type }) => type,
    (our, their) => isProse(our) && mergedParagraph(our.text, their.text) !== undefined,
    true,
  );

  const haveOneLead = (our: Part, their: Part): boolean => {
    const [ourLead, theirLead] = [leads.get(our), leads.get(their)];
    return ourLead?.words === theirLead?.words || (ourLead !== undefined && pairs.get(theirLead as Part) === ourLead);
  };
  const mayShare = (our: Part, their: Part): boolean =>
    !pairs.has(leads.get(their) as Part) &&
    leads.get(our) === ours[ours.indexOf(our) - 1] &&
    (printed(our).length > LONG || !(introduces(leads.get(our)) || introduces(leads.get(their))));
  pair(wholeOf, haveOneLead);
  pair(ownOf, (our, their) => haveOneLead(our, their) && (our.type !== 'steps' || areOneProcedure(our, their)), true);
  pair(wholeOf, (our, their) => mayShare(our, their) && leads.get(their) === theirs[theirs.indexOf(their) - 1], true);
  return pairs;
}

/** Ours in their order, with each unpaired part of theirs beside the parts that it stood beside. */
function interleaved(ours: readonly Part[], theirs: readonly Part[], pairs: Pairs): Part[] {
  const places = new Map(ours.map((part, index) => [part, index]));
  const placeOf = (part: Part | undefined): number | undefined => places.get(pairs.get(part as Part) as Part);
  /** The first place from `start` on where no block is parted from the paragraph that it comes after. */
  const freePlace = (start: number): number => {
    let place = start;
    while (ours[place] && ours[place]?.type !== 'paragraph') place++;
    return place;
  };
  const added = new Map<number, Part[]>();
  let [waiting, previous]: [Part[], Part | undefined] = [[], undefined];
  for (const their of [...theirs, undefined]) {
    if (their && !pairs.has(their)) {
      waiting.push(their);
      continue;
    }
    const [after, before] = [(placeOf(previous) ?? -1) + 1, placeOf(their) ?? ours.length];
    const leads = leadsIn(waiting);
    for (const part of waiting) {
      const isIntroduced = part.type === 'paragraph' || leads.get(part) !== undefined;
      const earlier = before >= after ? Math.min(before, freePlace(after)) : freePlace(after);
      added.getOrInsert(isIntroduced ? before : earlier, []).push(part);
    }
    [waiting, previous] = [[], their];
  }
  return [...ours.flatMap((our, place) => [...(added.get(place) ?? []), our]), ...(added.get(ours.length) ?? [])];
}

function fitItems(ours: Part, theirs: Part, pairs: Pairs): void {
  const like = markerOf(ours.children[0] as Part);
  const takesTheirNumbers = pairs.size === ours.children.length && theirs.children.length > pairs.size;
  for (const item of theirs.children) {
    const number = /\d+/.exec(markerOf(item))?.[0] ?? '';
    const our = pairs.get(item);
    if (our && ours.type === 'steps' && takesTheirNumbers) setMarker(our, like.replace(/\d+/, number));
    setMarker(item, our ? markerOf(our) : like.replace(/\d+/, number));
  }
}

function mergeParts(ours: Part, theirs: Part): void {
  if (ours.type === 'paragraph' && ours.words !== theirs.words)
    ours.text = mergedParagraph(ours.text, theirs.text) ?? ours.text;
  const isSection = ({ type }: Part): boolean => type === 'heading' && ours.type === 'heading';
  // A section's own blocks come before its subsections.
  ours.children = [(part: Part) => !isSection(part), isSection].flatMap((isOfKind) => {
    const [have, offered] = [ours.children.filter(isOfKind), theirs.children.filter(isOfKind)];
    const pairs = pairUp(have, offered);
    if (isList(ours) && offered.length > 0) fitItems(ours, theirs, pairs);
    for (const [their, our] of pairs) mergeParts(our, their);
    const parts = interleaved(have, offered, pairs);
    const isOurs = new Set(have);
    for (const [index, part] of parts.entries())
      if (isSection(part) && !isOurs.has(part))
        setLevel(part, (parts[index - 1] ?? have[0])?.level ?? (ours.level > 0 ? ours.level + 1 : part.level));
    return parts;
  });
}

/** The heading that all the rest is about. One that names a section of the other text is no title. */
function titleOf(root: Part, other: Part, { areVersions }: Merging): Part | undefined {
  const [first, second] = root.children.filter(({ type }) => type === 'heading');
  const [otherFirst] = other.children.filter(({ type }) => type === 'heading');
  const sections = [
    ...other.children.filter((part) => part !== otherFirst || part.level > 1),
    ...(otherFirst?.children ?? []),
  ];
  const isSection = sections.some(({ type, words }) => type === 'heading' && words === first?.words);
  const isAboveAll = !second && root.children.every((part) => part === first || part.type === 'html');
  return first?.level === 1 && (areVersions || isAboveAll) && !isSection ? first : undefined;
}

/** Takes all that follows `title` out of `root`, and puts it under the title. */
function gather(root: Part, title: Part): void {
  const rest = root.children.splice(root.children.indexOf(title)).slice(1);
  if (rest[0]) rest[0].follows = title.children.at(-1) ?? title;
  title.children.push(...rest);
}

function mergeDocuments(ours: Part, theirs: Part, merging: Merging): void {
  const { areVersions, subjectOf } = merging;
  const [ourTitle, theirTitle] = [titleOf(ours, theirs, merging), titleOf(theirs, ours, merging)];
  const subject = theirTitle ? subjectOf(theirTitle.words) : '';
  const ourSubject = ourTitle ? subjectOf(ourTitle.words) : '';
  const isNews = subject !== '' && subject !== ourSubject;
  if (ourTitle) gather(ours, ourTitle);
  let body = ourTitle ?? ours;
  if (!theirTitle || (isNews && !areVersions)) mergeParts(body, theirs);
  else {
    gather(theirs, theirTitle);
    const { text, words } = theirTitle;
    if (isNews && !ourTitle) body = { ...partOf('heading', text, words, 1), children: ours.children.splice(0) };
    else if (isNews && ourSubject === '') body.text = text;
    mergeParts(ours, theirs);
    mergeParts(body, theirTitle);
    // A document has one title, so a second that says more becomes its first line.
    if (isNews && ourSubject !== '' && !body.children.some((part) => part.words === words))
      body.children.unshift(partOf('paragraph', text.replace(/^ *#+[ \t]+|[ \t]+#+$|^ *=+[ \t]*\n/gm, ''), words));
  }
  if (body !== ours) ours.children.push(body);
}

/** Front matter that has no place as such is kept as a comment. */
function asComment(header: string): string {
  const lines = header.split('\n').slice(1, -2).join('\n').trim();
  return lines === '' ? '' : `<!-- ${lines} -->\n`;
}

/** Tidy `ours`, with what only `theirs` says put where `theirs` has it. */
export function merged(ours: string, theirs: string, merging: Merging): string {
  if (ours.trim() === '') return theirs.trim() === '' ? ours : theirs;
  const [our, their] = [splitFrontMatter(ours), splitFrontMatter(theirs)];
  const [document, remark] = [outlineOf(our.body), their.header === our.header ? '' : asComment(their.header)];
  const trailing = our.body.slice(printed(document).length);
  mergeDocuments(document, outlineOf(their.body), merging);
  return our.header + printed(document) + trailing + (ours.includes(remark) ? '' : `\n${remark}`);
}
