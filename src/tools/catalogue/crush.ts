import { UNSCOPED } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const crush: Tool = {
  id: 'crush',
  name: 'Crush',
  evidence: { how: 'source', version: '2026-08-21' },
  home: { path: '~/.config/crush' },
  detect: { commands: ['crush'] },
  reads: [
    { names: ['CRUSH.md', '~/.config/AGENTS.md'], at: ['user'] },
    {
      names: [
        '.github/copilot-instructions.md',
        '.cursorrules',
        'CLAUDE.md',
        'CLAUDE.local.md',
        'GEMINI.md',
        'CRUSH.md',
        'CRUSH.local.md',
        'AGENTS.md',
      ],
      at: ['start'],
    },
    { folder: '.cursor/rules', suffix: '', format: UNSCOPED, at: ['start'] },
  ],
  bridges: [
    { strategy: 'copy', path: 'CRUSH.local.md' },
    { strategy: 'copy', path: 'CRUSH.md', only: 'user' },
    { strategy: 'copy', path: '~/.config/AGENTS.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills', '.crush/skills', '.claude/skills', '.cursor/skills'], links: false },
  mcp: [
    { path: '.crush.json', format: 'crush' },
    { path: 'crush.json', format: 'crush', closed: true },
    { path: 'crush.json', format: 'crush', only: 'user' },
  ],
};
