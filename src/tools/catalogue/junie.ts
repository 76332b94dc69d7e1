import type { Tool } from '../tool.ts';

export const junie: Tool = {
  id: 'junie',
  name: 'Junie',
  evidence: { how: 'second-hand', version: '2026-10', unknown: 'links; imports; nested files; size cap' },
  home: { path: '~/.junie' },
  detect: { commands: ['junie'] },
  reads: [
    { names: ['AGENTS.md'], at: ['user'], links: 'unknown' },
    { names: ['.junie/AGENTS.md', 'AGENTS.md', '.junie/guidelines.md'], at: ['root'], pick: 'first', links: 'unknown' },
  ],
  bridges: [
    { strategy: 'copy', path: '.junie/AGENTS.md', only: 'root' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false },
};
