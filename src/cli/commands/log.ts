import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { realFolder, rootOf } from '../../repo/project.ts';
import { recall } from '../../store/history.ts';
import { entriesBackwards, type LogEntry, liveLogFile } from '../../store/log.ts';
import { currentPlaces, type Places } from '../../store/places.ts';
import { entryWithId } from '../../sync/undo.ts';
import { Refusal } from '../../text/errors.ts';
import { isWithin } from '../../text/paths.ts';
import { jsonLine, paint, print, shortPath } from '../output.ts';

interface LogOptions {
  follow?: boolean;
  repo?: string;
  since?: string;
  limit?: string;
  diff?: boolean;
  json?: boolean;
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

async function printEntries(places: Places, entries: readonly LogEntry[], { json, diff }: LogOptions): Promise<void> {
  const diffs = diff && !json ? await import('../diffs.ts') : undefined;
  const linesOf = (entry: LogEntry): string[] => {
    if (json) return [jsonLine(entry)];
    if (!diffs) return [lineOf(places.home, entry)];
    const [before, after] = [recall(places, entry.before), recall(places, entry.after)];
    return [
      lineOf(places.home, entry),
      ...(before && after ? diffs.diffLines(entry.path, before, after) : ['(no longer in history)']),
      '',
    ];
  };
  for (let from = 0; from < entries.length; from += BATCH)
    print(
      entries
        .slice(from, from + BATCH)
        .flatMap(linesOf)
        .join('\n'),
    );
}

async function follow(
  places: Places,
  last: string | undefined,
  wanted: (entry: LogEntry) => boolean,
  options: LogOptions,
): Promise<never> {
  const { watch } = await import('chokidar');
  let printed = last;
  const catchUp = (): void => {
    const fresh: LogEntry[] = [];
    for (const entry of entriesBackwards(places)) {
      if (entry.id === printed) break;
      fresh.push(entry);
    }
    printed = fresh[0]?.id ?? printed;
    void printEntries(places, fresh.reverse().filter(wanted), options);
  };
  watch(liveLogFile(places)).on('all', catchUp).on('ready', catchUp);
  return new Promise(() => {});
}

export async function log(id: string | undefined, options: LogOptions): Promise<number> {
  const places = currentPlaces();
  if (id !== undefined) {
    await printEntries(places, [entryWithId({ places }, id)], { ...options, diff: true });
    return 0;
  }
  const since = options.since === undefined ? 0 : timeOf(options.since);
  const limit =
    options.limit === undefined
      ? options.since || options.json
        ? Number.POSITIVE_INFINITY
        : DEFAULT_LIMIT
      : Number(options.limit);
  if (!(limit >= 0)) throw new Refusal(`--limit: expected a number, not "${options.limit}".`);
  // The log outlives a repository.
  const repo =
    options.repo &&
    (existsSync(options.repo) ? rootOf(places, realFolder(places, options.repo)) : resolve(options.repo));
  const wanted = (entry: LogEntry): boolean => (!repo || isWithin(repo, entry.repo)) && Date.parse(entry.time) >= since;

  const [latest] = entriesBackwards(places);
  const entries: LogEntry[] = [];
  for (const entry of entriesBackwards(places, repo && `"repo":${JSON.stringify(repo).slice(0, -1)}`)) {
    if (entries.length >= limit || Date.parse(entry.time) < since - DISORDER_MS) break;
    if (wanted(entry)) entries.push(entry);
  }
  await printEntries(places, entries.reverse(), options);
  if (options.follow) return follow(places, latest?.id, wanted, options);
  if (entries.length === 0 && !options.json) print(latest ? 'No changes match.' : 'No changes yet.');
  return 0;
}
