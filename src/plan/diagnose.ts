// Turns what no bridge could mend into problems, each with its cause and remedy.
import { isOurs } from '../model/marks.ts';
import type { View } from '../model/view.ts';
import { groupBy, unique } from '../text/collections.ts';
import { child, inside, nameOf, parentOf } from '../text/paths.ts';
import { listed, shellWord, withCommas } from '../text/words.ts';
import { vocabularyOf } from '../tools/vocabulary.ts';
import type { Fault, Judge } from './faults.ts';
import { note, type Problem, problem } from './outcome.ts';
import { directEntry } from './owned.ts';
import { fixCommand, occasionOf, routeInWords } from './phrases.ts';
import type { Snapshot } from './snapshot.ts';
import { type Source, sourceNamesIn } from './sources.ts';

/** `message` is a predicate: the tools' names go before it. */
type Finding = Omit<Problem, 'tools'>;

function obstacle(
  { git, preferences }: Snapshot,
  view: View,
  { folder, doc }: Source,
  { agent }: Fault,
): { cause: string; remedy: string } {
  const { root } = view.world;
  if (agent.pin)
    return {
      cause: `its strategy is pinned to ${agent.pin}`,
      remedy: `agentsync config unset strategies.${agent.tool.id}`,
    };
  const slots = unique(agent.tool.bridges.filter(({ only }) => only !== 'user').map(({ path }) => child(folder, path)));
  const taken = slots.filter(
    (path) =>
      path !== doc.path && (git.tracked(path) || view.entry(path).kind !== 'absent') && !isOurs(view.entry(path)),
  );
  const exposed = slots.find((path) => !taken.includes(path) && git.unhideable(path));
  if (exposed) {
    const cause = `${inside(root, exposed)} cannot be hidden from git`;
    return {
      cause,
      remedy:
        'Remove the "!" pattern that un-ignores it, or commit or move the file of that name in the other worktree.',
    };
  }
  if (taken.length > 0) {
    const cause = `${listed(taken.map((path) => inside(root, path)))} ${taken.length > 1 ? 'are' : 'is'} yours and ${taken.length > 1 ? 'do' : 'does'} not bring it in`;
    return { cause, remedy: fixCommand(root) };
  }
  if (git.ignored(doc.real))
    return { cause: 'it needs a copy, and an ignored file is never copied', remedy: 'Stop ignoring the file.' };
  return { cause: `no bridge reaches it${preferences.symlinks ? '' : ' without symlinks'}`, remedy: fixCommand(root) };
}

function findingOf(snapshot: Snapshot, view: View, source: Source, fault: Fault): Finding | undefined {
  const { root } = view.world;
  const { kind, skipped, via, load } = fault;
  const path = inside(root, fault.subject.path);
  const sourceName = inside(root, source.doc.path);
  const when = occasionOf(root, source.folder, fault);
  const about = { path };
  switch (kind) {
    case 'missing': {
      if (skipped?.why === 'shadowed' && skipped.by && !fault.agent.pin) {
        return problem(
          'shadowed',
          `will not load ${path}${when}: ${inside(root, skipped.by.path)} hides it.`,
          fixCommand(root),
          about,
        );
      }
      const { cause, remedy } = obstacle(snapshot, view, source, fault);
      return problem('missing', `will not load ${path}${when}: ${cause}.`, remedy, about);
    }
    case 'repeated':
    case 'import-repeated': {
      const routes = listed(via.map((loaded) => routeInWords(root, loaded)));
      const ours = via.some(({ doc, importedBy }) => isOurs(view.entry((importedBy ?? doc).path)));
      const remedy =
        kind === 'import-repeated'
          ? 'Import it from one file only.'
          : ours
            ? 'Another tool needs that bridge; `agentsync explain` shows which.'
            : fixCommand(root);
      return problem(
        'repeated',
        `will load ${path} ${via.length === 2 ? 'twice' : `${via.length} times`}${when}: through ${routes}.`,
        remedy,
        about,
      );
    }
    case 'truncated': {
      const { size = 0, unit, per } = load.behaviour.cap ?? {};
      const cap = `${withCommas(size)} ${unit} ${per === 'total' ? 'for all files together' : 'a file'}`;
      const message = `will cut ${path} after ${withCommas(via[0]?.cutAt ?? 0)} ${unit}${when}: the cap is ${cap}.`;
      return problem('truncated', message, 'Shorten the files, or raise the cap in the settings of the tool.', about);
    }
    case 'import-missing': {
      const cause =
        skipped?.why === 'outside-start' ? 'the import points outside the start folder' : 'the import is not expanded';
      const remedy = `Move that text into ${sourceName}, or have it inlined in a copy: agentsync config set strategies.<tool> copy`;
      return problem(
        'unexpanded-import',
        `will not load ${path}, which ${sourceName} imports${when}: ${cause}.`,
        remedy,
        about,
      );
    }
    case 'mangled': {
      const tokens = listed(unique(load.mangled.map(({ token }) => token)), 3);
      return note('mangled', `will replace ${tokens} in ${path} with an error.`, 'Put such words in backticks.', about);
    }
    case 'displaced':
      return undefined;
  }
}

