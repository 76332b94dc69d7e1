import { AMP_RULES } from '../../formats/rules/dialects.ts';
import { type Tool, WHOLE_REPOSITORY } from '../tool.ts';

export const amp: Tool = {
  id: 'amp',
  name: 'Amp',
  evidence: { how: 'source', version: '0.0.1790142911', unknown: 'size cap' },
  home: { path: '~/.config/amp' },
  detect: {
    commands: ['amp'],
    extensions: ['sourcegraph.amp'],
    paths: [
      ...['settings.json', 'settings.jsonc', 'AGENTS.md'].map((name) => `~/.config/amp/${name}`),
      '~/.local/share/amp',
      '~/.amp',
    ],
    // A text editor has both.
    shared: ['amp', '~/.config/amp'],
  },
  reads: [
    { names: ['AGENTS.md', '~/.config/AGENTS.md'], at: ['user'] },
    {
      names: ['AGENTS.md', 'Agents.md', 'agents.md', 'AGENT.md', 'Agent.md', 'agent.md', 'CLAUDE.md'],
      at: ['above', ...WHOLE_REPOSITORY],
      pick: 'first',
    },
  ],
  imports: {
    depth: 10,
    within: 'repository',
    base: 'link',
    inertIn: [],
    absolute: true,
    trailingPunctuation: true,
    patterns: true,
    format: AMP_RULES,
  },
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'AGENT.md' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
    { strategy: 'copy', path: '~/.config/AGENTS.md', only: 'user' },
  ],
  skills: { folders: ['.agents/skills'], links: false },
  mcp: [
    { path: '.amp/settings.json', format: 'amp' },
    { path: 'settings.json', format: 'amp', only: 'user' },
  ],
};
