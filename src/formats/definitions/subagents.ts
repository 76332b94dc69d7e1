// Each tool's file for a subagent, and its way of limiting one.

import { unique } from '../../basics/collections.ts';
import { orNothing } from '../../basics/errors.ts';
import { type Fields, valuesOf } from '../markdown/front-matter.ts';
import { type Dialect, refuse } from './dialect.ts';
import { type DocumentFormat, isOn, MARKDOWN, refuseBinding, textAt, tomlWith } from './documents.ts';
import type { SUBAGENT_FORMATS } from './names.ts';

export const POWERS = ['read', 'grep', 'glob', 'edit', 'write', 'shell', 'fetch', 'search'] as const;
export type Power = (typeof POWERS)[number];

export interface Subagent {
  description: string;
  prompt: string;
  /** All that it may do, in the order of POWERS. Undefined for whatever its parent may. */
  powers?: readonly Power[];
}

export const READING: readonly Power[] = ['read', 'grep', 'glob'];

interface Limits {
  keys: readonly string[];
  read(fields: Fields): readonly Power[] | undefined;
  write(powers: readonly Power[]): Record<string, unknown>;
}

interface Spelling {
  suffix?: string;
  document?: DocumentFormat;
  limits: Limits;
  /** `inside` when the file must say its own name. */
  naming: 'inside' | 'by-file';
  /** Fields that make it a subagent. */
  fixed?: Readonly<Record<string, string>>;
  /** What the tool would not take as plain text. */
  placeholder?: RegExp;
  /** It passes over a subagent whose name or prompt is shorter. */
  shortest?: { name: number; prompt: number };
}

function isReadOnly(powers: readonly Power[]): boolean {
  return powers.every((power) => READING.includes(power));
}

function cannotLimit(powers: readonly Power[]): never {
  return refuse(
    isReadOnly(powers)
      ? 'it is read-only, and the tool could not keep it so'
      : 'it is limited to some tools, and the tool could not keep it so',
  );
}

/** `names` are those of POWERS, in order. `others` are further spellings; what they give beyond a power is left out. */
function toolList(names: string, others: Readonly<Record<string, readonly Power[]>> = {}): Limits {
  const spelt = names.split(' ');
  const known = new Map<string, readonly Power[]>([
    ...POWERS.map((power, index) => [spelt[index]?.toLowerCase() ?? '', [power]] as const),
    ...Object.entries(others),
  ]);
  const powersAt = (fields: Fields, key: string): Power[] =>
    valuesOf(fields, key)
      .flatMap((value) => value.split(',').map((name) => name.trim()))
      .filter(Boolean)
      .flatMap(
        (name) => known.get(name.toLowerCase()) ?? refuse(`other tools have no tool like its ${name.slice(0, 40)}`),
      );
  return {
    keys: ['tools', 'disallowedTools'],
    read(fields): Power[] | undefined {
      const isOpen = !fields.has('tools') || valuesOf(fields, 'tools').includes('*');
      const [allowed, denied] = [isOpen ? POWERS : powersAt(fields, 'tools'), powersAt(fields, 'disallowedTools')];
      if (isOpen && valuesOf(fields, 'disallowedTools').length === 0) return undefined;
      return POWERS.filter((power) => allowed.includes(power) && !denied.includes(power));
    },
    write: (powers) => ({ tools: powers.map((power) => spelt[POWERS.indexOf(power)]) }),
  };
}

const CLAUDE_NAMES = 'Read Grep Glob Edit Write Bash WebFetch WebSearch';
const CLAUDE_EXTRAS: Record<string, Power[]> = {
  multiedit: ['edit'],
  ls: ['glob'],
  ...Object.fromEntries(
    'notebookread notebookedit todowrite todoread bashoutput killbash killshell'.split(' ').map((name) => [name, []]),
  ),
};
const claudeList = toolList(CLAUDE_NAMES, CLAUDE_EXTRAS);

const claude: Limits = {
  keys: [...claudeList.keys, 'permissionMode', 'readonly'],
  read(fields): readonly Power[] | undefined {
    const powers = claudeList.read(fields);
    const isLooking = fields.get('permissionMode') === 'plan' || isOn(fields, 'readonly');
    if (fields.get('permissionMode') === 'dontAsk') refuse('other tools have nothing like its `permissionMode`');
    return isLooking ? READING.filter((power) => powers?.includes(power) ?? true) : powers;
  },
  // Cursor reads these files too, and heeds `readonly` alone.
  write: (powers) => ({
    tools: [claudeList.write(powers).tools].flat().join(', '),
    readonly: isReadOnly(powers) || undefined,
  }),
};

const cursor: Limits = {
  keys: ['readonly', 'tools'],
  read: (fields) => (isOn(fields, 'readonly') ? READING : undefined),
  write: (powers) => (isReadOnly(powers) ? { readonly: true } : cannotLimit(powers)),
};

/** Its subagents get their parent's sandbox, whatever their file says. */
const codex: Limits = {
  keys: ['sandbox_mode'],
  read: (fields) => (fields.get('sandbox_mode') === 'read-only' ? READING : undefined),
  write: cannotLimit,
};

