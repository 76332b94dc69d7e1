// Moves a repository off ruler or rulesync: their inputs become AGENTS.md and plain rule files.

import { groupBy, unique } from '../../basics/collections.ts';
import { child, firstSegment, inside, isWithin, parentOf } from '../../basics/paths.ts';
import { bodyOf } from '../../formats/markdown/markdown.ts';
import { tidy } from '../../formats/text.ts';
import { intendedImports } from '../../model/imports.ts';
import { resembles, shareIn } from '../../model/likeness.ts';
import { load } from '../../model/load.ts';
import { type Generator, generatorAt } from '../../plan/ownership/generators.ts';
import { ROOT_SOURCE_NAMES } from '../../scopes/repository.ts';
import { isOurs } from '../../snapshot/marks.ts';
import type { Doc } from '../../snapshot/view.ts';
import { ABSENT, fileOf } from '../../snapshot/world.ts';
import { isRuleRead } from '../../tools/tool.ts';
import { type Reading, readingOf } from '../check/reading.ts';
import type { Draft } from '../draft.ts';
import type { Fixing } from '../fixing.ts';
import { cover, uncover } from '../generators/gitignore.ts';
import { inputsAt, type Placed, placed } from '../generators/inputs.ts';
import { movedText } from '../moving.ts';
import { retirements } from '../stand-ins.ts';
import type { State } from '../state.ts';
import { subjectFor } from '../titles.ts';

/** A folder with a generator of its own, and what that has written. */
interface Site {
  folder: string;
  generator: Generator;
  inputs: readonly Placed[];
  readings: readonly Reading[];
  /** The files of the kind of AGENTS.md. */
  outputs: readonly Doc[];
  /** The copies of single rules, each with its rule. */
  copies: ReadonlyMap<string, Placed>;
}

function isPlain(doc: Doc): boolean {
  return !doc.link && !doc.opaque && !doc.file.bytes && !isOurs(doc.file);
}

/** The texts that an output was put together from, but for private ones: rulesync appends those where a tool has no other place. */
function piecesOf({ generator, inputs }: Pick<Site, 'generator' | 'inputs'>, output: string): string[] {
  const secrets = inputs.filter(({ isPrivate }) => isPrivate).map(({ text }) => text.trim());
  const withoutSecret = (piece: string, secret: string): string =>
    `\n${piece}`.endsWith(`\n${secret}`) ? piece.slice(0, -secret.length).trimEnd() : piece;
  return tidy(output)
    .split(generator.scaffolding)
    .map((piece) => tidy(secrets.reduceRight(withoutSecret, piece.replace(/^\n+/, '').trimEnd())))
    .filter((piece) => piece !== '');
}

function siteAt(state: State, folder: string, generator: Generator): Site | string {
  const { snapshot, view } = state;
  const found = inputsAt(state, folder, generator);
  const inputs = typeof found === 'string' ? found : placed(state, found, folder, generator);
  if (typeof inputs === 'string') return inputs;
  const reads = snapshot.catalogue.flatMap((tool) => tool.reads).filter(({ at }) => at.includes('root'));
  const names = unique([...ROOT_SOURCE_NAMES, ...reads.flatMap((read) => (isRuleRead(read) ? [] : read.names))]);
  const main = fileOf(inputs.flatMap(({ path, text }) => (path === child(folder, 'AGENTS.md') ? text : [])).join(''));
  const outputs = names
    .flatMap((name) => view.open(folder, name) ?? [])
    .filter(
      (doc) =>
        isPlain(doc) && snapshot.git.tracked(doc.path) !== 'link' && !inputs.some(({ path }) => path === doc.path),
    )
    .filter(({ file }) => generator.scaffolding.test(tidy(file.text)) || resembles(file, main));

  const loaded = snapshot.catalogue
    .flatMap((tool) => load(view, tool, tool.editions?.at(-1), { start: folder }))
    .flatMap(({ files, skipped }) => [...files, ...skipped].map(({ doc }) => doc));
  const indexed = [...outputs, view.open(folder, 'AGENTS.md')].flatMap((doc) =>
    doc ? intendedImports(view, doc) : [],
  );
  // Where rulesync puts the rules for a tool that has no folder for them.
  const memories = view
    .list(folder)
    .flatMap((name) => (name.startsWith('.') ? view.filesUnder(child(folder, `${name}/memories`)) : []))
    .flatMap((path) => view.openPath(path) ?? []);
  const copies = new Map<string, Placed>();
  for (const doc of [...loaded, ...indexed, ...memories].filter(
    (each) => isPlain(each) && isWithin(folder, each.path),
  )) {
    const isCopyOf = (input: Placed): boolean => shareIn(doc.file, input.doc.file) > 0.5;
    const isHandled =
      outputs.some(({ path }) => path === doc.path) ||
      inputs.some(({ path, doc: own }) => path === doc.path || own.path === doc.path);
    if (isHandled || !inside(folder, doc.path).startsWith('.')) continue;
    const [input] = inputs
      .filter(isCopyOf)
      .sort((a, b) => shareIn(b.doc.file, doc.file) - shareIn(a.doc.file, doc.file));
    if (input) copies.set(doc.path, input);
  }
  const readings = inputs.map(({ doc, text }) => readingOf(view, doc, [text], subjectFor(snapshot.catalogue)));
  return { folder, generator, inputs, readings, outputs, copies };
}

