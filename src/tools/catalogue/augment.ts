import { AUGMENT_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const augment: Tool = {
  id: 'augment',
  name: 'Augment',
  evidence: { how: 'source', version: 'Auggie 0.36.0', unknown: 'links; imports' },
  home: { path: '~/.augment' },
  detect: { commands: ['auggie'], extensions: ['augment.vscode-augment'] },
  reads: [
    { names: ['user-guidelines.md'], at: ['user'], links: 'unknown' },
    { folder: 'rules', suffix: '.md', format: AUGMENT_RULES, at: ['user'], links: 'unknown' },
    { names: ['AGENTS.md', 'CLAUDE.md'], at: ['root', 'below'], links: 'unknown' },
    { names: ['.augment-guidelines'], at: ['root'], links: 'unknown' },
    { folder: '.augment/rules', suffix: '.md', format: AUGMENT_RULES, at: ['root'], links: 'unknown' },
  ],
  cap: { size: 49_512, unit: 'characters', per: 'total' },
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'rules/agentsync.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills', '.augment/skills', '.claude/skills'], links: false },
};