export function diagnoseSource(snapshot: Snapshot, judge: Judge, source: Source): Problem[] {
  const distinct = groupBy(
    judge.faultsOf(source),
    ({ agent, kind, subject }) => `${agent.tool.id} ${kind} ${subject.real}`,
  );
  const findings = [...distinct.values()].flatMap(([fault]) => {
    const finding = findingOf(snapshot, judge.view, source, fault);
    return finding ? [{ finding, tool: fault.agent.tool }] : [];
  });
  return [...groupBy(findings, ({ finding }) => finding.message).values()].map((group) => {
    const [{ finding, tool }] = group;
    return {
      ...finding,
      message: `${listed(group.map((each) => each.tool.name))} ${finding.message}`,
      remedy: finding.remedy.replace('strategies.<tool>', `strategies.${tool.id}`),
      tools: group.map((each) => each.tool.id),
    };
  });
}

export function brokenSettings(judge: Judge): Problem[] {
  const { root } = judge.view.world;
  const broken = judge.agents.flatMap((agent) =>
    judge.loadsOn(agent, { start: root }).flatMap((result) => result.broken),
  );
  return [...groupBy(broken, ({ path }) => path).values()].map(([{ path, cause }]) => {
    const name = inside(root, path);
    return problem(
      'tool-settings',
      `${name} cannot be read (${cause}), so the tool's defaults are assumed.`,
      'Mend the file.',
      { path: name },
    );
  });
}

function danglingCause(view: View, path: string, target: string): string {
  if (target !== target.trim()) return 'its target holds a stray newline or space';
  const respelt = view.otherSpelling(parentOf(path), nameOf(target));
  return respelt && !target.includes('/')
    ? `the file is spelt ${respelt}, not ${target}`
    : `${target.slice(0, 80)} does not exist`;
}

/** Links of the user's that lead nowhere, and links that git checked out as text. */
export function brokenLinks(snapshot: Snapshot, view: View): Problem[] {
  const { root } = view.world;
  const { slots } = vocabularyOf(snapshot.catalogue);
  return snapshot.folders.flatMap((folder) => {
    const present = view.list(folder);
    const names = unique([...sourceNamesIn(view, folder), ...slots]).filter(
      (name) => name.includes('/') || present.includes(name),
    );
    return names.flatMap((name) => {
      const path = child(folder, name);
      const entry = directEntry(view, path);
      const about = { path: inside(root, path) };
      if (entry.kind === 'file' && snapshot.git.tracked(path) === 'link') {
        const remedy = `Do not edit it. To get the link: git config core.symlinks true && git checkout -- ${shellWord(about.path)}`;
        return [note('link-as-text', `${about.path} is a link that git checked out as a text file.`, remedy, about)];
      }
      if (entry.kind !== 'link' || view.resolve(path).entry.kind !== 'absent') return [];
      const message = `${about.path} is a dangling link: ${danglingCause(view, path, entry.target)}.`;
      return [problem('dangling-link', message, 'Point it at the real file, or replace it with one.', about)];
    });
  });
}
