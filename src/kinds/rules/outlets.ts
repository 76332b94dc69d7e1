// Puts copies of one rule in the rule folders of the tools that lack it. A copy that any tool would load twice, or for
// other files, is not made.

import { groupBy, unique } from '../../basics/collections.ts';
import { digest } from '../../basics/digest.ts';
import { child, inside } from '../../basics/paths.ts';
import { type Condition, conditionOf, headerFor, honours, isUnconditional } from '../../formats/rules/header.ts';
import { mayCopy } from '../../scopes/audience.ts';
import type { Doc } from '../../snapshot/view.ts';
import type { Place, RuleRead } from '../../tools/schema.ts';
import { type Agent, isRuleRead } from '../../tools/tool.ts';
import { listed } from '../../wording/words.ts';
import type { Allowance } from '../allowance.ts';
import { type Refusal, tooLarge } from '../held-back.ts';
import { type Planning, place } from '../kind.ts';
import { copyOf } from '../render.ts';
import { treeIn } from './origins.ts';

interface Reader {
  agent: Agent;
  read: RuleRead;
}

/** A rule folder and every enabled tool that reads it. */
export type Outlet = [Reader, ...Reader[]];

export interface Delivery {
  doc: Doc;
  /** Where the rule folders are: at the root, or in a package. */
  folder: string;
  condition: Condition;
  reason: string;
  /** The tools that have the text. Those that get it are added. */
  served: Set<Agent>;
  /** Why each of the others does not, as far as is known. */
  refusals: Map<Agent, Refusal>;
  /** Left out for a source, which has no limit. */
  allowance?: Allowance;
}

const USE_COMMON_PATTERNS = 'Give the rule patterns that mean the same to each tool, such as `**/*.ts`.';
export const USE_AGENTS_MD = 'Put what every tool must know in an AGENTS.md, in the folder it applies to.';

export const NO_SCOPES: Refusal = {
  cause: 'it is meant for some files only, and the tool would load a copy for every file',
  remedy: USE_AGENTS_MD,
};

/** Those that most tools read come first. */
export function outletsAt(agents: readonly Agent[], places: readonly Place[]): Outlet[] {
  const readers = agents.flatMap((agent) =>
    agent.tool.reads
      .filter(isRuleRead)
      .filter(({ at }) => at.some((each) => places.includes(each)))
      .map((read) => ({ agent, read })),
  );
  const reach = (outlet: Outlet): number => new Set(outlet.map(({ agent }) => agent)).size;
  const outlets = [...groupBy(readers, ({ read }) => read.folder).values()];
  return outlets.filter((outlet) => !outlet.some(({ read }) => read.closed)).sort((a, b) => reach(b) - reach(a));
}

function copyNames(folder: string, { path }: Doc, { folder: rules, suffix }: RuleRead): string[] {
  const origin = inside(folder, path);
  const words = origin.replace(/(\.instructions)?\.\w+$/, '').replace(/\/(rules|instructions|steering)\//, '/');
  const slug = words
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '')
    .slice(-60);
  return [slug, `${slug}-${digest(origin).slice(0, 6)}`].map((name) =>
    child(folder, `${rules}/agentsync-${name}${suffix || '.md'}`),
  );
}

function namesOf(readers: readonly Reader[]): string {
  return listed(unique(readers.map(({ agent }) => agent.tool.name)));
}

/** The header that gives every reader the condition, or what stands in the way for each. */
function headerIn(planning: Planning, outlet: Outlet, condition: Condition): string | ((reader: Reader) => Refusal) {
  const tree = treeIn(planning.snapshot, planning.view);
  const misreading = (header: string): Reader[] =>
    outlet.filter(({ read }) => !honours(conditionOf(header, read.format, tree), condition, tree));
  const headers = new Map(outlet.map((reader) => [reader, headerFor(condition, reader.read.format, tree)]));
  const common = headers.values().find((header) => header !== undefined && misreading(header).length === 0);
  if (common !== undefined) return common;
  const nearest = headers.values().find((header) => header !== undefined);
  return (reader) => {
    const { folder, format } = reader.read;
    if (format.globs && headers.get(reader) === undefined) {
      const patterns = typeof condition === 'string' ? '' : ` (${listed(condition, 3)}, counted from the root)`;
      return { cause: `a copy could not be limited to the same files${patterns}`, remedy: USE_COMMON_PATTERNS };
    }
    const header = headers.get(reader) ?? nearest;
    if (header === undefined) return NO_SCOPES;
    const cause = `${namesOf(misreading(header))} would load a copy in ${folder} for the wrong files`;
    return { cause, remedy: USE_AGENTS_MD };
  };
}

function whyNotFree({ scope, view, withheld }: Planning, rules: string, paths: readonly string[]): string {
  const losses = paths.map((path) => withheld?.get(path)).find(Boolean);
  const where = scope.shown(view, rules);
  if (!losses) return `no copy can be hidden in ${where}, as when it is a link or a \`!\` in .gitignore names it`;
  const [loss] = losses;
  return loss
    ? `a copy in ${where} would take ${scope.shown(view, loss.name)} away from ${loss.tool.name}`
    : `a copy in ${where} would not be read`;
}

/** Places the copy, or says for each reader why not. */
function deliverTo(planning: Planning, outlet: Outlet, delivery: Delivery): ((reader: Reader) => Refusal) | undefined {
  const { snapshot, view, isFree } = planning;
  const { doc, folder, condition, reason, served, allowance } = delivery;
  const [{ agent, read }] = outlet;
  const header = headerIn(planning, outlet, condition);
  if (typeof header !== 'string') return header;
  const refuse =
    (cause: string, remedy = USE_AGENTS_MD): (() => Refusal) =>
    () => ({ cause, remedy });

  const haveIt = outlet.filter((reader) => served.has(reader.agent));
  if (haveIt.length > 0) return refuse(`a copy in ${read.folder} would reach ${namesOf(haveIt)} a second time`);
  const names = copyNames(folder, doc, read);
  const path = names.find(isFree);
  if (!path) return refuse(whyNotFree(planning, child(folder, read.folder), names));
  const entry = copyOf(snapshot, view, doc, path, { header });
  const harm = planning.harmOf({ path, entry, source: doc.path });
  if (harm) return refuse(harm.cause);

  const readers = unique(outlet.map((reader) => reader.agent));
  const bytes = entry.kind === 'file' && isUnconditional(condition) ? Buffer.byteLength(entry.text) : 0;
  if (allowance && !allowance.spend(readers, folder, bytes)) return () => tooLarge(bytes);
  place(planning, { path, entry, strategy: 'copy', tool: agent.tool.id, source: doc.path, folder, reason });
  for (const reader of readers) served.add(reader);
  return undefined;
}

export function deliver(planning: Planning, outlets: readonly Outlet[], delivery: Delivery): void {
  const { doc, served, refusals } = delivery;
  for (const outlet of outlets) {
    const lacking = outlet.filter(({ agent }) => !served.has(agent) && agent.pin !== 'native');
    if (lacking.length === 0) continue;
    const refusalFor = mayCopy(planning.snapshot, doc.real)
      ? deliverTo(planning, outlet, delivery)
      : (): Refusal => ({
          cause: 'it is private, and a copy could be packaged',
          remedy: 'Commit it to have it shared.',
        });
    for (const reader of lacking) {
      // A tool's last folder is the one that it shares with the fewest, but only size has a sure remedy.
      if (refusalFor && refusals.get(reader.agent)?.bytes === undefined) refusals.set(reader.agent, refusalFor(reader));
    }
  }
}
