import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Refusal } from '../../basics/errors.ts';
import { isWithin } from '../../basics/paths.ts';
import { entryFromHistory } from '../../state/history.ts';
import { entriesBackwards, entriesForwards, entryWithId, type LogEntry } from '../../state/log.ts';
import { liveLogFile } from '../../state/log-files.ts';
import { currentPlaces, type Places } from '../../state/places.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { jsonLine, paint, print, shortPath } from '../output.ts';

interface LogOptions {
  follow?: boolean;
  repo?: string;
  since?: string;
  limit?: string;
  diff?: boolean;
  json?: boolean;
}

interface Query {
  repo?: string;
  since?: number;
  limit?: number;
}

const DEFAULT_LIMIT = 50;
const BATCH = 1000;
const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
/** Processes that log at once can put their lines a little out of order. */
const DISORDER_MS = 1000;

function timeOf(when: string): number {
  const [, amount, unit = ''] = /^(\d+) ?(s|m|h|d|w)(?:ec|econd|in|inute|our|ay|eek)?s?(?: ago)?$/.exec(when) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNIT_MS[unit] ?? 0);
  const daysBack = ['today', 'yesterday'].indexOf(when);
  if (daysBack >= 0) return new Date().setHours(-24 * daysBack, 0, 0, 0);
  // A bare date would be read as UTC.
  const time = /^\d{4}-\d\d-\d\d/.test(when) ? Date.parse(when.length === 10 ? `${when}T00:00` : when) : Number.NaN;
  if (Number.isNaN(time))
    throw new Refusal(`--since: expected a span such as 30m, 2h or 7d, or a date such as 2027-01-31, not "${when}".`);
  return time;
}

function localTime(iso: string): string {
  const date = new Date(iso);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 19).replace('T', ' ');
}

function lineOf(home: string, { id, time, action, repo, path, tool, strategy, reason }: LogEntry): string {
  const file = shortPath(home, resolve(repo, path));
  const what = tool && strategy ? `${strategy} for ${tool}: ` : '';
  return `${paint('dim', localTime(time))}  ${paint('yellow', id)}  ${paint(undefined, `${action.padEnd(7)} ${file}`)}  ${paint('dim', `(${what}${reason})`)}`;
}

/** Returns the last of them. */
async function printEntries(
  places: Places,
  entries: Iterable<LogEntry>,
  { json, diff }: LogOptions,
): Promise<LogEntry | undefined> {
  const diffs = diff && !json ? await import('../diffs.ts') : undefined;
  const linesOf = (entry: LogEntry): string[] => {
    if (json) return [jsonLine(entry)];
    if (!diffs) return [lineOf(places.home, entry)];
    const [before, after] = [entryFromHistory(places, entry.before), entryFromHistory(places, entry.after)];
    return [
      lineOf(places.home, entry),
      ...(before && after ? diffs.diffLines(entry.path, before, after, entry) : ['(no longer in history)']),
      '',
    ];
  };
  let last: LogEntry | undefined;
  const batch: string[] = [];
  for (last of entries) if (batch.push(linesOf(last).join('\n')) >= BATCH) print(...batch.splice(0));
  print(...batch);
  return last;
}

function isWanted({ repo, since }: Query, entry: LogEntry): boolean {
  return (!repo || isWithin(repo, entry.repo)) && (since === undefined || Date.parse(entry.time) >= since);
}

/** Oldest first. */
function* entriesFor(places: Places, query: Query): Generator<LogEntry> {
  const { repo, since, limit } = query;
  const needle = repo && `"repo":${JSON.stringify(repo).slice(0, -1)}`;
  if (since === undefined && limit === undefined) {
    for (const entry of entriesForwards(places, needle)) if (isWanted(query, entry)) yield entry;
    return;
  }
  const entries: LogEntry[] = [];
  for (const entry of entriesBackwards(places, needle)) {
    if (entries.length === limit || (since !== undefined && Date.parse(entry.time) < since - DISORDER_MS)) break;
    if (isWanted(query, entry)) entries.push(entry);
  }
  yield* entries.reverse();
}

async function follow(places: Places, query: Query, seen: (string | undefined)[], options: LogOptions): Promise<never> {
  const { watch } = await import('chokidar');
  let marks = seen;
  const catchUp = (): void => {
    const fresh: LogEntry[] = [];
    for (const entry of entriesBackwards(places)) {
      if (marks.includes(entry.id)) break;
      fresh.push(entry);
    }
    if (fresh[0]) marks = [fresh[0].id];
    void printEntries(
      places,
      fresh.reverse().filter((entry) => isWanted(query, entry)),
      options,
    );
  };
  watch(liveLogFile(places)).on('all', catchUp).on('ready', catchUp);
  return new Promise(() => {});
}

async function queryOf(places: Places, { repo, since, limit, json }: LogOptions): Promise<Query> {
  if (limit !== undefined && !/^\d+$/.test(limit))
    throw new Refusal(`--limit: expected a whole number, not "${limit}".`);
  return {
    // The log outlives a repository.
    repo: repo && (await import('../../sync/project.ts')).rootOrPath(places, repo),
    since: since === undefined ? undefined : timeOf(since),
    limit: limit !== undefined ? Number(limit) : since || json ? undefined : DEFAULT_LIMIT,
  };
}

async function log(id: string | undefined, options: LogOptions): Promise<number> {
  const places = currentPlaces();
  if (id !== undefined) {
    await printEntries(places, [entryWithId(places, id)], { ...options, diff: true });
    return 0;
  }
  const query = await queryOf(places, options);
  const [latest] = entriesBackwards(places);
  const last = await printEntries(places, entriesFor(places, query), options);
  if (options.follow) return follow(places, query, [latest?.id, last?.id], options);
  if (!last && !options.json) print(latest ? 'No changes match.' : 'No changes yet.');
  return 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['log --repo . --since 2h --diff', 'log 3f9a1c07be']))
    .option('-f, --follow', 'keep printing new changes')
    .option('--repo <dir>', 'only changes in this folder')
    .option('--since <when>', 'such as 30m, 2h, 7d, yesterday or 2027-01-31')
    .option('-n, --limit <count>', 'at most this many (default: 50; all with --since or --json)')
    .option('--diff', 'show what each change did')
    .action(exitingWith(log));
}
