import { child } from '../../basics/paths.ts';
import { QWEN_RULES } from '../../formats/rules/dialects.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import type { Read } from '../schema.ts';
import { type Behaviour, ROOT_TO_START, type Tool } from '../tool.ts';

const NAMES = ['QWEN.md', 'AGENTS.md'];

function readsFor(own: string[], project: string[], git: boolean): Read[] {
  return [
    { names: own, at: ['user'], dedupe: 'file' },
    { folder: 'rules', suffix: '.md', format: QWEN_RULES, at: ['user'] },
    { names: project, at: [git ? 'parent' : 'above', ...ROOT_TO_START], dedupe: 'file' },
    { names: ['.qwen/QWEN.local.md'], at: ['root'] },
    { folder: '.qwen/rules', suffix: '.md', format: QWEN_RULES, at: ['root'], links: 'refused' },
  ];
}

export const qwen: Tool = {
  id: 'qwen',
  name: 'Qwen Code',
  evidence: { how: 'run', version: '0.24.4' },
  home: { path: '~/.qwen', variable: 'QWEN_HOME' },
  detect: { commands: ['qwen'] },
  reads: readsFor(NAMES, NAMES, true),
  imports: {
    depth: 5,
    within: 'repository',
    base: 'link',
    repeats: true,
    inertIn: ['tilde-fence', 'indented', 'bom'],
    absolute: true,
  },
  bridges: [
    { strategy: 'copy', path: 'QWEN.md' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
    { strategy: 'copy', path: 'rules/agentsync.md', only: 'user' },
  ],
  skills: {
    folders: ['.agents/skills', '.qwen/skills'],
    links: true,
    personal: ['~/.agents/skills', 'skills'],
    from: 'start',
    manual: 'header',
  },
  mcp: [
    { path: '.qwen/settings.json', format: 'qwen', atStart: true },
    { path: '.mcp.json', format: 'literal', closed: true, misread: true, atStart: true },
    { path: 'settings.json', format: 'qwen', only: 'user', expands: true },
  ],
  commands: [
    { path: '.qwen/commands', format: 'qwen', atStart: true },
    { path: '.qwen/commands', format: 'gemini', closed: true, atStart: true },
    { path: 'commands', format: 'qwen', only: 'user' },
  ],
  subagents: [
    { path: '.qwen/agents', format: 'qwen', flat: true, atStart: true },
    { path: 'agents', format: 'qwen', flat: true, only: 'user' },
  ],
  builtIn: {
    commands: `about advisor agents approval-mode arena auth batch branch browser-use btw bug cd clear compress
      compress-fast computer-use config connect context continue coordinate copy curator dataviz delete diff
      dir directory docs doctor dream editor effort exit export extension-creator extensions forget fork
      goal goal-draft help history hooks ide import-config init insight language learn login loop lsp mcp
      memory model new new-app output-style peers permissions plan qc-helper quit recap reload-plugins
      remember rename reset restore resume review rewind rollback settings setup-github simplify skills
      stats status statusline stuck summarize summary tag tasks terminal-setup theme tools trust update
      usage vim voice workflow-authoring workflow-creator workflows`,
    subagents: 'claude-code codex config default general-purpose main model review-agent self system tool user',
  },
  adjust({ start, git, settings }): Partial<Behaviour> {
    const namesIn = (file: string): string[] | undefined => asStrings(valueAt(settings(file), 'context', 'fileName'));
    const own = namesIn('settings.json') ?? NAMES;
    return { reads: readsFor(own, namesIn(child(start, '.qwen/settings.json')) ?? own, git) };
  },
};
