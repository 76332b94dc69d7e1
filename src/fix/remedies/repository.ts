// The remedies for a repository's own files, in the order they are tried.

import { child, inside, isWithin, nameOf } from '../../basics/paths.ts';
import type { Fault } from '../../kinds/instructions/faults.ts';
import { LoadChecker } from '../../kinds/instructions/load-checker.ts';
import type { Source } from '../../kinds/instructions/sources.ts';
import { importLine } from '../../kinds/render.ts';
import { resembles } from '../../model/likeness.ts';
import { textNow } from '../../plan/edits/rewrite.ts';
import { siblingsOf } from '../../plan/edits/twins.ts';
import { generatorAt } from '../../plan/ownership/generators.ts';
import { ROOT_SOURCE_NAMES, repository } from '../../scopes/repository.ts';
import { isOurs } from '../../snapshot/marks.ts';
import type { Doc } from '../../snapshot/view.ts';
import type { FixCode } from '../codes.ts';
import type { Draft } from '../draft.ts';
import type { Fixing, Way } from '../fixing.ts';
import { named, withImports, withoutImportsOf } from '../moving.ts';
import { preceded, retirements, standInsFor } from '../stand-ins.ts';

const BY_HAND = 'Move its text by hand.';

/** Not the folders that a generator still writes. */
function sourcesIn(fixing: Fixing): Source[] {
  const { plan, view } = fixing.state();
  return plan.sources.filter(({ folder }) => !generatorAt(view, folder));
}

/** Each file that `culpritsOf` blames for a fault, once. */
function blamed(fixing: Fixing, culpritsOf: (fault: Fault, source: Source) => (Doc | undefined)[]): [Doc, Source][] {
  const { snapshot, view } = fixing.state();
  const checker = new LoadChecker(view, snapshot.agents, snapshot);
  const found = new Map<string, [Doc, Source]>();
  for (const source of sourcesIn(fixing)) {
    for (const fault of checker.faultsOf(source).filter(({ agent }) => !agent.pin)) {
      for (const doc of culpritsOf(fault, source)) {
        const isTheirs = doc && !doc.link && !doc.opaque && !doc.file.bytes && !isOurs(doc.file);
        if (isTheirs && doc.real !== source.doc.real && snapshot.git.tracked(doc.path) !== 'link')
          found.getOrInsert(doc.path, [doc, source]);
      }
    }
  }
  return [...found.values()];
}

/** Merges `text` of a person's file into the source, whose twins follow it. */
function absorb(draft: Draft, source: Source, doc: Doc, text?: string): void {
  const { snapshot, view } = draft.state;
  const { real } = source.doc;
  const twins = siblingsOf(snapshot, view, source).filter(
    ({ path }) => path !== doc.path && draft.state.plan.twins.has(path) && draft.text(path) === draft.text(real),
  );
  draft.absorb(real, doc, text);
  for (const { path } of twins) draft.write(path, draft.text(real), `it is a twin of ${draft.name(real)}`, doc);
}

function merging(fixing: Fixing, source: Source, doc: Doc, text?: string): Way[] {
  return retirements(fixing, source.folder, doc.path, source.doc.path, (draft) => absorb(draft, source, doc, text));
}

/** Makes a lone CLAUDE.md or legacy file the folder's AGENTS.md. */
export function promote(fixing: Fixing): void {
  const { snapshot, view } = fixing.state();
  for (const { folder, doc } of sourcesIn(fixing)) {
    const path = child(folder, 'AGENTS.md');
    const there = view.entry(path);
    if (!(there.kind === 'absent' || isOurs(there) || (there.kind === 'file' && there.text.trim() === ''))) continue;
    const about = { code: 'missing', path: doc.path, folders: [folder] } as const;
    // A file that the tools reach through a link or an import has another use, and stays where it is.
    if (doc.link || !repository.sourceNames(view, folder).includes(inside(folder, doc.path))) {
      const link = (draft: Draft): void => draft.link(path, doc.real, `it shares ${draft.name(doc.real)}`);
      if (snapshot.preferences.symlinks) fixing.attempt({ ...about, ways: [{ draft: link }], needs: 'fewer-faults' });
      continue;
    }
    const title = new RegExp(`^((?:(?:<!--.*)?\\n)*# .*?)${RegExp.escape(nameOf(doc.path))}`);
    const move = (draft: Draft): void => draft.absorb(path, doc, draft.text(doc.path).replace(title, '$1AGENTS.md'));
    const ways = retirements(fixing, folder, doc.path, path, move);
    fixing.attempt({ ...about, ways, needs: 'no-more-faults', otherwise: 'Nothing needs doing if the tools load it.' });
  }
}

export function mergeNearCopies(fixing: Fixing): void {
  const { snapshot, plan, view } = fixing.state();
  for (const source of sourcesIn(fixing)) {
    for (const doc of siblingsOf(snapshot, view, source)) {
      const about = plan.problems.filter(({ path }) => path === inside(view.world.root, doc.path));
      const code = (['conflict', 'drifted'] satisfies FixCode[]).find((each) => about.some((it) => it.code === each));
      if (!code) continue;
      const ways = merging(fixing, source, doc);
      fixing.attempt({ code, path: doc.path, folders: [source.folder], ways, otherwise: BY_HAND });
    }
  }
}

