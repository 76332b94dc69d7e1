import { UNSCOPED } from '../../formats/rules/dialects.ts';
import type { Read } from '../schema.ts';
import type { Tool } from '../tool.ts';

const atRoot: Pick<Read, 'at' | 'links'> = { at: ['root'], links: 'unknown' };

export const junie: Tool = {
  id: 'junie',
  name: 'Junie',
  evidence: {
    how: 'second-hand',
    version: '2026-10',
    unknown: 'links; imports; nested files; size cap; whether the playbook and rules load without AGENTS.md',
  },
  home: { path: '~/.junie' },
  detect: { commands: ['junie'] },
  reads: [
    { names: ['AGENTS.md'], at: ['user'], links: 'unknown' },
    { ...atRoot, tier: 1, names: ['.junie/AGENTS.md'] },
    { ...atRoot, tier: 2, names: ['AGENTS.md'] },
    { ...atRoot, tier: 2, names: ['.junie/playbook.md'], needs: 'AGENTS.md' },
    { ...atRoot, tier: 2, folder: '.junie/rules', suffix: '.md', flat: true, format: UNSCOPED, needs: 'AGENTS.md' },
    { ...atRoot, tier: 3, names: ['.junie/guidelines.md'] },
    { ...atRoot, tier: 3, folder: '.junie/guidelines', suffix: '.md', format: UNSCOPED, closed: true },
  ],
  bridges: [
    { strategy: 'copy', path: '.junie/AGENTS.md', only: 'root' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false, personal: ['skills'] },
};
