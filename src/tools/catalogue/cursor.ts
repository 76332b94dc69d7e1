import { CURSOR_RULES } from '../../formats/rules/dialects.ts';
import { type Tool, WHOLE_REPOSITORY } from '../tool.ts';

export const cursor: Tool = {
  id: 'cursor',
  name: 'Cursor',
  evidence: { how: 'source', version: 'SDK 1.5.3', unknown: 'whether the editor matches the SDK' },
  home: { path: '~/.cursor' },
  detect: { commands: ['cursor', 'cursor-agent'] },
  reads: [
    { names: ['.cursorrules'], at: ['root'] },
    { folder: '.cursor/rules', suffix: '.mdc', format: CURSOR_RULES, at: WHOLE_REPOSITORY },
    { names: ['AGENTS.md', 'CLAUDE.md', 'CLAUDE.local.md'], at: WHOLE_REPOSITORY, dedupe: 'words' },
  ],
  cap: { size: 102_400, unit: 'bytes', per: 'file' },
  bridges: [{ strategy: 'copy', path: 'AGENTS.md' }],
  skills: {
    folders: ['.agents/skills', '.cursor/skills', '.claude/skills', '.codex/skills'],
    links: false,
    personal: ['~/.agents/skills', 'skills', '~/.claude/skills', '~/.codex/skills'],
    manual: 'header',
  },
  mcp: [
    { path: '.cursor/mcp.json', format: 'cursor' },
    { path: 'mcp.json', format: 'cursor', only: 'user' },
  ],
  commands: [
    { path: '.cursor/commands', format: 'plain', flat: true },
    { path: 'commands', format: 'plain', flat: true, only: 'user' },
  ],
  subagents: [
    { path: '.cursor/agents', format: 'cursor' },
    { path: '.claude/agents', format: 'cursor', closed: true },
    { path: '.codex/agents', format: 'codex', closed: true },
    { path: 'agents', format: 'cursor', only: 'user' },
    { path: '~/.claude/agents', format: 'cursor', only: 'user', closed: true },
    { path: '~/.codex/agents', format: 'codex', only: 'user', closed: true },
  ],
};
