import { type Command, Option } from 'commander';
import type { DaemonStatus } from '../../daemon/control.ts';
import { jobFor } from '../../service/job.ts';
import {
  installService,
  restartService,
  startService,
  stopService,
  uninstallService,
} from '../../service/lifecycle.ts';
import type { Manager } from '../../service/manager.ts';
import { type ManagerName, managerFor } from '../../service/managers.ts';
import { currentPlaces, type Places } from '../../state/places.ts';
import { exitingWith, withExamples } from '../declare.ts';
import { paragraph, print, shortPath, writeOut } from '../output.ts';
import { repositories } from '../reports.ts';
import { runningHeadline } from '../status/health.ts';

function runningLine(daemon: DaemonStatus): string {
  const advice = daemon.roots.length === 0 ? ' `agentsync add DIR` adds some.' : '';
  return `${runningHeadline(daemon)}, watching ${repositories(daemon.repos)}.${advice}`;
}

async function act(work: (places: Places, manager: Manager) => Promise<string[]>): Promise<number> {
  const places = currentPlaces();
  print(...(await work(places, managerFor(places))).flatMap((line) => paragraph(line)));
  return 0;
}

/** Installs the service, and says how that went. */
export async function installed(places: Places, manager: Manager): Promise<string[]> {
  const daemon = await installService(places, manager);
  const endsWithLogin = manager.name === 'systemd' && process.env.SSH_CONNECTION;
  return [
    `Installed ${shortPath(places.home, manager.file)}. It starts whenever you log in.`,
    ...(endsWithLogin ? ['To keep it running after you log out: loginctl enable-linger "$USER"'] : []),
    runningLine(daemon),
  ];
}

function install(): Promise<number> {
  return act(installed);
}

function uninstall(): Promise<number> {
  return act(async (places, manager) => [
    (await uninstallService(places, manager)) ? 'The service is removed.' : 'The service was not installed.',
    'The bridges are still in your repositories. `agentsync clean` removes them, and `agentsync uninstall` everything.',
  ]);
}

function start(): Promise<number> {
  return act(async (places, manager) => [runningLine(await startService(places, manager))]);
}

function restart(): Promise<number> {
  return act(async (places, manager) => [runningLine(await restartService(places, manager))]);
}

function stop(): Promise<number> {
  return act(async (places, manager) => {
    await stopService(places, manager);
    return ['The service is stopped until `agentsync service start`, or your next login.'];
  });
}

function printDefinition(options: { for?: ManagerName }): number {
  const places = currentPlaces();
  writeOut(managerFor(places, options.for).define(jobFor(places)));
  return 0;
}

export function declare(service: Command): void {
  withExamples(service, ['service install', 'service print --for launchd']);
  service.command('install').description('start the daemon now and at each login').action(exitingWith(install));
  service.command('uninstall').description('stop the service and remove it').action(exitingWith(uninstall));
  service.command('start').description('start it, unless it is running').action(exitingWith(start));
  service.command('stop').description('stop it until the next login').action(exitingWith(stop));
  service.command('restart').description('stop it and start it').action(exitingWith(restart));
  service
    .command('print')
    .description('print the unit or plist that install would write')
    .addOption(new Option('--for <manager>', "by default, this system's").choices(['systemd', 'launchd']))
    .action(exitingWith(printDefinition));
}
