import { UNSCOPED } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

/** Leftovers that are no rule, and so do not turn the single files off. */
const except = [
  ...'DS_Store bak cache crdownload db dmp dump eslintcache lock log old'.split(' '),
  ...'part partial pyc pyo stackdump swo swp temp tmp'.split(' '),
].map((ending) => `.${ending}`);

export const roo: Tool = {
  id: 'roo',
  name: 'Roo / Zoo Code',
  evidence: { how: 'source', version: '2026-04-14' },
  home: { path: '~/.roo' },
  detect: { extensions: ['rooveterinaryinc.roo-cline'] },
  reads: [
    { folder: 'rules', suffix: '', except, format: UNSCOPED, at: ['user'], tier: 1 },
    { names: ['AGENTS.md', 'AGENT.md'], at: ['root'], pick: 'first', skipsBlank: true },
    { names: ['AGENTS.local.md'], at: ['root'] },
    { folder: '.roo/rules', suffix: '', except, format: UNSCOPED, at: ['root'], tier: 1 },
    { names: ['.roorules', '.clinerules'], at: ['root'], pick: 'first', skipsBlank: true, tier: 2 },
  ],
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md', only: 'root' },
    { strategy: 'copy', path: 'AGENT.md', only: 'root' },
    { strategy: 'symlink', path: 'rules/agentsync.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false },
  mcp: [{ path: '.roo/mcp.json', format: 'roo' }],
  commands: [
    { path: '.roo/commands', format: 'described', flat: true },
    { path: 'commands', format: 'described', flat: true, only: 'user' },
  ],
  builtIn: { commands: 'init' },
};
