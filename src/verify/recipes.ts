// How to point each client at the recorder, under its tool's id.
import type { ToolCall } from './protocols.ts';

/** In `args`, `setup` and `env`, `{url}` stands for the recorder. The prompt follows `args`. */
export interface Recipe {
  args: readonly string[];
  env: Readonly<Record<string, string>>;
  /** A command to run first. */
  setup?: readonly string[];
  /** Keys it needs in JSON settings files, by path under the home folder. */
  settings?: Readonly<Record<string, Record<string, unknown>>>;
  read(path: string): ToolCall;
}

const KEY = 'dummy';
const QUIET = { 'privacy.usageStatisticsEnabled': false, 'general.enableAutoUpdate': false };

export const RECIPES: Readonly<Record<string, Recipe>> = {
  claude: {
    args: ['-p'],
    env: {
      ANTHROPIC_BASE_URL: '{url}',
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_AUTOUPDATER: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_TELEMETRY: '1',
    },
    read: (path) => ({ name: 'Read', input: { file_path: path } }),
  },
  cline: {
    setup: ['auth', '--provider', 'openai-compatible', '--baseurl', '{url}/v1', '--apikey', KEY, '--modelid', 'mock'],
    args: [],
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
    ],
    env: { RECORDER_KEY: KEY },
    read: (path) => ({ name: 'exec_command', input: { cmd: `cat '${path.replaceAll("'", `'\\''`)}'`, login: false } }),
  },
  copilot: {
    args: ['--trust-folder', '-p'],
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
    args: ['--model=gemini-2.5-flash', '-p'],
    env: {
      GOOGLE_GEMINI_BASE_URL: '{url}',
      GEMINI_API_KEY: KEY,
      GEMINI_CLI_NO_RELAUNCH: 'true',
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_TELEMETRY_ENABLED: 'false',
    },
    settings: { '.gemini/settings.json': { ...QUIET, 'security.auth.selectedType': 'gemini-api-key' } },
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
  },
  opencode: {
    args: ['run', '--title=verify', '--model=recorder/mock'],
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
    read: (path) => ({ name: 'read', input: { filePath: path } }),
  },
  qwen: {
    args: ['--auth-type=openai', '-p'],
    env: { OPENAI_BASE_URL: '{url}/v1', OPENAI_API_KEY: KEY, OPENAI_MODEL: 'mock' },
    settings: { '.qwen/settings.json': { ...QUIET, 'memory.enableManagedAutoMemory': false } },
    read: (path) => ({ name: 'read_file', input: { file_path: path } }),
  },
};
