// Things that people, editors and git do to a repository, and agentsync run in this process for speed.
import fs from 'node:fs';
import * as fc from 'fast-check';
import { vi } from 'vitest';
import { HOOKED_TOOLS } from '../../src/hooks/client.ts';
import { installHook, uninstallHooks } from '../../src/hooks/install.ts';
import { openSession } from '../../src/settings/session.ts';
import { DEFAULTS } from '../../src/settings/settings.ts';
import { runPass } from '../../src/sync/pass/pass.ts';
import { projectAt } from '../../src/sync/project.ts';
import { CORE, sandbox } from '../support/sandbox.ts';

const NAMES = [
  'AGENTS.md',
  'CLAUDE.md',
  'GEMINI.md',
  '.claude/CLAUDE.md',
  'CLAUDE.local.md',
  'AGENTS.local.md',
  '.cursorrules',
  'AGENTS.override.md',
  'notes.md',
];
const PROFILES = [
  { tools: ['claude@2.1.271', 'gemini'] },
  { tools: ['claude@2.1.271', 'gemini'], symlinks: false, strategies: { gemini: 'copy' } },
  { tools: CORE.split(',') },
  { tools: CORE.split(','), symlinks: false },
  { tools: ['claude@2.1.358', 'codex'], strategies: { claude: 'import', codex: 'copy' } },
];
const GIT = [
  ['commit'],
  ['commit'],
  ['switch'],
  ['stash', '-u'],
  ['stash', 'pop'],
  ['clean', '-fdx'],
  ['reset', '--hard'],
  ['merge', '--no-edit', '-'],
  ['mv', 'pkg', 'lib'],
  ['rm', '-rf', 'pkg'],
  ['checkout', '--', 'CLAUDE.md'],
];

const path = fc
  .tuple(fc.constantFrom('', '', 'pkg/'), fc.constantFrom('AGENTS.md', 'AGENTS.md', 'CLAUDE.md', ...NAMES))
  .map((parts) => parts.join(''));
const profile = fc.nat(PROFILES.length - 1);

export const personsActions = [
  {
    weight: 8,
    arbitrary: fc.record({
      kind: fc.constantFrom(
        'append',
        'append',
        'insert',
        'retype',
        'indent',
        'replace',
        'delete',
        'twin',
        'twin',
        'crlf',
      ),
      path,
    }),
  },
  { weight: 3, arbitrary: fc.record({ kind: fc.constant('git'), args: fc.constantFrom(...GIT) }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constant('profile'), profile }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constantFrom('link-out', 'lose-state', 'worktree', 'worktree') }) },
  { weight: 1, arbitrary: fc.record({ kind: fc.constantFrom('hooks', 'import-secrets') }) },
];

export function sequences(actions) {
  return fc.tuple(profile, fc.array(fc.oneof(...actions), { minLength: 4, maxLength: 14 }));
}

export function runsOf(quick) {
  return { seed: Number(process.env.SEED ?? 2027), numRuns: Number(process.env.RUNS ?? quick) };
}

/** Ignored by .gitignore or by the repository's own excludes file, or hidden by us. */
export const PRIVATE = /(^|\/)((AGENTS|CLAUDE)\.local\.md|notes\.md|\.cursorrules)$/;

export const WORKSPACE_TEXT = 'For this client alone.';

/** Passages differ only in their heading, so that every other line of one stands in others too. */
const BODIES = [
  '- `make test`\n  - with coverage\n- `make lint`\n',
  '```yaml\njobs:\n  test:\n  timeout: 5\n```\n',
  '| Task | Command |\n| --- | --- |\n| Test | `make test` |\n',
  'Run this first.\n\n```sh\nmake test\nmake test\n```\n',
];

