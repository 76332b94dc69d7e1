import { CLINE_RULES } from '../../formats/rules/dialects.ts';
import type { Tool } from '../tool.ts';

export const cline: Tool = {
  id: 'cline',
  name: 'Cline',
  evidence: {
    how: 'run',
    version: 'CLI 3.0.76',
    unknown: 'the editor extension; `paths:` is in its docs but not its loader',
  },
  home: { path: '~/.cline' },
  detect: { commands: ['cline'], extensions: ['saoudrizwan.claude-dev'] },
  reads: [
    { names: ['~/.agents/AGENTS.md'], at: ['user'] },
    { folder: 'rules', suffix: '.md', flat: true, format: CLINE_RULES, at: ['user'] },
    { names: ['AGENTS.md', '.clinerules'], at: ['start'] },
    { folder: '.cline/rules', suffix: '.md', flat: true, format: CLINE_RULES, at: ['start'] },
    { folder: '.clinerules', suffix: '.md', flat: true, format: CLINE_RULES, at: ['start'], yieldsTo: '.cline/rules' },
  ],
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'rules/agentsync.md', only: 'user', importsOnly: true },
  ],
  skills: {
    folders: ['.agents/skills', '.cline/skills', '.clinerules/skills', '.claude/skills'],
    links: true,
    personal: ['~/.agents/skills', 'skills'],
  },
  mcp: [{ path: 'data/settings/cline_mcp_settings.json', format: 'cline', only: 'user' }],
};
