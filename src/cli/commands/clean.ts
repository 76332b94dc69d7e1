import type { Command } from 'commander';
import { nudge } from '../../daemon/control.ts';
import { openSession } from '../../settings/session.ts';
import { passOver, territoryOf } from '../../sync/fleet/fleet.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

async function clean(folders: string[], options: ReportingOptions): Promise<number> {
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

export function declare(command: Command): void {
  reporting(withExamples(command, ['clean .'])).action(exitingWith(clean));
}
