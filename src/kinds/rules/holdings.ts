// Whether a tool has a rule's text already.

import { remember } from '../../basics/collections.ts';
import { inside, isWithin, nameOf } from '../../basics/paths.ts';
import { type Condition, honours, isUnconditional } from '../../formats/rules/header.ts';
import { linesOf, originOf, resembles, shareIn } from '../../model/likeness.ts';
import type { Doc } from '../../snapshot/view.ts';
import { type Agent, isRuleRead } from '../../tools/tool.ts';
import type { Refusal } from '../held-back.ts';
import type { Planning } from '../kind.ts';
import { type Rule, treeIn } from './origins.ts';

/** A text that a tool gets. `always` is for all work in `folder`. */
interface Holding {
  doc: Doc;
  folder: string;
  condition: Condition;
  rule?: Rule;
}

/** A source and a rule may well have this many characters in common by chance. */
const TOLERATED_REPEAT = 500;

function stemOf({ path }: Doc): string | undefined {
  return nameOf(path).split('.', 1)[0];
}

function contains(whole: Doc, part: Doc): boolean {
  return whole.real === part.real || linesOf(part.file).isSubsetOf(linesOf(whole.file));
}

export class Holdings {
  private readonly planning: Planning;
  private readonly byAgent = new Map<Agent, Holding[]>();

  /** Asks the model now, before any copy is placed. */
  constructor(planning: Planning, rules: readonly Rule[]) {
    this.planning = planning;
    const { checker, view } = planning;
    const { root } = view.world;
    const ruleAt = new Map(
      rules.flatMap((rule) => [rule.doc.real, rule.doc.path].map((path) => [path, rule] as const)),
    );
    const visits = [...new Set(rules.map(({ folder }) => folder))].flatMap((folder) =>
      folder === root ? [{ start: root }] : [{ start: folder }, { start: root, touched: folder }],
    );
    for (const agent of checker.agents) {
      const loaded = visits.flatMap((visit) => checker.loadsOn(agent, visit)).flatMap(({ files }) => files);
      const once = new Map(loaded.map((each) => [each.doc.path, each]));
      for (const { doc, stop, condition } of once.values()) {
        const origin = originOf(doc);
        const rule = ruleAt.get(origin ?? doc.real);
        const folder = isWithin(root, stop.folder) ? stop.folder : root;
        if (rule && origin) this.add(agent, rule);
        // A rule that is only an import is no use to a tool that leaves it as text.
        else if (!rule?.isThin || !this.leavesImportsIn(agent, doc))
          this.of(agent).push({ doc: rule?.toCopy ?? doc, folder, condition, rule });
      }
    }
  }

  /** Notes that a copy of the rule reaches the tool. */
  add(agent: Agent, rule: Rule): void {
    const { toCopy, imports, folder, isAlwaysOn } = rule;
    const condition = isAlwaysOn ? 'always' : rule.condition;
    this.of(agent).push(
      { doc: toCopy, folder, condition, rule },
      ...imports.map((doc) => ({ doc, folder, condition })),
    );
  }

  has(agent: Agent, rule: Rule): boolean {
    const holdings = this.of(agent);
    const parts = rule.isThin ? rule.imports : [rule.toCopy];
    return (
      holdings.some((holding) => holding.rule === rule) ||
      parts.every((part) => holdings.some((holding) => contains(holding.doc, part) && this.covers(holding, rule)))
    );
  }

  /** For a tool without the rule: what it has that a copy would mostly repeat. */
  rivalOf(agent: Agent, rule: Rule): Refusal | undefined {
    const { view, sources } = this.planning;
    const { toCopy } = rule;
    for (const holding of this.of(agent)) {
      const { doc, rule: other } = holding;
      const name = inside(view.world.root, doc.path);
      if (other && other.format !== rule.format && contains(doc, toCopy) && contains(toCopy, doc))
        return {
          cause: `${name} has the same text, for other files`,
          remedy: 'Keep one of the two; it is then shared.',
        };
      const isSource = sources.some((source) => source.doc.real === doc.real || source.doc.path === originOf(doc));
      const isRival = other
        ? other.format !== rule.format && stemOf(doc) === stemOf(toCopy)
        : isSource && shareIn(doc.file, toCopy.file) * toCopy.file.text.length > TOLERATED_REPEAT;
      if (isRival && this.covers(holding, rule) && resembles(doc.file, toCopy.file))
        return {
          cause: `${name} has most of its text, but the two have grown apart`,
          remedy: 'Merge the two and keep one; it is then shared.',
        };
    }
    return undefined;
  }

  private of(agent: Agent): Holding[] {
    return remember(this.byAgent, agent, () => []);
  }

  /** Whether the text is there whenever the rule would be. */
  private covers({ folder, condition, rule: other }: Holding, rule: Rule): boolean {
    const tree = treeIn(this.planning.snapshot, this.planning.view);
    if (isUnconditional(condition) && isWithin(folder, rule.folder)) return true;
    return honours(other?.condition ?? condition, rule.condition, tree);
  }

  private leavesImportsIn({ tool }: Agent, { path }: Doc): boolean {
    return tool.reads.some((read) => isRuleRead(read) && read.literal && path.includes(`/${read.folder}/`));
  }
}
