import { KIRO_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const kiro: Tool = {
  id: 'kiro',
  name: 'Kiro',
  evidence: { how: 'docs', version: 'CLI 2.18.0, IDE 1.0.309', unknown: 'a linked AGENTS.md; size cap' },
  home: { path: '~/.kiro' },
  detect: { commands: ['kiro', 'kiro-cli'] },
  reads: [
    { folder: 'steering', suffix: '.md', format: KIRO_RULES, at: ['user'], links: 'refused' },
    { names: ['AGENTS.md'], at: ['root', 'below'], links: 'unknown' },
    { folder: '.kiro/steering', suffix: '.md', format: KIRO_RULES, at: ['root'], links: 'refused' },
  ],
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'steering/agentsync.md', only: 'user' },
  ],
  skills: { folders: ['.kiro/skills'], links: false, personal: ['skills'] },
  mcp: [
    { path: '.kiro/settings/mcp.json', format: 'kiro' },
    { path: 'settings/mcp.json', format: 'kiro', only: 'user' },
  ],
};
