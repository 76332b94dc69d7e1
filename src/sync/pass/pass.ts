// One pass over one project, by the cheapest way that gives the right report. It never throws; a failure is part of its
// report.

import { existsSync } from 'node:fs';
import type { Session } from '../../settings/session.ts';
import { type Project, projectAt } from '../project.ts';
import type { Report } from '../report.ts';
import { cachedPass } from './cache.ts';
import { absentReport, failureReport } from './failures.ts';
import { isCalledOff, type PassOptions } from './options.ts';

/** Loaded when first needed: a command that the caches answer has no use for the planner. */
export function planningPasses(): Promise<typeof import('./whole.ts')> {
  return import('./whole.ts');
}

/** Has the whole pass run in another process, if it can. */
type Elsewhere = () => Promise<Report | undefined>;

export async function runPass(
  session: Session,
  project: Project,
  given: PassOptions,
  elsewhere?: Elsewhere,
): Promise<Report> {
  const options: PassOptions = isCalledOff(session, given) ? { ...given, mode: 'preview' } : given;
  try {
    const { focus, mode } = options;
    const quick =
      focus && mode === 'sync'
        ? await (await planningPasses()).focusedPass(session, project, focus, options)
        : cachedPass(session, project, options);
    return quick ?? (await elsewhere?.()) ?? (await (await planningPasses()).wholePass(session, project, options));
  } catch (error) {
    return failureReport(project, error);
  }
}

/** For a folder that may have gone. */
export async function passAt(
  session: Session,
  root: string,
  options: PassOptions,
  elsewhere?: Elsewhere,
): Promise<Report> {
  return existsSync(root) ? runPass(session, projectAt(session.places, root), options, elsewhere) : absentReport(root);
}
