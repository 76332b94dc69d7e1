import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { unique } from '../../basics/collections.ts';
import { Refusal } from '../../basics/errors.ts';
import { isWithin } from '../../basics/paths.ts';
import { nudge } from '../../daemon/control.ts';
import { openSettings } from '../../settings/editor.ts';
import { openSession } from '../../settings/session.ts';
import { configuredRoots, passOver } from '../../sync/fleet/fleet.ts';
import { rootOrPath } from '../../sync/project.ts';
import { listed } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { paragraph, print, shortPath } from '../output.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

async function remove(folders: string[], options: ReportingOptions & { keep?: boolean }): Promise<number> {
  const session = openSession();
  const { places, settings } = session;
  const roots = unique(folders.map((folder) => rootOrPath(places, folder)));
  const known = configuredRoots(session);
  for (const root of roots.filter((each) => !known.includes(each))) {
    const around = known.find((workspace) => isWithin(workspace, root));
    const advice = around
      ? `It is inside ${around}; \`agentsync clean\` there keeps agentsync out of it.`
      : `The workspaces are: ${listed(known, 10) || 'none'}.`;
    throw new Refusal(`${root} is not a workspace. ${advice}`);
  }
  openSettings(places.settingsFile).set(
    'workspaces',
    settings.workspaces.filter((_, index) => !roots.includes(known[index] ?? '')),
  );

  const territory = {
    roots: options.keep ? [] : roots.filter((root) => existsSync(root)),
    personal: false,
    except: known.filter((root) => !roots.includes(root)),
  };
  const reports = await passOver(session, territory, { mode: 'clean', explicit: true, trigger: 'remove' });
  await nudge(places);
  const exitCode = options.keep && !options.json ? 0 : printPasses(session, reports, options);
  if (!options.json) print(...paragraph(`Removed ${listed(roots.map((root) => shortPath(places.home, root)))}.`));
  return exitCode;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['remove ~/code --keep']))
    .option('--keep', 'leave the bridges in place')
    .action(exitingWith(remove));
}
