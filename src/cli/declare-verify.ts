import type { Command } from 'commander';
import { lazily, reporting } from './declare.ts';

export function declareVerify(program: Command): void {
  reporting(program, 'verify [dir]', 'run your installed agents on a replica, and count what they send', [
    'verify',
    'verify packages/api --tool claude',
  ])
    .option('--tool <id>', 'only this tool')
    .action(lazily(() => import('./commands/verify.ts'), 'verify'));
}
