// People write one rule a line, which Markdown reads as one paragraph. So two versions of a paragraph can be merged.

import { linesOf } from '../../formats/markdown/commonmark.ts';

function plain(text: string): string {
  return text.trim().replace(/\s+/g, ' ');
}

function isWithin(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const each of whole) if (each === part[found]) found++;
  return found === part.length;
}

/** Whether `longer` has every line, or every sentence, of `shorter`, in order. */
function covers(longer: string, shorter: string): boolean {
  const cuts = [(text: string) => linesOf(text).map(plain), (text: string) => plain(text).split(/(?<=[.!?]) /)];
  return cuts.some((cut) => isWithin(cut(shorter), cut(longer)));
}

/** Its lines, with those that only continue a sentence joined to the one before. */
function statementsOf(text: string): string[] {
  return text.split(/(?<=[.!?][ \t]*\n)(?!$)|(?<=\n)(?=[ \t]*[\p{Lu}@])/u);
}

/** One paragraph that says what both do; undefined when they are not two versions of one. */
export function mergedParagraph(ours: string, theirs: string): string | undefined {
  // Such a line heads those after it, which would mean something else in another place.
  const hasLabels = [ours, theirs].some((text) => /:[*_]*[ \t]*\n./.test(text));
  if (hasLabels) return [ours, theirs].find((text) => [ours, theirs].every((each) => text.startsWith(each)));
  if (covers(ours, theirs)) return ours;
  if (covers(theirs, ours)) return theirs;

  const [have, offered] = [statementsOf(ours), statementsOf(theirs)];
  const keys = have.map(plain);
  const places = offered.map((statement) => keys.indexOf(plain(statement)));
  const shared = places.filter((place) => place >= 0).length;
  if (shared * 2 < Math.min(have.length, offered.length) || new Set(offered.map(plain)).size < offered.length)
    return undefined;
  const added = Map.groupBy(
    offered.keys().filter((index) => places[index] === -1),
    (index) => places.slice(index).find((place) => place >= 0) ?? have.length,
  );
  return [...have, '']
    .flatMap((statement, place) => [...(added.get(place) ?? []).map((index) => offered[index]), statement])
    .join('');
}
