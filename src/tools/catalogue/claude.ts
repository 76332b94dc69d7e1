import { child, isWithin } from '../../basics/paths.ts';
import { ignoreRules } from '../../formats/gitignore.ts';
import { CLAUDE_RULES } from '../../formats/rules/dialects.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import { HOOK_TIMEOUT_SECONDS, type Hook, type HookObstacle, turnedOffBy, WATCHED_TOOLS } from '../hook.ts';
import type { ImportRules, NamedRead, Place, Read } from '../schema.ts';
import { atLeast, type Behaviour, type Situation, type Tool, WHOLE_REPOSITORY } from '../tool.ts';

const NATIVE_SINCE = '2.1.281';
export const PLUGIN_KEYS = ['agents-md@builtin', 'cc-plugin-agents-md@builtin'];
const OWN_NAMES = ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'];
const EVERYWHERE: Place[] = ['above', ...WHOLE_REPOSITORY];

const reads: Read[] = [
  { names: ['CLAUDE.md'], at: ['user'], dedupe: 'file' },
  { folder: 'rules', suffix: '.md', format: CLAUDE_RULES, at: ['user'], dedupe: 'file' },
  { names: OWN_NAMES, at: EVERYWHERE, dedupe: 'file' },
  {
    folder: '.claude/rules',
    suffix: '.md',
    format: CLAUDE_RULES,
    at: EVERYWHERE,
    dedupe: 'file',
    links: 'within-start',
  },
  // Parts of the folder above, named so that a rule which Copilot has already can be copied where it does not look: its
  // command skips hidden folders, and VS Code stops five levels down.
  ...['.claude/rules/.agentsync', '.claude/rules/.agentsync/out/of/vs/code/reach'].map(
    (folder): Read => ({
      folder,
      suffix: '.md',
      format: CLAUDE_RULES,
      at: ['root'],
      dedupe: 'file',
      links: 'within-start',
    }),
  ),
];

const native: NamedRead = {
  names: ['AGENTS.md', '.claude/AGENTS.md'],
  at: EVERYWHERE,
  dedupe: 'words',
  laxBelow: true,
};

const READS_BY_MODE: Record<string, Read[]> = {
  'claude-md-or-agents-md': [...reads, { ...native, unless: OWN_NAMES }],
  'claude-md-and-agents-md': [...reads, native],
  'claude-md': reads,
  'managed-only': [],
};

const imports: ImportRules = {
  depth: 4,
  within: 'start',
  base: 'target',
  inertIn: ['tilde-fence', 'comment', 'indented', 'html'],
  syntax: 'markdown',
  ownScope: true,
  absolute: true,
  refusedSuffixes: ['.mdc'],
};
const lenientImports: ImportRules = { ...imports, trailingPunctuation: true };

function modeOf(version: string, settings: unknown): string {
  const keys = atLeast(version, '2.1.358') ? PLUGIN_KEYS : PLUGIN_KEYS.slice(0, 1);
  const disabled = keys.some((key) => valueAt(settings, 'enabledPlugins', key) === false);
  if (disabled || !atLeast(version, NATIVE_SINCE)) return 'claude-md';
  const modes = keys.map((key) => String(valueAt(settings, 'pluginConfigs', key, 'options', 'instructionFiles')));
  return modes.find((mode) => Object.hasOwn(READS_BY_MODE, mode)) ?? 'claude-md-or-agents-md';
}

function overlooked({ root, start, mainCheckout, settings }: Situation): Behaviour['overlooks'] {
  const files = ['settings.json', child(start, '.claude/settings.json'), child(start, '.claude/settings.local.json')];
  const patterns = files.flatMap((file) => asStrings(valueAt(settings(file), 'claudeMdExcludes')) ?? []);
  const excludes = patterns.length > 0 ? ignoreRules(patterns) : undefined;
  const outer = mainCheckout && isWithin(mainCheckout, root) ? mainCheckout : undefined;
  if (!excludes && !outer) return undefined;
  return (path) => {
    const inOuterCheckout = outer && isWithin(outer, path) && !isWithin(root, path);
    return (inOuterCheckout && !path.endsWith('/CLAUDE.local.md')) || Boolean(excludes?.ignores(path.slice(1)));
  };
}

const PLUGIN = 'agentsync-hook';
/** The oldest version that the plugin has been run on. */
const PLUGIN_SINCE = '2.1.271';
const OPENERS = 5;
const MANAGED_SETTINGS = ['/etc/claude-code', '/Library/Application Support/ClaudeCode'].map(
  (folder) => `${folder}/managed-settings.json`,
);

/** With the plugin removed mid-session, the shell may exit with 2, which would block the tool call. */
function handlers(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({
    type: 'command',
    command: `/bin/sh "$CLAUDE_PLUGIN_ROOT/run.sh" ${index + 1} || true`,
    timeout: HOOK_TIMEOUT_SECONDS,
  }));
}

