import { CURSOR_RULES, WINDSURF_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const devin: Tool = {
  id: 'devin',
  name: 'Devin',
  evidence: {
    how: 'second-hand',
    version: '2026-10',
    unknown: 'links; imports; the cap may be as low as 15,000 bytes',
  },
  home: { path: '~/.config/devin' },
  detect: { commands: ['devin'] },
  reads: [
    { names: ['AGENTS.md', '~/.claude/CLAUDE.md'], at: ['user'], links: 'unknown' },
    { names: ['AGENTS.md', 'AGENTS.local.md', 'AGENT.md', 'CLAUDE.md'], at: ['root', 'below'], links: 'unknown' },
    { names: ['.windsurfrules'], at: ['root'], links: 'unknown' },
    { folder: '.devin/rules', suffix: '.md', format: WINDSURF_RULES, at: ['root'], links: 'unknown' },
    { folder: '.windsurf/rules', suffix: '.md', format: WINDSURF_RULES, at: ['root'], links: 'unknown' },
    { folder: '.cursor/rules', suffix: '.mdc', format: CURSOR_RULES, at: ['root'], links: 'unknown' },
  ],
  cap: { size: 32_768, unit: 'bytes', per: 'file' },
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false },
};