/** In the order of POWERS. */
const PERMISSIONS = ['read', 'grep', 'glob', 'edit', 'edit', 'bash', 'webfetch', 'websearch'];
/** A bare `allow` would lift opencode's own guard on these files. */
const GUARDED_READ = { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask' };

function rulesAt(fields: Fields, key: string): [unknown, unknown][] {
  const value = fields.get(key);
  return value instanceof Map ? [...value] : value === undefined ? [] : [['*', value]];
}

const opencode: Limits = {
  keys: ['permission', 'tools'],
  read(fields): Power[] | undefined {
    const rules = [...rulesAt(fields, 'tools'), ...rulesAt(fields, 'permission')].map(([key, rule]) => {
      const isGuard = rule instanceof Map && JSON.stringify([...rule]) === JSON.stringify(Object.entries(GUARDED_READ));
      const isKnown = [true, false, 'allow', 'ask', 'deny'].includes(rule as string) && !/.\*|\*./.test(String(key));
      if (!isGuard && !isKnown) refuse('other tools have nothing like the patterns in its permissions');
      return { name: key === 'write' || key === 'patch' ? 'edit' : key, denies: rule === false || rule === 'deny' };
    });
    if (!rules.some(({ denies }) => denies)) return undefined;
    return POWERS.filter((_, nth) => !rules.findLast(({ name }) => name === '*' || name === PERMISSIONS[nth])?.denies);
  },
  write(powers): Record<string, unknown> {
    if (powers.includes('edit') !== powers.includes('write') && !powers.includes('shell')) cannotLimit(powers);
    // These outrank the user's own permissions, so what other tools ask about is asked about.
    const rules = powers.map((power) => [
      PERMISSIONS[POWERS.indexOf(power)],
      power === 'read' ? GUARDED_READ : READING.includes(power) ? 'allow' : 'ask',
    ]);
    return { permission: { '*': 'deny', ...Object.fromEntries(rules) } };
  },
};

function dialect(spelling: Spelling): Dialect<Subagent> {
  const { suffix = '.md', document = MARKDOWN, limits, naming, fixed = {}, placeholder } = spelling;
  return {
    suffix,
    nameIn: (text) => (naming === 'inside' ? orNothing(() => textAt(document.read(text).fields, 'name')) : undefined),
    parse(text): Subagent | undefined {
      const { fields, body: prompt } = document.read(text);
      const description = textAt(fields, 'description');
      if (!description || fields.get('mode') === 'primary' || isOn(fields, 'disable')) return undefined;
      refuseBinding(fields, [
        ...limits.keys,
        ...Object.keys(fixed),
        ...(fields.get('kind') === 'local' ? ['kind'] : []),
      ]);
      const powers = limits.read(fields);
      // To some tools an empty list means all of them.
      if (powers?.length === 0) refuse('it has no tool that the others have');
      if (prompt === '') refuse('it has no prompt');
      const [found] = placeholder?.exec(prompt) ?? [];
      if (found) refuse(`the tool takes ${found} in its prompt for a placeholder`);
      return { description, prompt, ...(powers && { powers: unique(powers) }) };
    },
    print({ description, prompt, powers }, name): string {
      if (!/^[a-z\d][a-z\d_-]*$/.test(name)) refuse('its name has more than small letters, digits and dashes');
      const { shortest } = spelling;
      if (shortest && (name.length < shortest.name || prompt.length < shortest.prompt))
        refuse('its name or its prompt is too short for the tool');
      const own = naming === 'inside' ? name : undefined;
      return document.write({ name: own, description, ...fixed, ...(powers && limits.write(powers)) }, prompt);
    },
  };
}

const PLACEHOLDER = /\$\{\w{1,40}\}/;
const DIRECTORY_TOOLS: Record<string, Power[]> = { list_directory: ['glob'], read_many_files: ['read'] };

export const SUBAGENT_DIALECTS = {
  claude: dialect({ limits: claude, naming: 'inside' }),
  codex: dialect({
    suffix: '.toml',
    document: tomlWith('developer_instructions'),
    limits: codex,
    naming: 'inside',
  }),
  copilot: dialect({
    suffix: '.agent.md',
    limits: toolList(CLAUDE_NAMES, {
      ...CLAUDE_EXTRAS,
      view: ['read'],
      search: ['grep', 'glob'],
      codebase: ['read', 'grep', 'glob'],
      editfiles: ['edit', 'write'],
      execute: ['shell'],
      shell: ['shell'],
      web: ['fetch', 'search'],
      todo: [],
    }),
    naming: 'by-file',
  }),
  cursor: dialect({ limits: cursor, naming: 'inside' }),
  droid: dialect({
    limits: toolList('Read Grep Glob Edit Create Execute FetchUrl WebSearch', {
      ...CLAUDE_EXTRAS,
      applypatch: ['edit'],
      'read-only': READING,
      web: ['fetch', 'search'],
    }),
    naming: 'inside',
  }),
  gemini: dialect({
    limits: toolList(
      'read_file grep_search glob replace write_file run_shell_command web_fetch google_web_search',
      DIRECTORY_TOOLS,
    ),
    naming: 'inside',
    placeholder: PLACEHOLDER,
  }),
  opencode: dialect({
    limits: opencode,
    naming: 'by-file',
    fixed: { mode: 'subagent' },
  }),
  qwen: dialect({
    limits: toolList(
      'read_file grep_search glob edit write_file run_shell_command web_fetch web_search',
      DIRECTORY_TOOLS,
    ),
    naming: 'inside',
    shortest: { name: 2, prompt: 10 },
    placeholder: PLACEHOLDER,
  }),
} satisfies Record<(typeof SUBAGENT_FORMATS)[number], Dialect<Subagent>>;
