import { passOver, territoryOf } from '../../sync/fleet.ts';
import { openSession } from '../../sync/session.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

export async function sync(folders: string[], options: ReportingOptions): Promise<number> {
  const session = openSession({ readOnly: options.dryRun });
  const mode = options.dryRun ? 'preview' : 'sync';
  return printPasses(
    session,
    await passOver(session, territoryOf(session, folders), { mode, explicit: true, trigger: 'sync' }),
    options,
  );
}
