import { CONTINUE_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const continueDev: Tool = {
  id: 'continue',
  name: 'Continue',
  evidence: { how: 'source', version: 'IDE, 2026-06-18' },
  home: { path: '~/.continue' },
  detect: { commands: ['cn'], extensions: ['continue.continue'] },
  reads: [
    { folder: 'rules', suffix: '.md', format: CONTINUE_RULES, at: ['user'], links: 'unknown', looseHeader: true },
    { names: ['AGENTS.md'], at: ['root'], looseHeader: true },
    { names: ['.continuerules'], at: ['root'] },
    {
      folder: '.continue/rules',
      suffix: '.md',
      format: CONTINUE_RULES,
      at: ['root'],
      links: 'unknown',
      looseHeader: true,
    },
  ],
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md', only: 'root' },
    { strategy: 'copy', path: 'rules/agentsync.md', only: 'user' },
  ],
  skills: { folders: ['.continue/skills', '.claude/skills'], links: false, personal: ['skills'] },
};
