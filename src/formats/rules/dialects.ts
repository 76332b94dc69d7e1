// Each tool's rule format. A tool's own file only names it.
// Where a tool's matching is not known, the default has it given only patterns that mean the same under either guess.
import type { RuleFormat } from './format.ts';

const paths = { key: 'paths', style: 'list' } as const;

export const CLAUDE_RULES: RuleFormat = { globs: paths, matching: 'gitignore', atStart: ['**'], otherwise: 'always' };

export const QWEN_RULES: RuleFormat = {
  globs: paths,
  matching: 'root',
  atStart: [],
  keepsCommas: true,
  groups: true,
  otherwise: 'always',
};

export const OPENHANDS_RULES: RuleFormat = { globs: paths, atStart: [], otherwise: 'manual' };

export const TRAE_RULES: RuleFormat = {
  globs: { key: 'globs', style: 'commas' },
  scoped: { alwaysApply: 'false' },
  always: { alwaysApply: 'true' },
  atStart: [],
  otherwise: 'manual',
};

export const CURSOR_RULES: RuleFormat = { ...TRAE_RULES, matching: 'root', references: 'at' };

/** Copilot in JetBrains, Visual Studio and Xcode. In VS Code a rule with no `applyTo` waits to be asked for. */
export const COPILOT_IDE_RULES: RuleFormat = {
  globs: { key: 'applyTo', style: 'quoted-commas' },
  always: { applyTo: '"**"' },
  otherwise: 'always',
  meant: { otherwise: 'manual' },
};

const copilot = { atStart: ['*', '**', '**/*'], ignoresPackage: true };
const manual = { excludeAgent: ['cloud-agent', 'coding-agent'] };

/** Copilot CLI, in its own folders and in Claude Code's. */
export const COPILOT_RULES: RuleFormat = { ...COPILOT_IDE_RULES, ...copilot, alias: 'paths', manual };
export const COPILOT_CLAUDE_RULES: RuleFormat = {
  ...copilot,
  globs: paths,
  alias: 'applyTo',
  manual,
  otherwise: 'always',
};

/** Copilot in VS Code, in its own folders and in Claude Code's. */
export const VSCODE_RULES: RuleFormat = { ...COPILOT_IDE_RULES, ...copilot, matching: 'anywhere', otherwise: 'manual' };
export const VSCODE_CLAUDE_RULES: RuleFormat = { ...copilot, globs: paths, matching: 'anywhere', otherwise: 'always' };

/** Devin, Windsurf and Antigravity. */
export const WINDSURF_RULES: RuleFormat = {
  globs: { key: 'globs', style: 'quoted-commas' },
  scoped: { trigger: 'glob' },
  always: { trigger: 'always_on' },
  atStart: [],
  otherwise: 'manual',
};

export const KIRO_RULES: RuleFormat = {
  globs: { key: 'fileMatchPattern', style: 'list' },
  scoped: { inclusion: 'fileMatch' },
  always: { inclusion: 'always' },
  atStart: [],
  references: 'brackets',
  otherwise: 'always',
};

/** An `invokable` rule is a slash command, and `regex` tests a file's content. */
export const CONTINUE_RULES: RuleFormat = {
  globs: { key: 'globs', style: 'list' },
  matching: 'address',
  always: { alwaysApply: 'true' },
  manual: { invokable: 'true', regex: true },
  atStart: [],
  keepsCommas: true,
  otherwise: 'always',
  meant: { matching: 'root' },
};

export const JETBRAINS_RULES: RuleFormat = {
  globs: { key: 'patterns', style: 'commas' },
  scoped: { apply: 'by file patterns' },
  always: { apply: 'always' },
  atStart: [],
  otherwise: 'manual',
};

export const AUGMENT_RULES: RuleFormat = { always: { type: 'always_apply' }, otherwise: 'always' };

/** A file that Amp imports. */
export const AMP_RULES: RuleFormat = {
  globs: { key: 'globs', style: 'list' },
  matching: 'anywhere',
  atStart: [],
  otherwise: 'always',
};

/** Every file loads, whatever its header says. */
export const UNSCOPED: RuleFormat = { otherwise: 'always' };

/** Cline's documentation has `paths`, and its loader does not. */
export const CLINE_RULES: RuleFormat = { ...UNSCOPED, meant: { globs: paths, matching: 'root' } };

/** Those whose keys mean nothing else, so that their header can be told in another tool's folder. */
export const RECOGNISABLE_FORMATS: readonly RuleFormat[] = [
  CLAUDE_RULES,
  CURSOR_RULES,
  COPILOT_RULES,
  KIRO_RULES,
  CONTINUE_RULES,
];
