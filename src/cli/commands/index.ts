// The front page of the help. Each command's options, work and printing are in the file of its name.
import type { Command } from 'commander';

export type Listing = [usage: string, summary: string, load: () => Promise<{ declare(command: Command): void }>];

export const COMMANDS: Record<string, Listing[]> = {
  'Set up:': [
    ['setup [dirs...]', 'first run: choose folders, sync them, install the service', () => import('./setup.ts')],
    ['service', 'manage the systemd or launchd user service', () => import('./service.ts')],
    ['completion <shell>', 'print the script that gives a shell tab completion', () => import('./completion.ts')],
    ['add <dirs...>', 'keep a repository, or a folder of them, in sync', () => import('./add.ts')],
    ['remove <dirs...>', 'stop keeping a workspace in sync, and clean it', () => import('./remove.ts')],
    ['daemon [dirs...]', 'watch in the foreground; by default every workspace', () => import('./daemon.ts')],
    ['config', 'read and change the settings', () => import('./config.ts')],
    ['hook', 'hooks that hand a tool its text with no file in the repository', () => import('./hook.ts')],
    ['uninstall', 'show, then remove, everything that agentsync made on this machine', () => import('./uninstall.ts')],
  ],
  'Look:': [
    ['status [dir]', "the daemon's health, then what needs attention", () => import('./status.ts')],
    ['explain [dir]', 'what each tool loads when started in a folder, and why', () => import('./explain.ts')],
    [
      'check [dirs...]',
      'for CI and commit hooks: fail on what only an edit of the repository can mend',
      () => import('./check.ts'),
    ],
    ['log [id]', 'every change; with an id, that change and its diff', () => import('./log.ts')],
    ['tools', 'the tools that are known, detected and served', () => import('./tools.ts')],
    ['verify [dir]', 'run your installed agents on a replica, and count what they send', () => import('./verify.ts')],
  ],
  'Change:': [
    ['sync [dirs...]', 'one pass; by default over every workspace', () => import('./sync.ts')],
    ['fix [dirs...]', 'show, then make, the edits of your own files that would help', () => import('./fix.ts')],
    [
      'approve [dir]',
      "show what a repository's servers and commands run, and let them be shared",
      () => import('./approve.ts'),
    ],
    [
      'ignore [dir] [code]',
      'accept the findings that are there now; by default in every workspace',
      () => import('./ignore.ts'),
    ],
    ['undo [id]', 'take back a change; by default the latest step', () => import('./undo.ts')],
    ['clean [dirs...]', 'remove all bridges, and stay out until the next sync', () => import('./clean.ts')],
    ['pause', 'have the daemon write nothing', () => import('./pause.ts')],
    ['resume', 'end a pause', () => import('./resume.ts')],
  ],
};
