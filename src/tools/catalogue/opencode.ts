import { child } from '../../basics/paths.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import { type Hook, type HookObstacle, serverCommand, turnedOffBy } from '../hook.ts';
import type { NamedRead } from '../schema.ts';
import { type Behaviour, type Tool, WHOLE_REPOSITORY } from '../tool.ts';

const personal: NamedRead = { names: ['AGENTS.md', '~/.claude/CLAUDE.md'], at: ['user'], pick: 'first' };
const project: NamedRead = {
  names: ['AGENTS.md', 'CLAUDE.md', 'CONTEXT.md'],
  at: WHOLE_REPOSITORY,
  pick: 'first-name',
};

/** Read wherever OPENCODE_CONFIG_DIR points, and merged with the user's opencode.json. */
const HOOK_FILE = '~/.config/opencode/config.json';

/**
 * A server with no tools, whose instructions go in the system prompt. With any plugin, opencode waits for npm at each
 * start until it has been online, and its `instructions` setting cannot tell one workspace from another.
 */
const hook: Hook = {
  settings: {
    file: HOOK_FILE,
    // It adds this key to a file that lacks it.
    blank: { $schema: 'https://opencode.ai/config.json' },
    entries: [{ key: ['mcp', 'agentsync'], value: { type: 'local', command: serverCommand('opencode') } }],
  },
  obstacle({ root, settings }): HookObstacle | undefined {
    const files = [HOOK_FILE, ...['opencode.json', 'opencode.jsonc'].flatMap((name) => [name, child(root, name)])];
    const isOff = files.some((file) => valueAt(settings(file), 'mcp', 'agentsync', 'enabled') === false);
    return isOff ? turnedOffBy('mcp.agentsync.enabled') : undefined;
  },
};

export const opencode: Tool = {
  id: 'opencode',
  name: 'opencode',
  evidence: { how: 'run', version: '1.19.5', unknown: 'patterns in its `instructions` setting are not followed' },
  home: { path: '~/.config/opencode', variable: 'OPENCODE_CONFIG_DIR' },
  detect: { commands: ['opencode'] },
  variables: ['OPENCODE_DISABLE_CLAUDE_CODE'],
  reads: [personal, project],
  bridges: [
    { strategy: 'copy', path: 'AGENTS.md' },
    { strategy: 'copy', path: 'CONTEXT.md' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
  ],
  skills: {
    folders: ['.agents/skills', '.opencode/skills', '.claude/skills'],
    links: true,
    personal: ['~/.agents/skills', 'skills', '~/.claude/skills'],
    from: 'upwards',
    categories: true,
  },
  mcp: [
    { path: '.opencode/opencode.json', format: 'opencode' },
    { path: '.opencode/opencode.jsonc', format: 'opencode' },
    ...['opencode.json', 'opencode.jsonc'].map((path) => ({
      path,
      format: 'opencode',
      closed: true,
    })),
    ...['opencode.json', 'opencode.jsonc'].map((path) => ({ path, format: 'opencode', only: 'user' as const })),
  ],
  commands: [
    { path: '.opencode/commands', format: 'opencode' },
    { path: '.opencode/command', format: 'opencode', closed: true },
    { path: 'commands', format: 'opencode', only: 'user' },
    { path: 'command', format: 'opencode', only: 'user', closed: true },
  ],
  subagents: [
    { path: '.opencode/agents', format: 'opencode' },
    { path: '.opencode/agent', format: 'opencode', closed: true },
    { path: 'agents', format: 'opencode', only: 'user' },
    { path: 'agent', format: 'opencode', only: 'user', closed: true },
  ],
  builtIn: {
    commands: `agents clear compact connect continue copy debug diff editor exit export fork help init mcps models
      move new org q quit redo rename resume review sessions share skills status summarize themes thinking
      timeline timestamps undo unshare update variants warp workspaces`,
    subagents: 'build compaction explore general plan summary title',
  },
  hook,
  adjust({ root, git, env, settings }): Partial<Behaviour> {
    const usable = (name: string): boolean => !(env.OPENCODE_DISABLE_CLAUDE_CODE && name.endsWith('CLAUDE.md'));
    const configs = ['opencode.json', 'opencode.jsonc'].flatMap((name) => [name, child(root, name)]);
    const extras = configs.flatMap((file) => asStrings(valueAt(settings(file), 'instructions')) ?? []);
    return {
      reads: [
        { ...personal, names: personal.names.filter(usable) },
        { ...project, names: project.names.filter(usable), at: git ? project.at : ['above', ...project.at] },
        { names: extras, at: ['root'] },
      ],
    };
  },
};
