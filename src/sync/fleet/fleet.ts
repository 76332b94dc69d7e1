// Passes over every project under some folders.

import { resolve } from 'node:path';
import { unique } from '../../basics/collections.ts';
import { newId } from '../../basics/ids.ts';
import { chain, expandHome, isWithin } from '../../basics/paths.ts';
import type { Session } from '../../settings/session.ts';
import type { Places } from '../../state/places.ts';
import type { PassOptions } from '../pass/options.ts';
import { runPass } from '../pass/pass.ts';
import { type Project, projectAt, rootNamed, rootOrPath, rootsNamed } from '../project.ts';
import type { Report } from '../report.ts';
import { Dispatcher, diskApart } from './dispatcher.ts';
import { type Pass, PassQueue } from './queue.ts';

export interface Territory {
  roots: readonly string[];
  /** Whether the user-level files are part of it. */
  personal: boolean;
  /** False leaves out the worktrees that lie elsewhere. */
  worktrees?: boolean;
  except?: readonly string[];
}

export interface Progress {
  done: number;
  total: number;
}

export function personalProject({ places }: Pick<Session, 'places'>): Project {
  return { root: places.home, kind: 'personal' };
}

/** A folder on a slow disk is left for its pass to look at. */
function unlessSlow(places: Places, named: string, rootFor: typeof rootNamed): string {
  const path = resolve(expandHome(places.home, named));
  return diskApart(places, path) ? path : rootFor(places, named);
}

/**
 * A workspace that is not there stays in the list, to be reported: its disk may only be unplugged. One that is `known`
 * to be a root is not looked at.
 */
export function configuredRoots({ places, settings }: Session, known: readonly string[] = []): string[] {
  return settings.workspaces.map(
    (named) => known.find((root) => root === expandHome(places.home, named)) ?? unlessSlow(places, named, rootOrPath),
  );
}

/** The folders named; by default every workspace, or with none the current repository. */
export function territoryOf(session: Session, named: readonly string[]): Territory {
  const { places } = session;
  const roots =
    named.length > 1 ? unique(named.map((each) => unlessSlow(places, each, rootNamed))) : rootsNamed(places, named);
  if (roots.length > 0) return { roots, personal: roots.includes(places.home) };
  const configured = configuredRoots(session);
  if (configured.length > 0) return { roots: configured, personal: true };
  // Unasked, we do not go through a whole home folder just because that is where the shell is.
  return {
    roots: rootsNamed(places, ['.']).filter((root) => projectAt(places, root).kind !== 'workspace'),
    personal: true,
  };
}

/** `onReport` is also told how many projects have been found so far, and how many of those are done. */
export async function passOver(
  session: Session,
  { roots, personal, worktrees = true, except = [] }: Territory,
  given: PassOptions,
  onReport: (report: Report, progress: Progress) => void = () => {},
): Promise<Report[]> {
  if (roots.length === 0 && !personal) return [];
  const options = { step: newId(), ...given, absent: new Set<string>() };
  const own = personal ? [await runPass(session, personalProject(session), options)] : [];
  options.absent.clear();
  for (const report of own) onReport(report, { done: 0, total: roots.length });

  using dispatcher = new Dispatcher();
  const isWanted = (root: string): boolean => !except.some((folder) => isWithin(folder, root));
  const nestedIn = ({ path, nested }: Report): string[] =>
    nested.filter((each) => isWanted(each) && (worktrees || isWithin(path, each)));
  const reports = new Map<string, Report>();
  /** Each project that has no report yet, and those inside it that wait for that. */
  const unfinished = new Map<string, string[]>();
  let done = 0;
  const finished = Promise.withResolvers<void>();

  // Parents come before what is inside them, since a tool also loads the files above a repository.
  const offer = (root: string): void => {
    const parent = chain('/', root).find((above) => above !== root && unfinished.has(above));
    if (parent) unfinished.get(parent)?.push(root);
    else queue.add(root, 'whenever');
  };
  const discover = (found: readonly string[], released: readonly string[] = []): void => {
    const fresh = unique(found).filter((root) => !unfinished.has(root) && !reports.has(root));
    for (const root of fresh) unfinished.set(root, []);
    [...released, ...fresh].forEach(offer);
    if (unfinished.size === 0) finished.resolve();
  };
  const pass: Pass = async (root, urgency, standAside) => {
    const report = await dispatcher.pass(session, { root, options, urgency, backlog: unfinished.size }, standAside);
    if (report.changes.length > 0) options.absent.clear();
    for (const other of report.disturbed)
      await dispatcher.pass(session, { root: other, options: { ...options, mode: 'sync', explicit: false }, urgency });
    const inner = unfinished.get(root);
    unfinished.delete(root);
    reports.set(root, report);
    discover(nestedIn(report), inner);
    if (report.kind !== 'workspace') done++;
    onReport(report, { done, total: done + unfinished.size });
  };
  const queue = new PassQueue((...turn) => pass(...turn).catch(finished.reject));
  const order = new Set(roots.toSorted().filter(isWanted));
  discover([...order]);
  await finished.promise;

  // In the order of finding them, had each pass waited for the one before.
  for (const root of order) for (const each of nestedIn(reports.get(root) as Report)) order.add(each);
  return [...own, ...[...order].map((root) => reports.get(root) as Report)];
}
