import type { Command } from 'commander';
import { lazily, reporting } from './declare.ts';

export function declareChanging(program: Command): void {
  reporting(program, 'sync [dirs...]', 'one pass; by default over every workspace', ['sync', 'sync . --dry-run'])
    .option('--dry-run', 'show the changes without making them')
    .action(lazily(() => import('../commands/sync.ts'), 'sync'));
  program.command('__assist', { hidden: true }).action(lazily(() => import('../../sync/crew.ts'), 'assist'));
  reporting(program, 'fix [dirs...]', 'show, then make, the edits of your own files that would help', [
    'fix .',
    'fix --yes',
  ])
    .option('-y, --yes', 'make the edits without asking')
    .option('--dry-run', 'only show them')
    .action(lazily(() => import('../commands/fix.ts'), 'fix'));
  reporting(program, 'undo [id]', 'take back a change; by default the latest step', ['undo', 'undo 3f9a1c07be']).action(
    lazily(() => import('../commands/undo.ts'), 'undo'),
  );
  reporting(program, 'clean [dirs...]', 'remove all bridges, and stay out until the next sync', ['clean .']).action(
    lazily(() => import('../commands/clean.ts'), 'clean'),
  );
  reporting(program, 'pause', 'have the daemon write nothing', ['pause']).action(
    lazily(() => import('../commands/pause.ts'), 'pause'),
  );
  reporting(program, 'resume', 'end a pause', ['resume']).action(
    lazily(() => import('../commands/pause.ts'), 'resume'),
  );
}
