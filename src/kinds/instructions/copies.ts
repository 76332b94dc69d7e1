// What a copy of a source holds, so that with it the tool gets each text once and loses none.

import { unique } from '../../basics/collections.ts';
import { isWithin, parentOf } from '../../basics/paths.ts';
import { headerFor } from '../../formats/rules/header.ts';
import { intendedImports } from '../../model/imports.ts';
import { linesOf, resembles } from '../../model/likeness.ts';
import type { Load } from '../../model/load.ts';
import { isBridge, lossesBetween } from '../../model/losses.ts';
import { mayCopy } from '../../scopes/audience.ts';
import type { Doc } from '../../snapshot/view.ts';
import type { Entry } from '../../snapshot/world.ts';
import { type Agent, isRuleRead, type Tool } from '../../tools/tool.ts';
import type { Bridge, Planning } from '../kind.ts';
import { type CopyStyle, copyOf } from '../render.ts';
import { keeping, onlyImports, openingOf } from './parts.ts';
import { isPlaceholder, type Source } from './sources.ts';

type Copy = Pick<Bridge, 'entry' | 'keeps'>;

/** Below this, two texts can share most of their lines by chance. */
const FEW_LINES = 3;

function styleFor({ scope, view }: Planning, tool: Tool, folder: string, path: string): CopyStyle {
  const rules = tool.reads.filter(isRuleRead).find((read) => {
    const only = read.at.includes('user') ? 'user' : undefined;
    const place = scope.pathOf(view, folder, { tool, path: `${read.folder}/rule`, only });
    return place !== undefined && isWithin(parentOf(place), path);
  });
  // A personal rule with no header is for this tool alone: another that shares its folder may wait to be asked.
  const isBare = rules?.at.includes('user') && rules.format.otherwise === 'always' && !rules.looseHeader;
  return {
    header: isBare ? '' : rules && headerFor('always', rules.format),
    protectFor: tool.imports?.mangles ? tool.imports : undefined,
  };
}

/** The person's files that the tool loads now and would pass over with `entry` at `path`. */
function hiddenBy(planning: Planning, agent: Agent, { folder }: Source, path: string, entry: Entry): Doc[] {
  const { view, checker, bridges } = planning;
  const { tool } = agent;
  const visits = checker.visitsBy(agent, folder).slice(0, 1);
  const loads = (): Load[] => visits.flatMap((visit) => checker.loadsOn(agent, visit));
  const [befores, afters] = [loads(), view.supposing([[path, entry]], loads)];
  const hidden = afters.flatMap((after, nth) => {
    const before = befores[nth] ?? after;
    const isPassedOver = (doc: Doc): boolean =>
      after.skipped.some(
        (each) => each.doc.path === doc.path && each.why === 'shadowed' && each.stop.folder === folder,
      );
    const keptIn = (copy: Doc): readonly string[] => bridges.get(copy.path)?.keeps ?? [];
    return lossesBetween({ view, tool, before, after, keptIn }).flatMap(({ doc }) =>
      doc && isPassedOver(doc) && !isBridge(doc) ? [doc] : [],
    );
  });
  return unique(hidden);
}

/** An older copy of the source stays out: the tool would get most of it twice. */
function canBeKept({ snapshot }: Planning, source: Doc, doc: Doc): boolean {
  const isNearCopy = resembles(doc.file, source.file) && linesOf(doc.file).size >= FEW_LINES;
  return !isNearCopy && !isPlaceholder(snapshot, doc) && mayCopy(snapshot, doc.real);
}

/** Undefined when the tool misses no import that a copy may hold. */
export function copyOfImports(planning: Planning, agent: Agent, source: Source, path: string): Copy | undefined {
  const { snapshot, view, checker } = planning;
  const faults = checker.faultsOf(source, [agent]).filter(({ kind }) => kind === 'import-missing');
  const missed = unique(faults.map(({ subject }) => subject)).filter(({ real }) => mayCopy(snapshot, real));
  if (missed.length === 0) return undefined;
  const style = styleFor(planning, agent.tool, source.folder, path);
  return { entry: copyOf(snapshot, view, onlyImports(source.doc, missed), path, style) };
}

export function copyFor(planning: Planning, agent: Agent, source: Source, path: string): Copy {
  const { snapshot, view, checker } = planning;
  const { folder, doc } = source;
  const style = styleFor(planning, agent.tool, folder, path);
  // The tool has the rest already.
  const lacksOpening = checker.faultsOf(source, [agent]).some(({ kind }) => kind === 'opening-lost');
  const entry = copyOf(snapshot, view, lacksOpening ? openingOf(doc) : doc, path, style);

  const hidden = hiddenBy(planning, agent, source, path, entry).filter((each) => canBeKept(planning, doc, each));
  if (hidden.length === 0) return { entry };
  const both = keeping(doc, hidden);
  const imported = new Set(intendedImports(view, both).map(({ real }) => real));
  const keeps = hidden.filter(({ real }) => imported.has(real)).map((each) => each.path);
  return { entry: copyOf(snapshot, view, both, path, style), keeps };
}
