import { WINDSURF_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const windsurf: Tool = {
  id: 'windsurf',
  name: 'Windsurf Cascade',
  evidence: {
    how: 'docs',
    version: '2026-10',
    unknown: 'links; imports; whether the cap on a rule holds for AGENTS.md',
  },
  home: { path: '~/.codeium/windsurf' },
  detect: { commands: ['windsurf'] },
  reads: [
    { names: ['memories/global_rules.md'], at: ['user'], links: 'unknown', capSize: 6000 },
    { names: ['AGENTS.md'], at: ['root', 'below'], links: 'unknown', anyCase: true },
    { names: ['.windsurfrules'], at: ['root'], links: 'unknown' },
    { folder: '.devin/rules', suffix: '.md', format: WINDSURF_RULES, at: ['root'], links: 'unknown' },
    { folder: '.windsurf/rules', suffix: '.md', format: WINDSURF_RULES, at: ['root'], links: 'unknown' },
  ],
  cap: { size: 12_000, unit: 'characters', per: 'file' },
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'memories/global_rules.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false },
};
