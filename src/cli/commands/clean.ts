import { nudge } from '../../daemon/control.ts';
import { passOver, territoryOf } from '../../sync/fleet.ts';
import { openSession } from '../../sync/session.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

export async function clean(folders: string[], options: ReportingOptions): Promise<number> {
  const session = openSession();
  const reports = await passOver(session, territoryOf(session, folders), {
    mode: 'clean',
    explicit: true,
    trigger: 'clean',
  });
  await nudge(session.places);
  const exitCode = printPasses(session, reports, options);
  return reports.some(({ state }) => state === 'busy') ? 1 : exitCode;
}
