import type { Command } from 'commander';
import { openSession } from '../../settings/session.ts';
import { passOver, territoryOf } from '../../sync/fleet/fleet.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { withProgress } from '../progress.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

async function sync(folders: string[], options: ReportingOptions): Promise<number> {
  const session = openSession({ readOnly: options.dryRun });
  const mode = options.dryRun ? 'preview' : 'sync';
  const reports = await withProgress((tell) =>
    passOver(session, territoryOf(session, folders), { mode, explicit: true, trigger: 'sync' }, (_, progress) =>
      tell(progress),
    ),
  );
  return printPasses(session, reports, options);
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['sync', 'sync . --dry-run']))
    .option('--dry-run', 'show the changes without making them')
    .action(exitingWith(sync));
}
