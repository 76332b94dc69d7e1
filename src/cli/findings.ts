// How findings look in a terminal.

import { homedir } from 'node:os';
import type { Advised } from '../advice/advice.ts';
import { type Group, worstFirst } from '../advice/groups.ts';
import type { Report } from '../sync/report.ts';
import { BUILT_IN_TOOLS } from '../tools/index.ts';
import { printableCommand } from '../wording/printable.ts';
import { isProblem, type Problem } from '../wording/problem.ts';
import { aboutTokens, count, listed } from '../wording/words.ts';
import { paint, paragraph, shortPath, width } from './output.ts';

const MAX_REMEDIES = 4;
const MAX_HEAVIEST = 5;

function nameOf(home: string, { path, kind }: Pick<Report, 'path' | 'kind'>): string {
  return kind === 'personal' ? 'Personal instructions' : shortPath(home, path);
}

export function titleOf(home: string, project: Pick<Report, 'path' | 'kind'>): string {
  return paint('bold', nameOf(home, project));
}

/** A command stays on one line, to be pasted, also where it ends a sentence. */
function remedyLines(remedy: string): string[] {
  const words = remedy.replaceAll(` ${homedir()}/`, ' ~/');
  const start = words.search(/(?<=^|: )(agentsync|git|printf|rm|systemctl) /);
  const short = start < 0 ? words : words.slice(0, start) + printableCommand(words.slice(start));
  const line = `→ ${short}`;
  if (start === 0 || line.length + 4 <= width()) return [`    ${paint('cyan', line)}`];
  if (start < 0) return paragraph(line, 4, 'cyan');
  return [...paragraph(`→ ${short.slice(0, start - 1)}`, 4, 'cyan'), `      ${paint('cyan', short.slice(start))}`];
}

function messageLines(finding: Problem, message: string = finding.message): string[] {
  return paragraph(message, 4, undefined, isProblem(finding) ? paint('red', '  ✗ ') : paint('dim', '  · '));
}

export function problemLines(finding: Problem): string[] {
  return [...messageLines(finding), ...remedyLines(finding.remedy)];
}

/** Every finding of one project, each with the code that `ignore` takes. */
export function projectLines(home: string, repo: Advised): string[] {
  const coded = ({ message, code }: Problem): string => `${message} [${code}]`;
  const lines = [
    ...repo.problems.toSorted(worstFirst).flatMap((each) => problemLines({ ...each, message: coded(each) })),
    ...(repo.ignored ?? [])
      .toSorted(worstFirst)
      .flatMap((each) => paragraph(`ignored: ${coded(each)}`, 4, 'dim', paint('dim', '  - '))),
  ];
  return lines.length > 0 ? ['', titleOf(home, repo), ...lines] : [];
}

function headingOf(home: string, { repos }: Group): string {
  const names = listed(
    repos.map((repo) => nameOf(home, repo)),
    3,
  );
  return repos.length > 1 ? `${count(repos.length, 'repository', 'repositories')}: ${names}` : names;
}

function groupLines(home: string, { worst, repos, size, otherTools, isUniform, remedies }: Group): string[] {
  const where = repos.length > 1 ? `That is in ${nameOf(home, repos[0])}, and there` : 'There';
  const names = otherTools.map((id) => BUILT_IN_TOOLS.find((tool) => tool.id === id)?.name ?? id);
  const also = names.length > 0 ? `, also for ${listed(names)}` : '';
  const likeIt = isUniform ? '' : ` ${where} ${size > 2 ? 'are' : 'is'} ${size - 1} more like it${also}.`;
  const left = remedies.length - MAX_REMEDIES;
  return [
    ...messageLines(worst, `${worst.message}${likeIt} [${worst.code}]`),
    ...remedies.slice(0, MAX_REMEDIES).flatMap(remedyLines),
    ...(left > 0 ? [paint('dim', `    and ${count(left, 'more remedy', 'more remedies')}`)] : []),
  ];
}

export function heaviestLines(home: string, repos: readonly Advised[]): string[] {
  const lines = repos
    .flatMap((repo) => (repo.heaviest ? { repo, ...repo.heaviest } : []))
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_HEAVIEST)
    .flatMap(({ repo, tool, bytes, tokens }) =>
      paragraph(`${nameOf(home, repo)}: ${count(bytes, 'byte')} (${aboutTokens(tokens)}) in ${tool}`, 2),
    );
  return lines.length > 0 ? ['', paint('bold', 'Most text at every start'), ...lines] : [];
}

export function groupsLines(home: string, groups: readonly Group[]): string[] {
  const headings = groups.map((group) => headingOf(home, group));
  return groups.flatMap((group, index) => [
    ...(headings[index] === headings[index - 1] ? [] : ['', ...paragraph(headingOf(home, group), 0, 'bold')]),
    ...groupLines(home, group),
  ]);
}
