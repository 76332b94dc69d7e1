// The command line. Each command is one file in commands/, and only the one that runs is loaded.
import { Command, CommanderError } from 'commander';
import { VERSION } from '../installation.ts';
import { writeOut } from './output.ts';

type Load = () => Promise<{ declare(program: Command): void }>;

/** By heading in the help, then by the commands that a file declares. */
const COMMANDS: Record<string, Record<string, Load>> = {
  'Set up:': {
    setup: () => import('./commands/setup.ts'),
    service: () => import('./commands/service.ts'),
    completion: () => import('./commands/completion.ts'),
    'add remove': () => import('./commands/workspaces.ts'),
    daemon: () => import('./commands/daemon.ts'),
    config: () => import('./commands/config.ts'),
    hook: () => import('./commands/hook.ts'),
    uninstall: () => import('./commands/uninstall.ts'),
  },
  'Look:': {
    status: () => import('./commands/status.ts'),
    explain: () => import('./commands/explain.ts'),
    check: () => import('./commands/check.ts'),
    log: () => import('./commands/log.ts'),
    tools: () => import('./commands/tools.ts'),
    verify: () => import('./commands/verify.ts'),
  },
  'Change:': {
    sync: () => import('./commands/sync.ts'),
    fix: () => import('./commands/fix.ts'),
    approve: () => import('./commands/approve.ts'),
    ignore: () => import('./commands/ignore.ts'),
    undo: () => import('./commands/undo.ts'),
    clean: () => import('./commands/clean.ts'),
    'pause resume': () => import('./commands/pause.ts'),
  },
};

/** With only the command `wanted`, if there is one of that name. Help, completion and a typing mistake need them all. */
async function createProgram(wanted = ''): Promise<Command> {
  const program = new Command('agentsync')
    .description('Keeps AGENTS.md loaded exactly once in every coding agent, across all your repositories.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut })
    .addHelpText('after', '\nExamples:\n  agentsync setup\n  agentsync status\n  agentsync explain ~/code/shop');
  const files = Object.entries(COMMANDS).flatMap(([heading, commands]) =>
    Object.entries(commands).map(([names, load]) => ({ heading, names: names.split(' '), load })),
  );
  const named = files.filter(({ names }) => names.includes(wanted));
  const isVersion = wanted === '--version' || wanted === '-V';
  for (const { heading, load } of named.length > 0 || isVersion ? named : files)
    (await load()).declare(program.commandsGroup(heading));
  return program;
}

export async function runProgram(wanted?: string): Promise<void> {
  try {
    await (await createProgram(wanted)).parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    process.exitCode = error.exitCode === 0 ? 0 : 2;
  }
}
