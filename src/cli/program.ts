// The command line. Each command's code is in commands/, and is loaded only when it runs.
import { Command } from 'commander';
import { VERSION } from '../installation.ts';
import { command, lazily, reporting } from './declare.ts';
import { declareHook } from './declare-hook.ts';
import { declareService } from './declare-service.ts';
import { declareVerify } from './declare-verify.ts';
import { writeOut } from './output.ts';

function declareLooking(program: Command): void {
  program.commandsGroup('Look:');
  reporting(program, 'status [dir]', "the daemon's health, then what needs attention", ['status', 'status ~/code/shop'])
    .option('--all', 'show every problem and note')
    .action(lazily(() => import('./commands/status.ts'), 'status'));
  reporting(program, 'explain [dir]', 'what each tool loads when started in a folder, and why', [
    'explain',
    'explain packages/api --tool claude --print',
  ])
    .option('--tool <id>', 'only this tool, as id or id@version')
    .option('--print', 'print the text that the tool receives')
    .action(lazily(() => import('./commands/explain.ts'), 'explain'));
  reporting(program, 'check [dirs...]', 'for CI: fail on what a hidden bridge cannot mend', ['check']).action(
    lazily(() => import('./commands/check.ts'), 'check'),
  );
  reporting(program, 'log [id]', 'every change; with an id, that change and its diff', [
    'log --repo . --since 2h --diff',
    'log 3f9a1c07be',
  ])
    .option('-f, --follow', 'keep printing new changes')
    .option('--repo <dir>', 'only changes in this folder')
    .option('--since <when>', 'such as 30m, 2h, 7d, yesterday or 2027-01-31')
    .option('-n, --limit <count>', 'at most this many (default: 50; all with --since or --json)')
    .option('--diff', 'show what each change did')
    .action(lazily(() => import('./commands/log.ts'), 'log'));
  reporting(program, 'tools', 'the tools that are known, detected and served', ['tools']).action(
    lazily(() => import('./commands/tools.ts'), 'tools'),
  );
}

function declareChanging(program: Command): void {
  program.commandsGroup('Change:');
  reporting(program, 'sync [dirs...]', 'one pass; by default over every workspace', ['sync', 'sync . --dry-run'])
    .option('--dry-run', 'show the changes without making them')
    .action(lazily(() => import('./commands/sync.ts'), 'sync'));
  reporting(program, 'fix [dirs...]', 'show, then make, the edits of your own files that would help', [
    'fix .',
    'fix --yes',
  ])
    .option('-y, --yes', 'make the edits without asking')
    .option('--dry-run', 'only show them')
    .action(lazily(() => import('./commands/fix.ts'), 'fix'));
  reporting(program, 'undo [id]', 'take back a change; by default the latest step', ['undo', 'undo 3f9a1c07be']).action(
    lazily(() => import('./commands/undo.ts'), 'undo'),
  );
  reporting(program, 'clean [dirs...]', 'remove all bridges, and stay out until the next sync', ['clean .']).action(
    lazily(() => import('./commands/clean.ts'), 'clean'),
  );
  reporting(program, 'pause', 'have the daemon write nothing', ['pause']).action(
    lazily(() => import('./commands/pause.ts'), 'pause'),
  );
  reporting(program, 'resume', 'end a pause', ['resume']).action(lazily(() => import('./commands/pause.ts'), 'resume'));
}

function declareSettings(program: Command): void {
  reporting(program, 'add <dirs...>', 'keep a repository, or a folder of them, in sync', ['add ~/code']).action(
    lazily(() => import('./commands/workspaces.ts'), 'add'),
  );
  reporting(program, 'remove <dirs...>', 'stop keeping a workspace in sync, and clean it', ['remove ~/code --keep'])
    .option('--keep', 'leave the bridges in place')
    .action(lazily(() => import('./commands/workspaces.ts'), 'remove'));
  command(program, 'daemon [dirs...]', 'watch in the foreground; by default every workspace', ['daemon ~/code']).action(
    lazily(() => import('./commands/daemon.ts'), 'daemon'),
  );

  const config = command(program, 'config', 'read and change the settings', [
    'config set tools claude,gemini',
    'config set strategies.claude import',
    'config unset tools',
  ]);
  const configCommands = (): Promise<typeof import('./commands/config.ts')> => import('./commands/config.ts');
  reporting(config, 'get [key]', 'print one setting, or all').action(lazily(configCommands, 'get'));
  command(config, 'set <key> <value>', 'change a setting').action(lazily(configCommands, 'set'));
  command(config, 'unset <key>', 'return a setting to its default').action(lazily(configCommands, 'unset'));
  reporting(config, 'path', "print the settings file's path").action(lazily(configCommands, 'path'));
  command(config, 'edit', 'open the settings in $EDITOR').action(lazily(configCommands, 'edit'));
}

export function createProgram(): Command {
  const program = new Command('agentsync')
    .description('Keeps AGENTS.md loaded exactly once in every coding agent, across all your repositories.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({ writeOut })
    .addHelpText('after', '\nExamples:\n  agentsync setup\n  agentsync status\n  agentsync explain ~/code/shop');
  program.commandsGroup('Set up:');
  declareService(program);
  declareSettings(program);
  declareHook(program);
  declareLooking(program);
  declareVerify(program);
  declareChanging(program);
  return program;
}
