// Carries a rule written for one tool to the others with the same condition, and a nested source to the tools that have
// scoped rules but no nesting.

import { groupBy } from '../../basics/collections.ts';
import { child, inside, isWithin } from '../../basics/paths.ts';
import { conditionOf, honours, isUnconditional } from '../../formats/rules/header.ts';
import { carries } from '../../model/likeness.ts';
import type { Agent } from '../../tools/tool.ts';
import { note, type Problem } from '../../wording/problem.ts';
import { listed } from '../../wording/words.ts';
import { Allowance } from '../allowance.ts';
import { type HeldBack, heldBackNotes, MOST_NAMED, type Refusal } from '../held-back.ts';
import type { Kind, Planning } from '../kind.ts';
import { Holdings } from './holdings.ts';
import { allOf, findRules, type Rule, ruleFoldersOf, treeIn } from './origins.ts';
import { deliver, NO_SCOPES, type Outlet, outletsAt, USE_AGENTS_MD } from './outlets.ts';

const NO_OUTLET: Refusal = { cause: 'the tool reads no rule files', remedy: USE_AGENTS_MD };

function shareNestedSources(planning: Planning, outlets: readonly Outlet[]): HeldBack[] {
  const { checker, sources } = planning;
  const { root } = checker.view.world;
  const readers = new Set(outlets.flat().map(({ agent }) => agent));
  const scopers = new Set(outlets.flat().flatMap(({ agent, read }) => (read.format.globs ? agent : [])));
  const deliveries = sources
    .filter(({ folder }) => folder !== root)
    .map(({ folder, doc }) => {
      const loads = (agent: Agent): boolean =>
        [{ start: folder }, { start: root, touched: folder }].some((visit) =>
          checker.loadsOn(agent, visit).some(({ files }) => files.some((loaded) => carries(loaded, doc, folder))),
        );
      const served = new Set(readers.values().filter(loads));
      const reason = 'it reads scoped rules, but no nested files';
      return { doc, folder: root, condition: allOf(root, folder), reason, served, refusals: new Map<Agent, Refusal>() };
    });
  return deliveries.flatMap((delivery) => {
    deliver(planning, outlets, delivery);
    return [...delivery.refusals]
      .filter(([agent]) => scopers.has(agent) && !delivery.served.has(agent))
      .map(([agent, refusal]) => ({ agent, path: delivery.doc.path, folder: root, ...refusal }));
  });
}

function shareRules(planning: Planning, found: readonly Rule[], holdings: Holdings, outlets: Outlet[]): Problem[] {
  const { checker, view } = planning;
  const { root } = view.world;
  const allowance = new Allowance(planning);
  const inPackages = outletsAt(checker.agents, ['start', 'below']).filter((outlet) =>
    outlet.some(({ read }) => read.at.includes('below')),
  );
  const held = found.flatMap((rule): HeldBack[] => {
    const { doc, toCopy, folder, condition, obstacle } = rule;
    const without = checker.agents.filter((agent) => !holdings.has(agent, rule));
    const rivals = new Map(without.map((agent) => [agent, holdings.rivalOf(agent, rule)]));
    const lacking = without.filter((agent) => !rivals.get(agent));
    const served = new Set(checker.agents).difference(new Set(lacking));
    const refusals = new Map<Agent, Refusal>();
    const reason = `it does not read ${inside(root, doc.path)}`;
    const delivery = { doc: toCopy, reason, served, refusals, allowance };
    // In the package's own folders it loads as soon as a tool starts there, as the original does.
    if (folder !== root && rule.isAlwaysOn) deliver(planning, inPackages, { ...delivery, folder, condition: 'always' });
    const isTooLarge = refusals.values().some(({ bytes }) => bytes !== undefined);
    if (!obstacle && !isTooLarge) deliver(planning, outlets, { ...delivery, folder: root, condition });

    for (const agent of lacking) if (served.has(agent)) holdings.add(agent, rule);
    const inItself = obstacle && {
      cause: obstacle,
      remedy: 'If the other tools need it too, change that, or put its text in an AGENTS.md.',
    };
    return without
      .filter((agent) => agent.pin !== 'native' && (rivals.get(agent) || !served.has(agent)))
      .map((agent) => {
        const refusal =
          inItself ||
          (rivals.get(agent) ?? refusals.get(agent) ?? (isUnconditional(condition) ? NO_OUTLET : NO_SCOPES));
        return { agent, path: doc.path, folder, ...refusal };
      });
  });
  return heldBackNotes(planning, 'rule', held, allowance);
}

/** A tool that reads a rule itself gets no copy, so nothing can mend what it makes of the header. */
function misreadNotes({ snapshot, checker, view }: Planning, found: readonly Rule[]): Problem[] {
  const { root } = view.world;
  const tree = treeIn(snapshot, view);
  const scoped = found.filter(
    ({ folder, obstacle, condition }) => folder === root && !obstacle && !isUnconditional(condition),
  );
  const meant = new Map(scoped.map(({ doc, condition }) => [doc.real, condition]));
  return (scoped.length > 0 ? checker.agents : []).flatMap((agent) => {
    const { id, name } = agent.tool;
    const reads = ruleFoldersOf(agent.tool);
    const misread = (checker.loadsOn(agent, { start: root }).at(-1)?.files ?? []).flatMap(({ doc, importedBy }) => {
      const wanted = meant.get(doc.real);
      const read = reads.find(({ folder }) => isWithin(child(root, folder), doc.path));
      if (!wanted || !read || importedBy) return [];
      const given = conditionOf(doc.file.text, read.format, tree);
      const how = given === 'always' ? 'at every start' : given === 'manual' ? 'only on request' : 'for other files';
      return honours(given, wanted, tree) ? [] : [{ how, path: inside(root, doc.path) }];
    });
    return [...groupBy(misread, ({ how }) => how)].map(([how, group]) => {
      const paths = group.map(({ path }) => path);
      const message = `${name} loads ${listed(paths, MOST_NAMED)} ${how}, and not for just the files that the header is meant to name.`;
      const remedy = `Write the header as ${name} reads it, or keep the rule in another tool's folder to have it translated.`;
      return note('rule-misread', message, remedy, { path: paths[0], paths, tools: [id], causes: [how] });
    });
  });
}

function share(planning: Planning): Problem[] {
  const { snapshot, checker, view, sources } = planning;
  const outlets = outletsAt(checker.agents, ['root', 'start']);
  const found = findRules(snapshot, view, sources);
  const misread = misreadNotes(planning, found);
  const holdings = new Holdings(planning, found);
  const nested = heldBackNotes(planning, 'nested file', shareNestedSources(planning, outlets));
  return [...nested, ...shareRules(planning, found, holdings, outlets), ...misread];
}

export const rules: Kind = {
  name: 'rules',
  scopes: ['repository'],
  isCommittable: true,
  locations: (tool) => ruleFoldersOf(tool).map(({ folder }) => ({ path: folder, isFolder: true })),
  origins: (snapshot, view, sources) => findRules(snapshot, view, sources).map(({ toCopy }) => toCopy),
  share,
};
