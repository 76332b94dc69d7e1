import { unique } from '../../basics/collections.ts';
import { child } from '../../basics/paths.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import { HOOK_TIMEOUT_SECONDS, type Hook, type HookObstacle, hookCommand, turnedOffBy } from '../hook.ts';
import type { Candidate, NamedRead } from '../schema.ts';
import { type Behaviour, type Tool, WHOLE_REPOSITORY } from '../tool.ts';

const KEY = ['context', 'fileName'];

function readsFor(own: string[] = [], project: string[] = own): NamedRead[] {
  return [
    { names: unique([...own, 'GEMINI.md']), at: ['user'], dedupe: 'file' },
    { names: unique([...project, 'GEMINI.md']), at: WHOLE_REPOSITORY, dedupe: 'file' },
  ];
}

const fileBridges: Candidate[] = [
  { strategy: 'import', path: 'GEMINI.md', prefix: './' },
  { strategy: 'copy', path: 'GEMINI.md' },
  { strategy: 'copy', path: '.gemini/agentsync.md', loader: 'GEMINI.md' },
  { strategy: 'copy', path: 'GEMINI.md', only: 'user' },
  { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
];

const handlers = [
  { name: 'agentsync', type: 'command', command: hookCommand('gemini'), timeout: HOOK_TIMEOUT_SECONDS * 1000 },
];

/**
 * In the settings, because an extension's hooks run in untrusted folders too. Not SessionStart, whose text goes before
 * a headless prompt: that hides a slash command, and a resume drops the prompt.
 */
const hook: Hook = {
  settings: {
    file: 'settings.json',
    entries: [
      { key: ['hooks', 'BeforeAgent'], value: { hooks: handlers }, isItem: true },
      {
        key: ['hooks', 'AfterTool'],
        value: { matcher: '^(read_file|write_file|replace)$', hooks: handlers },
        isItem: true,
      },
    ],
  },
  followsFiles: true,
  obstacle({ start, settings }): HookObstacle | undefined {
    const configs = ['settings.json', child(start, '.gemini/settings.json')].map((file) =>
      valueAt(settings(file), 'hooksConfig'),
    );
    if (configs.some((config) => valueAt(config, 'enabled') === false)) return turnedOffBy('hooksConfig.enabled');
    const isListed = configs.some((config) => asStrings(valueAt(config, 'disabled'))?.includes('agentsync'));
    return isListed ? turnedOffBy('hooksConfig.disabled') : undefined;
  },
};

export const gemini: Tool = {
  id: 'gemini',
  name: 'Gemini CLI',
  evidence: { how: 'run', version: '0.72.0' },
  home: { path: '~/.gemini', variable: 'GEMINI_CLI_HOME', under: '.gemini' },
  detect: { commands: ['gemini'] },
  reads: readsFor(),
  imports: {
    depth: 5,
    within: 'repository',
    base: 'link',
    repeats: true,
    inertIn: ['bom'],
    absolute: true,
    mangles: true,
  },
  bridges: [
    ...fileBridges,
    {
      strategy: 'config',
      path: '.gemini/settings.json',
      template: '{ "context": { "fileName": ["GEMINI.md", {source}] } }\n',
      only: 'root',
    },
  ],
  skills: {
    folders: ['.agents/skills', '.gemini/skills'],
    links: true,
    personal: ['~/.agents/skills', 'skills'],
    from: 'start',
  },
  mcp: [
    { path: '.gemini/settings.json', format: 'gemini', atStart: true },
    { path: 'settings.json', format: 'gemini', only: 'user', expands: true },
  ],
  commands: [
    { path: '.gemini/commands', format: 'gemini', atStart: true },
    { path: 'commands', format: 'gemini', only: 'user' },
  ],
  subagents: [
    { path: '.gemini/agents', format: 'gemini', flat: true, atStart: true },
    { path: 'agents', format: 'gemini', flat: true, only: 'user' },
  ],
  builtIn: {
    commands: `about agents auth background bg bug bug-memory chat clear commands compact compress copy corgi dir
      directory docs editor exit export-session extensions footer gemma help hooks ide init mcp memory model
      new permissions plan policies privacy quit restore resume rewind settings setup-github shortcuts
      skills stats statusline summarize tasks terminal-setup theme tools upgrade usage vim voice`,
    subagents: 'browser_agent cli_help codebase_investigator generalist',
  },
  offer: {
    file: 'settings.json',
    key: KEY,
    benefit: 'load AGENTS.md as well as GEMINI.md',
    value: (current) => unique([...(asStrings(current) ?? []), 'GEMINI.md', 'AGENTS.md']),
  },
  hook,
  adjust({ start, settings }): Partial<Behaviour> {
    const own = asStrings(valueAt(settings('settings.json'), ...KEY));
    const names = asStrings(valueAt(settings(child(start, '.gemini/settings.json')), ...KEY)) ?? own;
    if (!names) return {};
    const reads = readsFor(own, names);
    // A project's list would replace the user's.
    return own ? { reads, bridges: fileBridges } : { reads };
  },
};
