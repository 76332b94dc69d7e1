import { diff3Merge, diffIndices } from 'node-diff3';

/** Merging is quadratic in the lines that differ, so past this it is left to a person. */
const MAX_DIFFERING_LINES = 5000;

function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n/g) ?? [];
}

function sharedLength(
  versions: readonly string[][],
  lineAt: (lines: string[], index: number) => string | undefined,
): number {
  const [first = []] = versions;
  const shortest = Math.min(...versions.map((lines) => lines.length));
  let length = 0;
  while (length < shortest && versions.every((lines) => lineAt(lines, length) === lineAt(first, length))) length++;
  return length;
}

/** An editor that saves twice without reloading repeats its first insertion inside the second. */
function longerInsertion({ a, o, b }: { a: string[]; o: string[]; b: string[] }): string[] | undefined {
  const [shorter, longer] = a.length < b.length ? [a, b] : [b, a];
  return o.length === 0 && `\n${longer.join('')}`.includes(`\n${shorter.join('')}`) ? longer : undefined;
}

/**
 * Lines that recur, such as blank ones and fences, can line up in two ways, so that an insertion which both sides have
 * passes for two. Then no line of the base that is one of a kind stands between them.
 */
function doublesAnInsertion(base: string[], sides: string[][], merged: string[]): boolean {
  const isOnceIn = (lines: string[], line: string): boolean => lines.filter((each) => each === line).length === 1;
  const run = new Set<string>();
  for (const line of merged.filter((each) => /^(?!\s*(```|~~~)).*\p{L}/u.test(each))) {
    if (base.includes(line) && isOnceIn(merged, line)) run.clear();
    else if (run.has(line) && sides.every((side) => isOnceIn(side, line))) return true;
    else run.add(line);
  }
  return false;
}

/** Three-way merge of tidy texts; undefined when both sides changed the same lines. */
export function merge(base: string, ours: string, theirs: string): string | undefined {
  if (ours === base || ours === theirs) return theirs;
  if (theirs === base) return ours;

  const all = [ours, base, theirs].map(linesOf);
  const head = sharedLength(all, (lines, index) => lines[index]);
  const rests = all.map((lines) => lines.slice(head));
  const tail = sharedLength(rests, (lines, index) => lines.at(-1 - index));
  const [left = [], middle = [], right = []] = rests.map((lines) => lines.slice(0, lines.length - tail));
  if (Math.max(left.length, middle.length, right.length) > MAX_DIFFERING_LINES) return undefined;

  const regions = diff3Merge(left, middle, right, { excludeFalseConflicts: true });
  const settled = regions.map((region) => (region.conflict ? longerInsertion(region.conflict) : region.ok));
  if (settled.includes(undefined)) return undefined;
  const ourLines = linesOf(ours);
  const merged = settled.flatMap((lines) => lines ?? []);
  if (doublesAnInsertion(middle, [left, right], merged)) return undefined;
  return [...ourLines.slice(0, head), ...merged, ...ourLines.slice(ourLines.length - tail)].join('');
}

/** A text as it was, and as it is now. */
export interface Versions {
  base: string;
  edited: string;
}

/** Takes the lines `passage` of the base out of both versions; undefined unless it stands once, and no edit crosses its ends. */
export function cutOut({ base, edited }: Versions, passage: string): { cut: string; rest: Versions } | undefined {
  const at = `\n${base}`.indexOf(`\n${passage}`);
  const [was, now] = [linesOf(base), linesOf(edited)];
  if (at < 0 || base.includes(passage, at + 1) || Math.max(was.length, now.length) > MAX_DIFFERING_LINES)
    return undefined;
  const start = linesOf(base.slice(0, at)).length;
  const end = start + linesOf(passage).length;
  let [from, to] = [start, end];
  for (const {
    buffer1: [first, removed],
    buffer2: [, added],
  } of diffIndices(was, now)) {
    const last = first + removed;
    if ([start, end].some((edge) => first < edge && edge < last)) return undefined;
    if (last <= start) from += added - removed;
    if (first < end) to += added - removed;
  }
  // Of two blank lines that were made one, the one that is left still sets apart what follows.
  if (was[end] === '\n' && now[to] !== '\n' && now[to - 1] === '\n') to--;
  const rest = { base: was.toSpliced(start, end - start).join(''), edited: now.toSpliced(from, to - from).join('') };
  return { cut: now.slice(from, to).join(''), rest };
}