/** A plugin in the skills folder loads with no entry in the user's settings. */
const hook: Hook = {
  launcher: `skills/${PLUGIN}/run.sh`,
  files: {
    [`skills/${PLUGIN}/.claude-plugin/plugin.json`]: {
      name: PLUGIN,
      version: '1.0.0',
      description: 'Loads each AGENTS.md that Claude Code would miss, once.',
      author: { name: 'agentsync' },
    },
    [`skills/${PLUGIN}/hooks/hooks.json`]: {
      hooks: {
        SessionStart: [{ hooks: handlers(OPENERS) }],
        SubagentStart: [{ hooks: handlers(OPENERS) }],
        UserPromptSubmit: [{ hooks: handlers(1) }],
        PreToolUse: [{ matcher: WATCHED_TOOLS.join('|'), hooks: handlers(1) }],
      },
    },
  },
  mark: `"${PLUGIN}"`,
  sources: native.names,
  followsFiles: true,
  caps: { atStart: 10_000, later: 10_000 },
  openers: OPENERS,
  startVariable: 'CLAUDE_PROJECT_DIR',
  obstacle({ version = PLUGIN_SINCE, root, start, settings }): HookObstacle | undefined {
    if (!atLeast(version, PLUGIN_SINCE))
      return { cause: `version ${version} may not load the plugin`, remedy: `Update it to ${PLUGIN_SINCE} or later.` };
    const inProject = [root, start].flatMap((folder) =>
      ['settings.json', 'settings.local.json'].map((name) => child(folder, `.claude/${name}`)),
    );
    const switches = ['disableAllHooks', 'allowManagedHooksOnly', 'strictPluginOnlyCustomization'];
    for (const values of ['settings.json', ...inProject, ...MANAGED_SETTINGS].map((file) => settings(file))) {
      const isDisabled = valueAt(values, 'enabledPlugins', `${PLUGIN}@skills-dir`) === false;
      const key = isDisabled ? 'enabledPlugins' : switches.find((name) => valueAt(values, name));
      if (key) return turnedOffBy(key);
    }
    return undefined;
  },
};

export const claude: Tool = {
  id: 'claude',
  name: 'Claude Code',
  evidence: { how: 'run', version: '2.1.271, 2.1.358' },
  home: { path: '~/.claude', variable: 'CLAUDE_CONFIG_DIR' },
  detect: { commands: ['claude'], extensions: ['anthropic.claude-code'] },
  editions: ['2.1.271', '2.1.358'],
  reads,
  imports,
  strips: true,
  resends: 'always',
  bridges: [
    { strategy: 'symlink', path: '.claude/CLAUDE.md' },
    { strategy: 'import', path: 'CLAUDE.md' },
    { strategy: 'import', path: '.claude/CLAUDE.md' },
    { strategy: 'copy', path: '.claude/CLAUDE.md' },
    { strategy: 'copy', path: '.claude/rules/.agentsync/agentsync.md' },
    { strategy: 'copy', path: 'CLAUDE.local.md' },
    { strategy: 'symlink', path: 'rules/agentsync.md', only: 'user' },
  ],
  skills: { folders: ['.claude/skills'], links: true, personal: ['skills'], from: 'upwards', manual: 'header' },
  mcp: [
    { path: '.mcp.json', format: 'claude' },
    { path: '~/.claude.json', format: 'claude', only: 'user', moved: '.claude.json' },
  ],
  commands: [
    { path: '.claude/commands', format: 'claude' },
    { path: 'commands', format: 'claude', only: 'user' },
  ],
  subagents: [
    { path: '.claude/agents', format: 'claude' },
    { path: 'agents', format: 'claude', only: 'user' },
  ],
  builtIn: {
    commands: `add-dir agents auto-mode-setup autocompact batch branch btw bug claude-api clear code-review color
      compact config context cost dataviz debug deep-research diff doctor effort exit export fast
      fewer-permission-prompts focus fork goal heapdump help hooks ide init insights list-agents login
      logout loop mcp memory model new output-style permissions plan plugin plugin-authoring recap
      reload-plugins reload-skills rename reset resume review rewind run run-skill-generator security-review
      simplify skills stats status tasks team-onboarding terminal-setup theme update-config upgrade usage
      verify workflow-authoring`,
    subagents: 'claude general-purpose statusline-setup',
  },
  offer: {
    file: 'settings.json',
    key: ['pluginConfigs', 'agents-md@builtin', 'options', 'instructionFiles'],
    benefit: 'load AGENTS.md even where there is a CLAUDE.md',
    since: NATIVE_SINCE,
    value: (_, settings) =>
      PLUGIN_KEYS.some((key) =>
        /^(claude-md|managed-only)$/.test(
          String(valueAt(settings, 'pluginConfigs', key, 'options', 'instructionFiles')),
        ),
      )
        ? undefined
        : 'claude-md-and-agents-md',
  },
  hook,
  adjust(situation): Partial<Behaviour> {
    const { version = '0', root, env, settings } = situation;
    const stateFile = env.CLAUDE_CONFIG_DIR ? '.claude.json' : '~/.claude.json';
    return {
      reads: READS_BY_MODE[modeOf(version, settings('settings.json'))],
      imports: atLeast(version, '2.1.358') ? lenientImports : imports,
      resends: atLeast(version, '2.1.358') ? 'by-another-path' : 'always',
      overlooks: overlooked(situation),
      approvesImports: () =>
        valueAt(settings(stateFile), 'projects', root, 'hasClaudeMdExternalIncludesApproved') === true,
    };
  },
};
