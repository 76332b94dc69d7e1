import type { Command } from 'commander';
import { lazily, reporting } from './declare.ts';

export function declareLooking(program: Command): void {
  reporting(program, 'status [dir]', "the daemon's health, then what needs attention", ['status', 'status ~/code/shop'])
    .option('--all', 'show every problem and note')
    .action(lazily(() => import('../commands/status.ts'), 'status'));
  reporting(program, 'explain [dir]', 'what each tool loads when started in a folder, and why', [
    'explain',
    'explain packages/api --tool claude --print',
  ])
    .option('--tool <id>', 'only this tool, as id or id@version')
    .option('--print', 'print the text that the tool receives')
    .action(lazily(() => import('../commands/explain.ts'), 'explain'));
  reporting(program, 'check [dirs...]', 'for CI: fail on what a hidden bridge cannot mend', ['check']).action(
    lazily(() => import('../commands/check.ts'), 'check'),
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
    .action(lazily(() => import('../commands/log.ts'), 'log'));
  reporting(program, 'tools', 'the tools that are known, detected and served', ['tools']).action(
    lazily(() => import('../commands/tools.ts'), 'tools'),
  );
  reporting(program, 'verify [dir]', 'run your installed agents on a replica, and count what they send', [
    'verify',
    'verify packages/api --tool claude',
  ])
    .option('--tool <id>', 'only this tool')
    .action(lazily(() => import('../commands/verify.ts'), 'verify'));
}