/** Merges into `path` whatever a generated file says that no rule does: someone edited it, or it is out of date. */
function keepExtras(draft: Draft, site: Site, doc: Doc, path: string, pieces: readonly string[]): void {
  const { snapshot, view } = draft.state;
  const subjectOf = subjectFor(snapshot.catalogue);
  draft.readings.set(doc.path, pieces);
  for (const piece of pieces) {
    const { statements } = readingOf(view, doc, [piece], subjectOf);
    if (statements.every((statement) => site.readings.some(({ holds }) => holds(statement)))) continue;
    draft.merge(path, movedText(view, doc, piece, path), `it takes what only ${draft.name(doc.path)} said`, doc);
  }
}

function writeRules(
  draft: Draft,
  site: Site,
  path: string,
  inputs: readonly Placed[],
  moves: ReadonlyMap<string, string>,
): void {
  const { view } = draft.state;
  const { git } = draft.state.snapshot;
  const [first] = inputs as [Placed];
  const existing = view.openPath(path);
  if (view.resolve(path).link || (existing && (existing.opaque || existing.file.bytes)))
    draft.refusal ??= `${draft.name(path)} is not a regular UTF-8 file`;
  const reason = `it takes over from ${site.generator.inputs}`;
  const isGenerated = existing && site.generator.scaffolding.test(tidy(existing.file.text));
  const pieces =
    !existing || !isPlain(existing)
      ? []
      : first.isPrivate
        ? [tidy(existing.file.text)]
        : piecesOf(site, existing.file.text);
  // A file that may be a person's keeps its shape. Rules with no main one must not all come under the first one's title.
  const kept = first.header === undefined && !isGenerated ? pieces[0] : undefined;
  const title =
    first.header === undefined && !first.isMain && inputs.length > 1 ? `# ${inside(parentOf(path), path)}\n` : '';
  draft.write(path, kept ?? title, reason, first.doc);

  for (const input of inputs) {
    const { doc, text, description, header } = input;
    const remark =
      description && header === undefined ? `\n<!-- ${description.trim().replaceAll('-->', '->')} -->\n` : '';
    const areVersions = kept === undefined || !input.isMain ? false : undefined;
    draft.merge(
      path,
      (header ? `${header}\n` : '') + movedText(view, doc, text, path, moves) + remark,
      reason,
      doc,
      areVersions,
    );
    draft.readings.set(doc.path, [text + remark]);
    // A private rule that was committed along with its output has nothing left to leak.
    if (input.isPrivate && !(git.tracked(doc.path) && git.tracked(path))) draft.privatePaths.add(doc.path);
    draft.put(doc.path, ABSENT, `its text is in ${draft.name(path)}`);
  }
  const bodies = first.header === undefined ? pieces : pieces.map((piece) => bodyOf(piece));
  if (existing && isPlain(existing)) keepExtras(draft, site, existing, path, bodies);
}

/** An index was all that told a tool without rules of them, so a list of the files that people now edit takes its place. */
function listRules(draft: Draft, { folder, generator, inputs }: Site): void {
  const path = child(folder, 'AGENTS.md');
  const was = draft.state.view.open(folder, 'AGENTS.md');
  const rules = inputs.filter(({ header, isPrivate }) => header !== undefined && !isPrivate);
  if (!was || rules.length === 0 || !generator.scaffolding.test(tidy(was.file.text))) return;
  const lines = rules.map((rule) => {
    const when = rule.condition === 'always' ? '' : ` for ${rule.globs.map((glob) => `\`${glob}\``).join(', ')}`;
    return `- Follow \`${inside(folder, rule.path)}\`${when}.\n`;
  });
  draft.write(path, `${draft.text(path)}\n## More rules\n\n${lines.join('')}`, '');
}

