// The rules that people wrote, in any tool's folder, each with the condition that its author meant.

import { groupBy, memoised, unique } from '../../basics/collections.ts';
import { child, inside } from '../../basics/paths.ts';
import type { RuleFormat } from '../../formats/rules/format.ts';
import { EVERY_FILE, patternFor, type Tree, treeOf } from '../../formats/rules/globs.ts';
import { type Condition, honours, type Meaning, meaningOf } from '../../formats/rules/header.ts';
import { rulesIn } from '../../model/find.ts';
import { linesOf } from '../../model/likeness.ts';
import { mayCopy } from '../../scopes/audience.ts';
import { markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import type { RuleRead } from '../../tools/schema.ts';
import { isRuleRead, type Tool } from '../../tools/tool.ts';
import { isPlaceholder, type Source } from '../instructions/sources.ts';
import { type Portable, portable } from './references.ts';

/** Its patterns start at the root, even when it lies in a package. */
export interface Rule extends Meaning, Portable {
  doc: Doc;
  /** The root, or the package whose rule folder holds it. */
  folder: string;
  /** Whether it is for all work in that folder. */
  isAlwaysOn: boolean;
  /** Of the rule folder that holds it. */
  format: RuleFormat;
}

interface Place {
  doc: Doc;
  folder: string;
  format: RuleFormat;
}

const NOT_TEXT: Meaning = { condition: 'manual', obstacle: 'it is not saved as UTF-8' };

export function ruleFoldersOf({ reads }: Tool): RuleRead[] {
  return reads.filter(isRuleRead).filter(({ at }) => at.some((each) => each !== 'user'));
}

const treesOf: (snapshot: Snapshot) => Record<'here' | 'anywhere', Tree> = memoised(({ everyFolder, world }) => {
  const folders = everyFolder();
  return { here: treeOf(folders, world.root), anywhere: treeOf(folders) };
});

/** What a team commits must not depend on where this checkout lies. */
export function treeIn(snapshot: Snapshot, view: View): Tree {
  return treesOf(snapshot)[view.world.user ? 'here' : 'anywhere'];
}

export function allOf(root: string, folder: string): Condition {
  return folder === root ? 'always' : [`${patternFor(inside(root, folder))}/${EVERY_FILE}`];
}

function placesIn(snapshot: Snapshot, view: View): Place[] {
  // A folder's format is that of the first tool to read it, which is its maker's.
  const reads = [...groupBy(snapshot.catalogue.flatMap(ruleFoldersOf), ({ folder }) => folder).values()];
  return snapshot.folders.flatMap((folder) => {
    const present = view.list(folder);
    return reads
      .filter(([read]) => present.some((name) => `${read.folder}/`.startsWith(`${name}/`)))
      .flatMap(([read]) =>
        rulesIn(view, child(folder, read.folder), read).map((doc) => ({ doc, folder, format: read.format })),
      );
  });
}

function fromRoot(root: string, { folder, format }: Place, { condition, obstacle }: Meaning): Condition {
  if (folder === root || obstacle || condition === 'manual') return condition;
  if (condition === 'always') return allOf(root, folder);
  const prefix = `${patternFor(inside(root, folder))}/`;
  return condition.map((each) => {
    const [sign, pattern] = each.startsWith('!') ? ['!', each.slice(1)] : ['', each];
    return format.ignoresPackage && pattern.startsWith(prefix) ? each : sign + prefix + pattern;
  });
}

export function findRules(snapshot: Snapshot, view: View, sources: readonly Source[]): Rule[] {
  const { root } = view.world;
  const spokenFor = new Set(sources.flatMap(({ doc, imports }) => [doc, ...imports]).map(({ real }) => real));
  const places = placesIn(snapshot, view)
    .filter(({ doc }) => !doc.opaque && !markOf(doc.file) && !spokenFor.has(doc.real))
    .filter(({ doc }) => !doc.file.bytes || /\.mdc?$/.test(doc.path))
    .filter(({ doc }) => linesOf(doc.file).size > 0 && !isPlaceholder(snapshot, doc));
  if (places.length === 0) return [];
  const tree = treeIn(snapshot, view);
  const written = [...groupBy(places, ({ doc, folder }) => `${folder}\0${doc.real}`).values()].map((same) => {
    const place = same.find(({ doc }) => !doc.link) ?? same[0];
    const formats = unique([place, ...same].map(({ format }) => format));
    const meaning = place.doc.file.bytes ? NOT_TEXT : meaningOf(place.doc.file.text, formats, tree);
    const isAlwaysOn = meaning.condition === 'always';
    return { ...place, ...meaning, formats, isAlwaysOn, condition: fromRoot(root, place, meaning) };
  });

  // What arrives by itself, or with an earlier rule, is not put in a second time by a rule that imports it.
  const arrivals = new Map<string, Condition[]>();
  const arrives = (real: string, wanted: Condition): boolean =>
    spokenFor.has(real) ||
    (arrivals.get(real) ?? []).some((given) => given === 'always' || honours(given, wanted, tree));
  const announce = ({ doc, condition, obstacle }: (typeof written)[number], brought: readonly Doc[]): void => {
    if (!obstacle && mayCopy(snapshot, doc.real))
      for (const { real } of brought) arrivals.getOrInsert(real, []).push(condition);
  };
  for (const rule of written) announce(rule, [rule.doc]);
  return written.flatMap((rule) => {
    const { formats, ...kept } = rule;
    const text = portable(view, rule, formats, ({ real }) => arrives(real, rule.condition));
    announce(rule, text.imports);
    return text.isThin && text.imports.length === 0 ? [] : [{ ...kept, ...text }];
  });
}