/** Each passage in a text, from its heading's words to the end of its body. A second title moves its headings down. */
export function passagesIn(text) {
  const passage = /(?<=^#{2,6} )(?:Topic|Secret) \d{6}\n\n(?:Run this first\.\n\n)?(?:[-|` a-z].*\n)*/gm;
  return text.replaceAll('\r', '').match(passage) ?? [];
}

export class Bench {
  written = 0;

  constructor() {
    this.box = sandbox(null);
    for (const name of Object.keys(process.env))
      if (/^(XDG_|GIT_|AGENTSYNC_|CLAUDE_|CODEX_)/.test(name)) vi.stubEnv(name, undefined);
    for (const [name, value] of Object.entries(this.box.env)) vi.stubEnv(name, value);
    this.outside = this.box.folder('outside', { 'CLAUDE.md': 'Outside.\n' });
    this.box.workspace.write({ 'AGENTS.md': `# Client\n\n${WORKSPACE_TEXT}\n` });
    this.template = this.box.repo(
      {
        '.gitignore': 'CLAUDE.local.md\nnotes.md\n',
        'AGENTS.md': `# Root\n\n@notes.md\n${this.passage()}${this.passage()}`,
        'pkg/AGENTS.md': `# Nested\n${this.passage()}`,
      },
      'template',
    );
    this.box.home.write({ 'mine.ignore': '.cursorrules\n' });
    this.template.git('config', 'core.excludesFile', '~/mine.ignore');
    this.template.git('branch', 'other');
    this.template.remove('.git/hooks');
    this.otherState = this.box.base.path('container');
  }

  passage(path = '') {
    const title = `${PRIVATE.test(path) ? 'Secret' : 'Topic'} ${String(++this.written).padStart(6, '0')}`;
    return `\n## ${title}\n\n${BODIES[this.written % BODIES.length]}`;
  }

  reset(profile) {
    const { box } = this;
    if (this.hasHooks) this.changeHooks();
    for (const folder of [box.workspace.path('shop'), box.workspace.path('tree'), box.state, this.otherState])
      fs.rmSync(folder, { recursive: true, force: true });
    fs.cpSync(this.template.root, box.workspace.path('shop'), { recursive: true });
    this.repo = box.folder('shop');
    this.branch = 'main';
    this.pasted = new Set();
    this.sinceCommand = new Map();
    this.written = 3;
    this.act({ kind: 'profile', profile });
  }

  get project() {
    return projectAt(this.session.places, this.repo.root);
  }

  /** Another installation, with a state folder and settings of its own. */
  get otherSession() {
    const session = openSession({ settings: { ...DEFAULTS, ...PROFILES[(this.profile + 1) % PROFILES.length] } });
    return { ...session, places: { ...session.places, state: this.otherState } };
  }

  pass(options, session = this.session) {
    return runPass(session, this.project, { mode: 'sync', trigger: 'test', ...options });
  }

  act(action) {
    const { repo } = this;
    if (action.kind === 'profile') {
      this.profile = action.profile;
      this.session = openSession({ settings: { ...DEFAULTS, workspaces: ['~/code'], ...PROFILES[action.profile] } });
    } else if (action.kind === 'lose-state') fs.rmSync(this.box.state, { recursive: true, force: true });
    else if (action.kind === 'hooks') this.changeHooks();
    else if (action.kind === 'import-secrets') repo.append('AGENTS.md', '\n@../AGENTS.md\n\n@AGENTS.local.md\n');
    else if (action.kind === 'worktree') this.changeWorktree();
    else if (action.kind === 'link-out')
      repo.has('pkg/.claude') || repo.write({ 'pkg/.claude': { link: '../../outside' } });
    else if (action.kind === 'git') this.git(action.args);
    else if (!action.path.startsWith('pkg/.claude') || !repo.isLink('pkg/.claude')) this.edit(action);
  }

  changeHooks() {
    if (this.hasHooks) uninstallHooks(this.session, HOOKED_TOOLS);
    else for (const tool of HOOKED_TOOLS) installHook(this.session, tool);
    this.hasHooks = !this.hasHooks;
  }

  changeWorktree() {
    if (!this.box.workspace.has('tree')) this.repo.git('worktree', 'add', '../tree');
    this.repo = this.box.folder(this.repo.root.endsWith('/shop') ? 'tree' : 'shop');
  }

  git(args) {
    if (args[0] === 'commit') this.repo.commit();
    else if (args[0] !== 'switch') this.repo.tryGit(...args);
    else if (this.repo.tryGit('switch', this.branch === 'main' ? 'other' : 'main').status === 0)
      this.branch = this.branch === 'main' ? 'other' : 'main';
  }

  edit({ kind, path }) {
    const { repo } = this;
    const source = `${path.startsWith('pkg/') ? 'pkg/' : ''}AGENTS.md`;
    const inPlace = (change) => fs.writeFileSync(repo.path(path), change(repo.read(path)));
    const passage = this.passage(path);
    if (kind === 'twin') this.pasted.add(path.replace('pkg/', ''));
    if (kind === 'delete') fs.rmSync(repo.path(path), { force: true });
    else if (kind === 'twin' && fs.existsSync(repo.path(source))) repo.write({ [path]: repo.read(source) });
    else if (kind === 'replace' || !fs.existsSync(repo.path(path))) repo.write({ [path]: `# Notes\n${passage}` });
    else if (kind === 'crlf') inPlace((text) => text.replace(/\r?\n/g, '\r\n'));
    else if (kind === 'insert') inPlace((text) => text.replace(/\r?\n## /, `${passage}\n## `));
    else if (kind === 'retype') inPlace((text) => text.replace(/(Topic|Secret) \d{6}/, /\w+ \d{6}/.exec(passage)[0]));
    else if (kind === 'indent') inPlace((text) => text.replace(/^ +timeout/m, '  $&'));
    else inPlace((text) => text + passage);
  }
}
