import { OPENHANDS_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const openhands: Tool = {
  id: 'openhands',
  name: 'OpenHands',
  evidence: {
    how: 'source',
    version: '2026-08-22',
    unknown: 'CLAUDE.md and GEMINI.md load only with those models; size cap',
  },
  home: { path: '~/.openhands' },
  detect: { commands: ['openhands'] },
  reads: [
    { names: ['.cursorrules'], at: ['root'], dedupe: 'file', anyCase: true },
    { names: ['AGENT.md', 'AGENTS.md'], at: ['root', 'below'], pick: 'first', dedupe: 'file', anyCase: true },
    {
      folder: '.agents/skills',
      suffix: '.md',
      flat: true,
      format: OPENHANDS_RULES,
      at: ['root'],
      dedupe: 'file',
    },
  ],
  // Nested files that git ignores are skipped, so a hidden bridge works at the root only.
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md', only: 'root' },
    { strategy: 'copy', path: 'AGENT.md', only: 'root' },
  ],
  skills: { folders: ['.agents/skills'], links: false },
};