/** Gives every tool what only some got. */
export function mergeDiverged(fixing: Fixing): void {
  const { plan, view } = fixing.state();
  const { root } = view.world;
  for (const { code, path = '' } of plan.problems) {
    const doc = code === 'diverged' ? view.open(root, path) : undefined;
    const source = doc && sourcesIn(fixing).findLast(({ folder }) => isWithin(folder, doc.path));
    if (!source || doc.link || doc.file.bytes) continue;
    const own = withoutImportsOf(view, doc, textNow(view, doc), [source.doc, ...source.imports]);
    const ways = merging(fixing, source, doc, own);
    fixing.attempt({ code: 'diverged', path: doc.path, folders: [source.folder], ways, otherwise: BY_HAND });
  }
}

/** An override that hides the source, with no slot above it. */
export function mendShadows(fixing: Fixing): void {
  const shadows = blamed(fixing, ({ kind, skipped }, { folder }) => {
    const isBeside = skipped?.by && skipped.stop.folder === folder && isWithin(folder, skipped.by.path);
    return kind === 'missing' && skipped?.why === 'shadowed' && isBeside ? [skipped.by] : [];
  });
  for (const [doc, source] of shadows) {
    const state = fixing.state(source.folder);
    const own = withoutImportsOf(state.view, doc, textNow(state.view, doc), [source.doc]);
    // If its readers expand no import, every tool would gain by the merge what nobody loaded before.
    const texts = new Set([withImports(state.view, doc, own, (target) => named(state.view, target)), own]);
    const ways = [...texts]
      .flatMap((text) => merging(fixing, source, doc, text))
      .sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0));
    fixing.attempt({ code: 'shadowed', path: doc.path, folders: [source.folder], ways, otherwise: BY_HAND });
  }
}

/** A hand-written file in a tool's only slot gets an import of the source. */
export function addImports(fixing: Fixing): void {
  const prefixes = new Map<string, string | undefined>();
  const { view } = fixing.state();
  const slots = blamed(fixing, ({ kind, agent: { tool } }, { folder }) => {
    const slot = tool.bridges.find((bridge) => bridge.strategy === 'import');
    if (kind !== 'missing' || tool.imports?.within !== 'repository' || !slot) return [];
    prefixes.set(child(folder, slot.path), slot.prefix);
    return [view.open(folder, slot.path)];
  });
  for (const [doc, source] of slots) {
    const draft = (each: Draft): void => {
      const rest = withoutImportsOf(each.state.view, doc, each.text(doc.path), [
        source.doc,
        ...source.imports,
      ]).trimEnd();
      const line = `${importLine(doc.path, source.doc.path, prefixes.get(doc.path))}\n`;
      each.write(doc.path, rest === '' ? line : `${rest}\n\n${line}`, `it brings in ${each.name(source.doc.path)}`);
    };
    fixing.attempt({
      code: 'missing',
      path: doc.path,
      folders: [source.folder],
      ways: [{ draft }],
      needs: 'fewer-faults',
      otherwise: BY_HAND,
    });
  }
}

function withoutRepeatedImport(fixing: Fixing, source: Source, doc: Doc): Way[] {
  const state = fixing.state(source.folder);
  const rest = withoutImportsOf(state.view, doc, textNow(state.view, doc), [source.doc, ...source.imports]);
  if (rest.trim() === '') return retirements(fixing, source.folder, doc.path, source.doc.path, () => {});
  const draft = (each: Draft): void => each.write(doc.path, rest, 'its import was loaded twice');
  const standIns = standInsFor(state, source.folder, doc.path, source.doc.path);
  return [{ draft }, ...standIns.map((way) => preceded(draft, way))];
}

export function mendRepeats(fixing: Fixing): void {
  const importers = new Set<string>();
  const culprits = blamed(fixing, ({ kind, via }, source) => {
    if (kind !== 'repeated' && kind !== 'import-repeated') return [];
    for (const { importedBy } of via) if (importedBy) importers.add(importedBy.path);
    return via
      .map(
        ({ doc, importedBy }) =>
          importedBy ?? (kind === 'repeated' && resembles(doc.file, source.doc.file) ? doc : undefined),
      )
      .filter((doc) => doc && ROOT_SOURCE_NAMES.includes(inside(source.folder, doc.path)));
  });
  for (const [doc, source] of culprits) {
    const isCopy = !importers.has(doc.path) || resembles(doc.file, source.doc.file);
    const ways = isCopy ? merging(fixing, source, doc) : withoutRepeatedImport(fixing, source, doc);
    fixing.attempt({
      code: 'repeated',
      path: doc.path,
      folders: [source.folder],
      ways,
      needs: 'fewer-faults',
      otherwise: BY_HAND,
    });
  }
}
