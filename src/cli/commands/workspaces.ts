import { existsSync } from 'node:fs';
import { ask, nudge } from '../../daemon/control.ts';
import { rootOrPath, rootsNamed } from '../../repo/project.ts';
import { openSettings } from '../../store/settings-editor.ts';
import { configuredRoots, passOver } from '../../sync/fleet.ts';
import { openSession } from '../../sync/session.ts';
import { unique } from '../../text/collections.ts';
import { Refusal } from '../../text/errors.ts';
import { isWithin } from '../../text/paths.ts';
import { listed } from '../../text/words.ts';
import { paragraph, print, shortPath } from '../output.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

export async function add(folders: string[], options: ReportingOptions): Promise<number> {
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
    (await ask(places, 'status')) === 'absent' ? ' No daemon is running: `agentsync service install` starts one.' : '';
  print(...paragraph(`Added ${listed(roots.map((root) => shortPath(places.home, root)))}.${watching}`));
  return exitCode;
}

export async function remove(folders: string[], options: ReportingOptions & { keep?: boolean }): Promise<number> {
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
