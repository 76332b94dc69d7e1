import type { Command } from 'commander';
import { ask } from '../../daemon/control.ts';
import { openSettings } from '../../settings/editor.ts';
import { openSession } from '../../settings/session.ts';
import { configuredRoots, passOver } from '../../sync/fleet/fleet.ts';
import { rootsNamed } from '../../sync/project.ts';
import { listed } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { paragraph, print, shortPath } from '../output.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';
import { startCommand } from '../status/health.ts';

async function add(folders: string[], options: ReportingOptions): Promise<number> {
  const session = openSession();
  const { places, settings } = session;
  const roots = rootsNamed(places, folders);
  const known = configuredRoots(session);
  const exitCode = printPasses(
    session,
    await passOver(session, { roots, personal: false }, { mode: 'sync', explicit: true, trigger: 'add' }),
    options,
  );
  openSettings(places.settingsFile).set('workspaces', [
    ...settings.workspaces,
    ...roots.filter((root) => !known.includes(root)),
  ]);
  if (options.json) return exitCode;
  const watching =
    (await ask(places, 'status')) === 'absent' ? ` No daemon is running: \`${startCommand(places)}\` starts one.` : '';
  print(...paragraph(`Added ${listed(roots.map((root) => shortPath(places.home, root)))}.${watching}`));
  return exitCode;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['add ~/code'])).action(exitingWith(add));
}