function takeOver(draft: Draft, sites: readonly Site[]): void {
  const { snapshot, view } = draft.state;
  const inputs = sites.flatMap((site) => site.inputs);
  const moves = new Map(inputs.map(({ doc, path }) => [doc.path, path]));
  for (const site of sites) {
    const { folder, generator, outputs } = site;
    const source = child(folder, 'AGENTS.md');
    for (const [path, rules] of Map.groupBy(site.inputs, (input) => input.path))
      writeRules(draft, site, path, rules, moves);
    for (const doc of outputs) keepExtras(draft, site, doc, source, piecesOf(site, doc.file.text));
    listRules(draft, site);
    for (const { path } of outputs.filter((doc) => doc.path !== source)) {
      if (snapshot.git.tracked(path)) draft.twin(path, source, `it is a twin of ${draft.name(source)}`);
      else draft.put(path, ABSENT, `${generator.name} wrote it`);
    }

    // The config may hold more than rules, such as MCP servers, so it is kept under another name.
    const config = view.open(folder, generator.config);
    if (!config) continue;
    const retired = `${config.path}.retired`;
    if (!isPlain(config) || view.entry(retired).kind !== 'absent')
      draft.refusal ??= `${draft.name(config.path)} cannot be renamed to ${draft.name(retired)}`;
    const reason = `${generator.name} is no longer used, so any skills, commands and servers stay as it last wrote them`;
    draft.write(retired, tidy(config.file.text), reason, config);
    draft.put(config.path, ABSENT, `it is now ${draft.name(retired)}`);
  }
  const shared = inputs.flatMap(({ path, isPrivate }) => (isPrivate ? [] : path));
  uncover(draft, shared, (path) => sites.some(({ copies }) => copies.get(path)?.isPrivate === false));
  for (const { path, isPrivate } of inputs) if (isPrivate) cover(draft, path);
}

/** Takes away each generated file that every tool can do without. */
function clearUp(fixing: Fixing, { folder, generator, outputs, copies }: Site): void {
  const about = { code: 'generated', folders: [folder] } as const;
  for (const { path } of outputs.filter((doc) => fixing.edits.get(doc.path)?.entry.kind === 'file'))
    fixing.attempt({ ...about, path, ways: retirements(fixing, folder, path, child(folder, 'AGENTS.md'), () => {}) });
  const { snapshot, view } = fixing.state(folder);
  const subjectOf = subjectFor(snapshot.catalogue);
  const exact = [...copies].flatMap(([path, rule]) => {
    const [copy, original] = [view.openPath(path), view.openPath(rule.path)];
    if (!copy || !original) return [];
    const pieces = piecesOf({ generator, inputs: [] }, bodyOf(copy.file.text));
    const { holds } = readingOf(view, original, [tidy(original.file.text)], subjectOf);
    return readingOf(view, copy, pieces, subjectOf).statements.every(holds) ? { path, rule, pieces } : [];
  });
  // A tool needs all its copies of scoped rules or none, and planning for each one would be slow.
  const batches = groupBy(
    exact,
    ({ path, rule }) => `${firstSegment(inside(folder, path))} ${rule.header === undefined}`,
  );
  for (const batch of batches.values()) {
    const draft = (each: Draft): void => {
      for (const { path, rule, pieces } of batch) {
        each.keep(rule.path);
        each.readings.set(path, pieces);
        each.put(path, ABSENT, `${generator.name} copied it from what is now ${each.name(rule.path)}`);
      }
    };
    const folders = [folder, ...unique(batch.map(({ rule }) => rule.folder))] as const;
    fixing.attempt({ ...about, folders, path: batch[0].path, ways: [{ draft }] });
  }
}

export function leaveGenerator(fixing: Fixing): void {
  const state = fixing.state();
  const { root } = state.view.world;
  const generator = generatorAt(state.view, root);
  if (!generator) return;
  const found = unique([root, ...state.snapshot.folders]).flatMap((folder) => {
    const own = generatorAt(state.view, folder);
    return own ? siteAt(state, folder, own) : [];
  });
  const sites = found.filter((site) => typeof site !== 'string');
  const draft = (each: Draft): void => {
    each.refusal = found.find((site) => typeof site === 'string');
    takeOver(each, sites);
  };
  const isMade = fixing.attempt({
    code: 'generated',
    path: child(root, generator.inputs),
    folders: [root, ...unique(sites.flatMap(({ inputs }) => inputs.map(({ folder }) => folder)))],
    ways: [{ draft }],
    otherwise: `Mend that, run ${generator.name} again so that its files are current, and then \`agentsync fix\`.`,
  });
  if (isMade) for (const site of sites) clearUp(fixing, site);
}
