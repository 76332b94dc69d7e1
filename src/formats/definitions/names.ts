// What a tool's data calls each dialect. They stand apart, so that checking the settings loads none.

export const SERVER_FORMATS = [
  'amp',
  'claude',
  'cline',
  'codex',
  'copilot',
  'crush',
  'cursor',
  'droid',
  'gemini',
  'kiro',
  'kilo',
  'opencode',
  'qwen',
  'roo',
  'literal',
  'vscode',
  'zed',
] as const;
export const COMMAND_FORMATS = [
  'claude',
  'droid',
  'gemini',
  'qwen',
  'opencode',
  'vscode',
  'described',
  'plain',
  'skill',
] as const;
export const SUBAGENT_FORMATS = [
  'claude',
  'codex',
  'copilot',
  'cursor',
  'droid',
  'gemini',
  'opencode',
  'qwen',
] as const;
