import { VSCODE_CLAUDE_RULES, VSCODE_RULES } from '../../formats/rules/dialects.ts';
import type { RuleRead } from '../schema.ts';
import type { Tool } from '../tool.ts';

const DATA_FOLDERS = [
  ...['~/.config', '~/Library/Application Support'].flatMap((top) => [`${top}/Code`, `${top}/Code - Insiders`]),
  '~/.var/app/com.visualstudio.code/config/Code',
  ...['server', 'server-insiders', 'remote'].map((name) => `~/.vscode-${name}/data`),
];

const own = { suffix: '.instructions.md', format: VSCODE_RULES, levels: 5 };
const claudes = { suffix: '.md', format: VSCODE_CLAUDE_RULES, levels: 5 };
const ruleFolders: RuleRead[] = [
  { ...own, folder: '.github/instructions', at: ['root'] },
  { ...claudes, folder: '.claude/rules', at: ['root'] },
];

export const copilotVscode: Tool = {
  id: 'copilot-vscode',
  name: 'Copilot in VS Code',
  evidence: { how: 'source', version: '2026-07', unknown: 'its settings; files that it reaches by a Markdown link' },
  // The extension is part of the editor since 1.116, and then only its storage shows.
  detect: {
    extensions: ['github.copilot-chat'],
    paths: DATA_FOLDERS.map((folder) => `${folder}/User/globalStorage/github.copilot-chat`),
  },
  reads: [
    { names: ['~/.claude/CLAUDE.md', '~/.copilot/copilot-instructions.md'], at: ['user'], dedupe: 'file' },
    { ...own, folder: '~/.copilot/instructions', at: ['user'] },
    { ...claudes, folder: '~/.claude/rules', at: ['user'] },
    {
      names: ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'],
      at: ['root'],
      dedupe: 'file',
      anyCase: true,
    },
    ...ruleFolders,
    // Parts of those folders, which Copilot's command skips: what it has already can be copied there.
    ...ruleFolders.map(
      (read): RuleRead => ({ ...read, folder: `${read.folder}/.agentsync`, levels: 4, dedupe: 'file' }),
    ),
  ],
  bridges: [
    { strategy: 'copy', path: '.github/copilot-instructions.md', only: 'root' },
    {
      strategy: 'copy',
      path: '.github/instructions/.agentsync/agentsync.instructions.md',
      only: 'root',
      importsOnly: true,
    },
    { strategy: 'copy', path: '~/.copilot/instructions/agentsync.instructions.md', only: 'user' },
  ],
  skills: {
    folders: ['.agents/skills', '.github/skills', '.claude/skills'],
    links: false,
    personal: ['~/.agents/skills', '~/.copilot/skills', '~/.claude/skills'],
    manual: 'header',
  },
  mcp: [
    { path: '.mcp.json', format: 'claude' },
    { path: '.vscode/mcp.json', format: 'vscode', closed: true },
    { path: '~/.copilot/mcp-config.json', format: 'copilot', only: 'user' },
  ],
  commands: [
    { path: '.github/prompts', format: 'vscode', flat: true },
    { path: '~/.copilot/skills', format: 'skill', only: 'user' },
  ],
  subagents: [
    { path: '.github/agents', format: 'copilot', flat: true, closed: true },
    { path: '.claude/agents', format: 'claude' },
    { path: '~/.copilot/agents', format: 'copilot', only: 'user' },
  ],
};
