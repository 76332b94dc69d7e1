// How to point each client at the recorder, under its tool's id.

import { hash } from 'node:crypto';
import { child } from '../basics/paths.ts';
import { readText } from '../files/disk.ts';
import { frontMatterOf } from '../formats/markdown/front-matter.ts';
import { pathsIn } from '../state/state-files.ts';
import { PLUGIN_KEYS } from '../tools/catalogue/claude.ts';
import { approvalEnding } from '../tools/catalogue/codex.ts';
import { shellWord } from '../wording/words.ts';
import type { ToolCall } from './protocols.ts';
import { latestClaudeSession, type PastSession } from './transcript.ts';

export interface CarriedKey {
  /** `{root}` stands for the project's path. */
  key: readonly string[];
  namesFiles?: boolean;
}

/** In `args`, `setup` and `env`, `{url}` stands for the recorder. */
export interface Recipe {
  args: readonly string[];
  env: Readonly<Record<string, string>>;
  /** A command to run first. */
  setup?: readonly string[];
  /** Keys it needs in JSON settings files, by path in the tool's own folder. */
  settings?: Readonly<Record<string, Record<string, unknown>>>;
  /** The user's and the project's settings that change loading. */
  carried?: readonly CarriedKey[];
  /** Where it keeps the user's approval of a hook: a table whose keys are the hook's file, then its place there. */
  approvals?: { file: string; key: readonly string[]; ending(place: number): string };
  read(path: string): ToolCall;
  /** What else it takes to use a project's servers and subagents, and list them in full. `ownFiles` are by path from HOME. */
  trust?(
    root: string,
  ): Partial<Pick<Recipe, 'env' | 'settings'>> & { flags?: string[]; ownFiles?: Record<string, string> };
  /** How a person starts a command. */
  command?(name: string, argument: string): { prompt: string; flags?: string[] };
  lastSession?(ownFolder: string, root: string): PastSession | undefined;
}

const KEY = 'dummy';
const QUIET = { 'privacy.usageStatisticsEnabled': false, 'general.enableAutoUpdate': false };
const QWEN_SETTINGS = { ...QUIET, 'memory.enableManagedAutoMemory': false };

const slashed: Recipe['command'] = (name, argument) => ({ prompt: `/${name.replaceAll('/', ':')} ${argument}` });

/** What Gemini CLI records when a person accepts a project's subagents. */
function acknowledgments(root: string): Record<string, string> {
  const texts = pathsIn(child(root, '.gemini/agents')).map((path) => readText(path) ?? '');
  const hashes = texts.map((text) => [frontMatterOf(text)?.get('name'), hash('sha256', text)]);
  return { '.gemini/acknowledgments/agents.json': JSON.stringify({ [root]: Object.fromEntries(hashes) }) };
}

export const RECIPES: Readonly<Record<string, Recipe>> = {
  claude: {
    args: ['-p', '{prompt}'],
    env: {
      ANTHROPIC_BASE_URL: '{url}',
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    },
    carried: [
      { key: ['claudeMdExcludes'] },
      { key: ['projects', '{root}', 'hasClaudeMdExternalIncludesApproved'] },
      ...PLUGIN_KEYS.flatMap((plugin) => [
        { key: ['enabledPlugins', plugin] },
        { key: ['pluginConfigs', plugin, 'options', 'instructionFiles'] },
      ]),
    ],
    read: (path) => ({ name: 'Read', input: { file_path: path } }),
    trust: () => ({ env: { ENABLE_TOOL_SEARCH: 'false' } }),
    command: slashed,
    lastSession: latestClaudeSession,
  },
  cline: {
    setup: ['auth', '--provider', 'openai-compatible', '--baseurl', '{url}/v1', '--apikey', KEY, '--modelid', 'mock'],
    args: ['{prompt}'],
    env: { CLINE_NO_AUTO_UPDATE: '1', CLINE_SESSION_BACKEND_MODE: 'local' },
    read: (path) => ({ name: 'read_files', input: { files: [{ path }] } }),
  },
  codex: {
    args: [
      'exec',
      '--skip-git-repo-check',
      '--model=mock',
      '--config=model_provider="recorder"',
      '--config=model_providers.recorder={name="recorder",base_url="{url}/v1",env_key="RECORDER_KEY",wire_api="responses"}',
      '--config=analytics.enabled=false',
      '--config=check_for_update_on_startup=false',
      '--config=features.plugins=false',
      '{prompt}',
    ],
    env: { RECORDER_KEY: KEY },
    carried: [
      { key: ['project_doc_max_bytes'] },
      { key: ['project_doc_fallback_filenames'], namesFiles: true },
      { key: ['projects', '{root}', 'trust_level'] },
    ],
    approvals: { file: 'config.toml', key: ['hooks', 'state'], ending: approvalEnding },
    read: (path) => ({ name: 'exec_command', input: { cmd: `cat ${shellWord(path)}`, login: false } }),
    trust: (root) => ({ flags: [`--config=projects={${JSON.stringify(root)}={trust_level="trusted"}}`] }),
    command: (name, argument) => ({ prompt: `$${name} ${argument}` }),
  },
  copilot: {
    args: ['--trust-folder', '-p', '{prompt}'],
    env: {
      COPILOT_PROVIDER_BASE_URL: '{url}/v1',
      COPILOT_PROVIDER_API_KEY: KEY,
      COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '1000000',
      COPILOT_MODEL: 'gpt-4.1',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_OFFLINE: 'true',
    },
    read: (path) => ({ name: 'view', input: { path } }),
  },
  gemini: {
    args: ['--model=gemini-2.5-flash', '-p', '{prompt}'],
    env: {
      GOOGLE_GEMINI_BASE_URL: '{url}',
      GEMINI_API_KEY: KEY,
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_TELEMETRY_ENABLED: 'false',
    },
    settings: { 'settings.json': { ...QUIET, 'security.auth.selectedType': 'gemini-api-key' } },
    carried: [{ key: ['context', 'fileName'], namesFiles: true }],
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
    trust: (root) => ({ flags: ['--approval-mode=yolo'], ownFiles: acknowledgments(root) }),
    command: slashed,
  },
  opencode: {
    args: ['run', '--title=verify', '--model=recorder/mock', '{prompt}'],
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        provider: {
          recorder: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: '{url}/v1', apiKey: KEY },
            models: { mock: {} },
          },
        },
        share: 'disabled',
        snapshot: false,
      }),
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_MODELS_FETCH: '1',
    },
    carried: [{ key: ['instructions'], namesFiles: true }],
    read: (path) => ({ name: 'read', input: { filePath: path } }),
    command: (name, argument) => ({ prompt: argument, flags: ['--command', name] }),
  },
  qwen: {
    args: ['--auth-type=openai', '-p', '{prompt}'],
    env: { OPENAI_BASE_URL: '{url}/v1', OPENAI_API_KEY: KEY, OPENAI_MODEL: 'mock' },
    settings: { 'settings.json': QWEN_SETTINGS },
    carried: [{ key: ['context', 'fileName'], namesFiles: true }],
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
    trust: () => ({
      flags: ['--approval-mode=yolo'],
      settings: { 'settings.json': { ...QWEN_SETTINGS, 'tools.toolSearch.enabled': false } },
    }),
    command: slashed,
  },
};
