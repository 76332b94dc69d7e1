// How `status` looks in a terminal.

import type { Advised } from '../../advice/advice.ts';
import { type Group, grouped } from '../../advice/groups.ts';
import { groupBy } from '../../basics/collections.ts';
import { needsAttention, type RepositoryStatus } from '../../sync/report.ts';
import { isProblem } from '../../wording/problem.ts';
import { count, listed, shellWord } from '../../wording/words.ts';
import { groupsLines, heaviestLines, problemLines, projectLines } from '../findings.ts';
import { paint, paragraph } from '../output.ts';
import { repositories, toolsLine } from '../reports.ts';
import type { Standing } from './standing.ts';

const MAX_PROBLEMS = 15;
const MAX_NOTES = 3;

const STATE_WORDS: Record<RepositoryStatus['state'], string> = {
  attention: 'with problems',
  unreadable: 'unreadable',
  pending: 'waiting for a sync',
  busy: 'waiting for git',
  synced: 'in sync',
  cleaned: 'cleaned',
  disabled: 'opted out',
  empty: 'with no instruction file',
};

function isFixable({ remedies }: Group): boolean {
  return remedies.some((remedy) => remedy.startsWith('agentsync fix '));
}

function findingLines(home: string, groups: readonly Group[], untried: boolean): string[] {
  const problems = groups.filter(({ worst }) => isProblem(worst));
  const notes = groups.slice(problems.length);
  const shown = [...problems.slice(0, MAX_PROBLEMS), ...notes.slice(0, MAX_NOTES)];
  const unshown = [
    ...(problems.length > MAX_PROBLEMS ? [count(problems.length - MAX_PROBLEMS, 'more problem')] : []),
    ...(notes.length > MAX_NOTES ? [count(notes.length - MAX_NOTES, 'more note')] : []),
  ];
  const remarks = [
    ...(unshown.length > 0 ? [`${listed(unshown)}: agentsync status --all`] : []),
    ...(untried ? ['The daemon is still trying remedies. Ask again in a moment.'] : []),
    ...(problems.filter(isFixable).length > 1
      ? ['To go through the repositories, with a diff and a question for each: agentsync fix']
      : []),
    ...(problems.length > 0 ? ['To accept all that is left, or with DIR and CODE a part of it: agentsync ignore'] : []),
  ];
  return [
    ...groupsLines(home, shown),
    ...(remarks.length > 0 ? ['', ...remarks.flatMap((each) => paragraph(each, 0, 'dim'))] : []),
  ];
}

function isClear(repos: readonly Advised[]): boolean {
  return repos.length > 0 && !repos.some((repo) => needsAttention(repo) || repo.state === 'pending');
}

function summaryLine(repos: readonly Advised[]): string {
  const projects = repos.filter(({ kind }) => kind === 'git' || kind === 'plain');
  const personal = repos.find(({ kind }) => kind === 'personal');
  if (projects.length === 0 && !personal)
    return 'No repositories yet: `agentsync setup` finds them, or `agentsync add DIR`.';
  const byState = groupBy(projects, ({ state }) => state);
  const parts = Object.entries(STATE_WORDS).flatMap(([state, words]) => {
    const amount = byState.get(state as RepositoryStatus['state'])?.length;
    return amount ? `${amount} ${words}` : [];
  });
  const sum = (amountOf: (repo: Advised) => number): number => repos.reduce((total, repo) => total + amountOf(repo), 0);
  const ignored = sum((repo) => repo.ignored?.length ?? 0);
  return [
    ...(isClear(repos) ? ['All clear.'] : []),
    projects.length > 0 ? `${repositories(projects)}: ${parts.join(', ')}.` : 'Only personal instructions.',
    `${count(
      sum(({ bridges }) => bridges),
      'bridge',
    )}${ignored > 0 ? `; ${count(ignored, 'finding')} ignored` : ''}.`,
  ].join(' ');
}

export function statusLines(home: string, standing: Standing, folder?: string, all?: boolean): string[] {
  const { headline, problems, running, hook, served, advice } = standing;
  const { repos = [], open = [] } = advice ?? {};
  const isFull = Boolean(all) || (folder !== undefined && repos.length <= 1);
  const light = `${paint(problems.length === 0 ? 'green' : 'yellow', '●')} `;
  const findings = isFull
    ? repos.flatMap((repo) => projectLines(home, repo))
    : findingLines(home, grouped(repos), open.length > 0);
  // The core tools are a guess, which is worth a line.
  const isAllWell = !isFull && problems.length + findings.length === 0 && isClear(repos) && served.from !== 'core';
  if (isAllWell) return paragraph(`${headline}. ${summaryLine(repos)}`, 2, undefined, light);

  const plugin = hook === 'installed' ? ' The Claude Code plugin is installed.' : '';
  const syncCommand = folder === undefined ? 'agentsync sync' : `agentsync sync ${shellWord(folder)}`;
  const waits = !running && repos.some(({ state }) => state === 'pending');
  return [
    light + paint(undefined, headline),
    ...problems.flatMap(problemLines),
    ...findings,
    ...(waits ? ['', paint('dim', `To make the changes that wait: ${syncCommand}`)] : []),
    ...(all ? heaviestLines(home, repos) : []),
    ...(advice ? ['', ...paragraph(summaryLine(repos)), ...paragraph(toolsLine(served) + plugin, 0, 'dim')] : []),
  ];
}
