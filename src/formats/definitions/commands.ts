// Each tool's file for a slash command.

import { type Dialect, filled, refuse } from './dialect.ts';
import { type DocumentFormat, isOn, MARKDOWN, refuseBinding, textAt, tomlWith } from './documents.ts';
import type { COMMAND_FORMATS } from './names.ts';
import {
  CLAUDE_PROMPTS,
  DROID_PROMPTS,
  GEMINI_PROMPTS,
  OPENCODE_PROMPTS,
  type Prompt,
  type PromptSyntax,
  VSCODE_PROMPTS,
  WORDED_PROMPTS,
} from './prompts.ts';

export interface Command {
  description?: string;
  /** What to type after its name. */
  hint?: string;
  /** Only a person may start it. */
  isManual: boolean;
  prompt: Prompt;
}

interface Spelling {
  suffix: string;
  prompts: PromptSyntax;
  document?: DocumentFormat;
  /** The fields that it has. With the manual switch among them, the model may start a command that lacks it. */
  keys: readonly string[];
  /** Settings that ask for no more than the default. */
  harmless?: Readonly<Record<string, unknown>>;
}

const [DESCRIPTION, HINT, MANUAL] = ['description', 'argument-hint', 'disable-model-invocation'];
const HARMLESS = { 'user-invocable': true, subtask: false };
const LONGEST_SUMMARY = 100;

function summaryOf(prompt: Prompt): string {
  const [line = ''] = filled(prompt, () => '...').split('\n', 1);
  return [...line.replace(/^#+ +/, '')].slice(0, LONGEST_SUMMARY).join('');
}

function dialect({ suffix, prompts, document = MARKDOWN, keys, harmless }: Spelling): Dialect<Command> {
  return {
    suffix,
    parse(text, context): Command | undefined {
      const { fields, body } = document.read(text);
      const plain = Object.entries({ ...HARMLESS, ...harmless }).filter(([key, value]) => fields.get(key) === value);
      // `allowed-tools` only spares the user some questions.
      refuseBinding(fields, [MANUAL, 'allowed-tools', ...plain.map(([key]) => key)]);
      if (body === '') return undefined;
      return {
        description: textAt(fields, DESCRIPTION),
        hint: textAt(fields, HINT),
        isManual: !keys.includes(MANUAL) || isOn(fields, MANUAL),
        prompt: prompts.parse(body, context),
      };
    },
    print({ description, hint, isManual, prompt }, name): string {
      if (keys.includes('name') && name.length > 64) refuse('its name is too long for a skill');
      const fields: Record<string, unknown> = {
        name,
        [DESCRIPTION]: description ?? summaryOf(prompt),
        [HINT]: hint,
        [MANUAL]: isManual || undefined,
      };
      return document.write(Object.fromEntries(keys.map((key) => [key, fields[key]])), prompts.print(prompt));
    },
  };
}

export const COMMAND_DIALECTS = {
  claude: dialect({ suffix: '.md', prompts: CLAUDE_PROMPTS, keys: [DESCRIPTION, HINT, MANUAL] }),
  droid: dialect({ suffix: '.md', prompts: DROID_PROMPTS, keys: [DESCRIPTION, HINT] }),
  gemini: dialect({ suffix: '.toml', prompts: GEMINI_PROMPTS, document: tomlWith('prompt'), keys: [DESCRIPTION] }),
  qwen: dialect({ suffix: '.md', prompts: GEMINI_PROMPTS, keys: [DESCRIPTION, HINT, MANUAL] }),
  opencode: dialect({ suffix: '.md', prompts: OPENCODE_PROMPTS, keys: [DESCRIPTION], harmless: { agent: 'build' } }),
  vscode: dialect({
    suffix: '.prompt.md',
    prompts: VSCODE_PROMPTS,
    keys: [DESCRIPTION, HINT],
    harmless: { agent: 'agent', mode: 'agent' },
  }),
  /** Markdown with a description. */
  described: dialect({ suffix: '.md', prompts: WORDED_PROMPTS, keys: [DESCRIPTION] }),
  /** Markdown alone. */
  plain: dialect({ suffix: '.md', prompts: WORDED_PROMPTS, keys: [] }),
  /** For a tool that has no commands. */
  skill: dialect({ suffix: '/SKILL.md', prompts: WORDED_PROMPTS, keys: ['name', DESCRIPTION, MANUAL] }),
} satisfies Record<(typeof COMMAND_FORMATS)[number], Dialect<Command>>;
