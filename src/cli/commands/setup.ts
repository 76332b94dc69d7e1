import { isatty } from 'node:tty';
import type { Command } from 'commander';
import { Refusal } from '../../basics/errors.ts';
import { ask, nudge } from '../../daemon/control.ts';
import { hookedTool } from '../../hooks/client.ts';
import { requireGit, WITHOUT_A_MANAGER } from '../../service/lifecycle.ts';
import { managerFor } from '../../service/managers.ts';
import { openSettings } from '../../settings/editor.ts';
import { openSession, resumeSession, servedBy } from '../../settings/session.ts';
import type { Places } from '../../state/places.ts';
import { configuredRoots } from '../../sync/fleet/fleet.ts';
import { rootsNamed } from '../../sync/project.ts';
import { listed } from '../../wording/words.ts';
import { exitingWith, withExamples } from '../declare.ts';
import { isTerminal, outliveClosedPipe, shortPath } from '../output.ts';
import { toolsLine } from '../reports.ts';
import { offerPlugin, offerSettings } from '../setup/consent.ts';
import { type Dialogue, plainDialogue, promptingDialogue } from '../setup/dialogue.ts';
import { preview, syncAll } from '../setup/first-sync.ts';
import { chooseRoots } from '../setup/folders.ts';
import { offerHooks } from '../setup/hooks.ts';
import { startCommand } from '../status/health.ts';
import { installed } from './service.ts';

/** Returns the last line of the setup. */
async function startDaemon(places: Places, dialogue: Dialogue, wantsService: boolean): Promise<string> {
  const answer = await ask(places, 'status');
  if (typeof answer === 'object' && !(answer.managed && wantsService)) {
    await nudge(places);
    return `The daemon that is already running (pid ${answer.pid}) carries on.`;
  }
  const manager = managerFor(places);
  const obstacle = manager.obstacle();
  if (obstacle && wantsService) return `${obstacle} ${WITHOUT_A_MANAGER}`;
  const question = `Keep them in sync from now on, with a ${manager.name} user service?`;
  if (!wantsService || (answer === 'absent' && (await dialogue.ask?.confirm(question, true)) === false))
    return `Nothing is watching for changes yet. \`${startCommand(places)}\` starts the daemon.`;
  const lines = await dialogue.during('Starting the service', () => installed(places, manager));
  dialogue.say(lines.slice(0, -1).join(' '));
  return lines.at(-1) ?? '';
}

interface Options {
  yes?: boolean;
  service: boolean;
  toolSettings: boolean;
}

async function setup(folders: string[], { yes, service, toolSettings }: Options): Promise<number> {
  if (!yes && !(isTerminal && isatty(0)))
    throw new Refusal('setup asks questions, and this is not a terminal. Add --yes to take the defaults.');
  outliveClosedPipe();
  requireGit();
  const current = openSession({ readOnly: true });
  const { places } = current;
  const named = rootsNamed(places, folders);
  const dialogue = yes ? plainDialogue() : await promptingDialogue();

  const known = configuredRoots(current);
  const chosen = named.length > 0 ? named : await chooseRoots(current, dialogue.ask);
  const added = chosen.filter((root) => !known.includes(root));
  const roots = [...known, ...added];
  const looking = resumeSession({ ...current, settings: { ...current.settings, workspaces: roots } });
  const names = roots.map((root) => shortPath(places.home, root));
  dialogue.say(`Workspaces: ${listed(names, 10)}.`);
  dialogue.say(toolsLine(servedBy(looking)));
  if (toolSettings) await offerSettings(looking, roots, dialogue);
  const offered = toolSettings ? await offerHooks(looking, roots, dialogue) : [];
  if (!offered.includes(hookedTool())) await offerPlugin(looking, dialogue);

  const previewed = await preview(looking, roots, dialogue);
  const isNews = added.length > 0 || previewed.some(({ changes }) => changes.length > 0);
  if (isNews && (await dialogue.ask?.confirm('Go ahead?', true)) === false) {
    dialogue.end('No repository was changed.');
    return 0;
  }
  const session = openSession();
  if (added.length > 0) openSettings(places.settingsFile).set('workspaces', [...session.settings.workspaces, ...added]);
  const succeeded = await syncAll(session, roots, previewed, dialogue);
  dialogue.end(await startDaemon(places, dialogue, service));
  return succeeded ? 0 : 1;
}

export function declare(command: Command): void {
  withExamples(command, ['setup', 'setup ~/code --yes'])
    .option('-y, --yes', "ask nothing, and make the recommended edits of the tools' own settings")
    .option('--no-tool-settings', "leave the tools' own settings and hooks alone")
    .option('--no-service', 'do not install the service')
    .action(exitingWith(setup));
}
