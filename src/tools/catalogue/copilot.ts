import { child } from '../../basics/paths.ts';
import { COPILOT_CLAUDE_RULES, COPILOT_RULES } from '../../formats/rules/dialects.ts';
import { valueAt } from '../../formats/settings/files.ts';
import { HOOK_TIMEOUT_SECONDS, type Hook, type HookObstacle, hookCommand, turnedOffBy } from '../hook.ts';
import type { RuleRead } from '../schema.ts';
import { ROOT_TO_START, type Tool } from '../tool.ts';

const names = ['.github/copilot-instructions.md', 'AGENTS.md', 'CLAUDE.md'];
const ruleFolders = [
  { folder: '.github/instructions', suffix: '.instructions.md', format: COPILOT_RULES },
  { folder: '.claude/rules', suffix: '.md', format: COPILOT_CLAUDE_RULES },
].map((folder) => ({ ...folder, literal: true, skipsHidden: true }));

const handler = { type: 'command', bash: hookCommand('copilot'), timeoutSec: HOOK_TIMEOUT_SECONDS };

/** Under these names, an event has the fields that Claude Code's has. */
const hook: Hook = {
  files: {
    'hooks/agentsync.json': {
      version: 1,
      hooks: {
        SessionStart: [handler],
        SubagentStart: [handler],
        PostToolUse: [{ ...handler, matcher: 'view|edit|create|Read|Edit|Write' }],
      },
    },
  },
  followsFiles: true,
  caps: { later: 9000 },
  repliesFlat: true,
  forgetsOnResume: true,
  obstacle({ root, settings }): HookObstacle | undefined {
    const inProject = ['settings.json', 'settings.local.json'].map((name) => child(root, `.github/copilot/${name}`));
    const isOff = ['settings.json', 'config.json', ...inProject].some((file) =>
      valueAt(settings(file), 'disableAllHooks'),
    );
    return isOff ? turnedOffBy('disableAllHooks') : undefined;
  },
};

export const copilot: Tool = {
  id: 'copilot',
  name: 'GitHub Copilot',
  evidence: { how: 'run', version: 'CLI 1.0.102' },
  home: { path: '~/.copilot', variable: 'COPILOT_HOME' },
  // AWS's container tool.
  detect: { commands: ['copilot'], shared: ['copilot'] },
  reads: [
    { names: ['copilot-instructions.md'], at: ['user'] },
    { folder: 'instructions', suffix: '.instructions.md', format: COPILOT_RULES, at: ['user'], literal: true },
    { names, at: ROOT_TO_START, dedupe: 'bytes', anyCase: true },
    { names: ['.claude/CLAUDE.md'], at: ['between'], dedupe: 'bytes' },
    { names: ['GEMINI.md'], at: ROOT_TO_START, dedupe: 'bytes', anyCase: true, literal: true },
    { names: [...names, '.claude/CLAUDE.md'], at: ['below'], dedupe: 'file', anyCase: true },
    { names: ['GEMINI.md'], at: ['below'], dedupe: 'file', anyCase: true, literal: true },
    ...ruleFolders.map((read): RuleRead => ({ ...read, at: ['root', 'start'] })),
    ...ruleFolders.map((read): RuleRead => ({ ...read, at: ['below'], dedupe: 'file' })),
  ],
  resends: 'always',
  imports: {
    depth: 8,
    within: 'repository',
    base: 'link',
    repeats: 'per-file',
    syntax: 'paths',
    inertIn: ['tilde-fence'],
    trailingPunctuation: true,
  },
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: '.github/copilot-instructions.md' },
    { strategy: 'symlink', path: 'instructions/agentsync.instructions.md', only: 'user' },
  ],
  hook,
  skills: {
    folders: ['.agents/skills', '.github/skills', '.claude/skills'],
    links: true,
    personal: ['~/.agents/skills', 'skills'],
    from: 'upwards',
    categories: true,
    manual: 'header',
  },
  mcp: [
    { path: '.mcp.json', format: 'copilot' },
    { path: '.github/mcp.json', format: 'copilot', unless: '.mcp.json', closed: true },
    { path: 'mcp-config.json', format: 'copilot', only: 'user' },
  ],
  commands: [
    { path: '.claude/commands', format: 'claude', flat: true, closed: true },
    { path: '.github/skills', format: 'skill' },
    { path: 'skills', format: 'skill', only: 'user' },
  ],
  subagents: [
    { path: '.github/agents', format: 'copilot', flat: true, closed: true },
    { path: '.claude/agents', format: 'claude' },
    { path: 'agents', format: 'copilot', only: 'user' },
  ],
  builtIn: {
    commands: `add-dir agent allow-all app ask autopilot changelog chronicle clear collect-debug-logs compact
      computer context copy cwd delegate diagnose diff env exit experimental feedback fleet footer fork help
      ide init instructions keep-alive limits list-dirs login logout lsp mcp memory model move new
      permissions plan plugin pr refine remote rename research reset-allowed-tools restart resume review
      rewind rubber-duck sandbox search security-review session settings share skills statusline subagents
      tasks terminal-setup theme update usage user version vim voice worktree`,
    subagents: 'code-review explore general-purpose rem-agent research rubber-duck security-review task',
  },
};
