import type { Command } from 'commander';
import { command, lazily, reporting } from './declare.ts';

export function declareHook(program: Command): void {
  const hook = command(
    program,
    'hook',
    'the Claude Code plugin, which loads AGENTS.md with no file in the repository',
    ['hook install', 'hook run < event.json'],
  );
  const commands = (): Promise<typeof import('../commands/hook.ts')> => import('../commands/hook.ts');
  reporting(hook, 'install', 'install the plugin, or mend it').action(lazily(commands, 'install'));
  reporting(hook, 'uninstall', 'remove the plugin').action(lazily(commands, 'uninstall'));
  command(hook, 'run', 'answer one Claude Code event from standard input, as the plugin does')
    .option('--part <number>', 'which of the processes that a start event runs this is', '1')
    .action(lazily(commands, 'run'));
}
