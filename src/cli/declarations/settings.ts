import type { Command } from 'commander';
import { command, lazily, reporting } from './declare.ts';

export function declareSettings(program: Command): void {
  reporting(program, 'add <dirs...>', 'keep a repository, or a folder of them, in sync', ['add ~/code']).action(
    lazily(() => import('../commands/workspaces.ts'), 'add'),
  );
  reporting(program, 'remove <dirs...>', 'stop keeping a workspace in sync, and clean it', ['remove ~/code --keep'])
    .option('--keep', 'leave the bridges in place')
    .action(lazily(() => import('../commands/workspaces.ts'), 'remove'));
  command(program, 'daemon [dirs...]', 'watch in the foreground; by default every workspace', ['daemon ~/code']).action(
    lazily(() => import('../commands/daemon.ts'), 'daemon'),
  );

  const config = command(program, 'config', 'read and change the settings', [
    'config set tools claude,gemini',
    'config set strategies.claude import',
    'config unset tools',
  ]);
  const configCommands = (): Promise<typeof import('../commands/config.ts')> => import('../commands/config.ts');
  reporting(config, 'get [key]', 'print one setting, or all').action(lazily(configCommands, 'get'));
  command(config, 'set <key> <value>', 'change a setting').action(lazily(configCommands, 'set'));
  command(config, 'unset <key>', 'return a setting to its default').action(lazily(configCommands, 'unset'));
  reporting(config, 'path', "print the settings file's path").action(lazily(configCommands, 'path'));
  command(config, 'edit', 'open the settings in $EDITOR').action(lazily(configCommands, 'edit'));
}
