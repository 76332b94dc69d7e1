// The bridges that could bring a source to a tool.

import { child, inside } from '../../basics/paths.ts';
import { behaviourOf } from '../../model/behaviour.ts';
import { mayCopy } from '../../scopes/audience.ts';
import type { Entry } from '../../snapshot/world.ts';
import type { Candidate } from '../../tools/schema.ts';
import { type Agent, editionsOf, isRuleRead } from '../../tools/tool.ts';
import type { Bridge, Planning } from '../kind.ts';
import { configOf, importOf, linkTo } from '../render.ts';
import { copyFor, copyOfImports } from './copies.ts';
import type { Source } from './sources.ts';

export type Draft = Pick<Bridge, 'path' | 'entry' | 'strategy' | 'keeps'>;

/** The tool's candidates for one folder, best first, with absolute paths. */
export function candidatesFor({ view, scope }: Planning, agent: Agent, folder: string): Candidate[] {
  const { tool } = agent;
  const { bridges, reads } = behaviourOf(view, tool, editionsOf(agent)[0], folder);
  const asRules = reads
    .filter(isRuleRead)
    .filter((read) => !read.closed && read.at.some((place) => place === 'root' || place === 'start'))
    .map(
      (read): Candidate => ({
        strategy: 'copy',
        path: `${read.folder}/agentsync${read.suffix || '.md'}`,
        only: read.at.includes('start') ? undefined : 'root',
      }),
    );
  const withAlternative = (each: Candidate): Candidate[] => {
    if (each.strategy === 'symlink' && each.only === 'user') return [each, { ...each, strategy: 'copy' }];
    return each.strategy === 'copy' && !each.loader && !each.importsOnly && agent.pin === 'symlink'
      ? [{ ...each, strategy: 'symlink' }]
      : [each];
  };
  return [...bridges.flatMap(withAlternative), ...asRules].flatMap((candidate) => {
    const path = scope.pathOf(view, folder, { ...candidate, tool });
    const loader = 'loader' in candidate && candidate.loader ? child(folder, candidate.loader) : undefined;
    return path ? [{ ...candidate, path, ...(loader && { loader }) }] : [];
  });
}

export function isAllowed(
  { snapshot, symlinks }: Planning,
  { pin }: Agent,
  { doc }: Source,
  { strategy }: Candidate,
): boolean {
  if (pin && strategy !== pin) return false;
  if (strategy === 'import' || strategy === 'config') return true;
  // A packager that leaves a private file out would still follow a link to it.
  return (symlinks || strategy === 'copy') && mayCopy(snapshot, doc.real);
}

export function draft(planning: Planning, agent: Agent, source: Source, candidate: Candidate): Draft[] {
  const { folder, doc } = source;
  const { path } = candidate;
  const one = (entry: Entry): Draft[] => [{ path, entry, strategy: candidate.strategy }];
  if (candidate.strategy === 'symlink') return one(linkTo(path, doc.path));
  if (candidate.strategy === 'import') return one(importOf(path, doc.path, candidate.prefix));
  if (candidate.strategy === 'config')
    return one(configOf(path, doc.path, candidate.only === 'user' ? doc.path : inside(folder, doc.path), candidate));

  const content = (candidate.importsOnly ? copyOfImports : copyFor)(planning, agent, source, path);
  if (!content) return [];
  const copy: Draft = { ...content, path, strategy: 'copy' };
  const { loader } = candidate;
  return loader ? [copy, { path: loader, entry: importOf(loader, path, './'), strategy: 'import' }] : [copy];
}
