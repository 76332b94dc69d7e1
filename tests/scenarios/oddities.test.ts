import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { CANARY, RULES, sandbox, which } from '../support/sandbox.ts';

const FOUR = 'claude@2.1.358,codex,gemini,copilot';
const BLOCK = '<!-- BEGIN:framework -->\nThis framework has changed.\n<!-- END:framework -->\n';

/** Syncs, and checks what holds for any layout: nothing altered, git clean, and a second run at rest. */
function synced(files, tools = FOUR) {
  const repo = sandbox(tools).repo(files);
  const before = repo.tree();
  repo.sync();
  expect(repo.tree()).toMatchObject(before);
  expect([repo.dirty(), repo.sync().changes]).toEqual([[], []]);
  return repo;
}

const loads = (repo, start) =>
  ['claude', 'codex', 'gemini', 'copilot'].map((tool) => repo.timesLoaded(tool, CANARY, start));

describe('loaded once by all four', () => {
  test.each([
    [
      'a two-hop chain of links',
      {
        'CLAUDE.md': RULES,
        'AGENTS.md': { link: 'CLAUDE.md' },
        '.github/copilot-instructions.md': { link: '../AGENTS.md' },
      },
    ],
    [
      'a Cursor rule as the real source',
      {
        '.cursor/rules/all.mdc': `---\nalwaysApply: true\n---\n${RULES}`,
        'AGENTS.md': { link: '.cursor/rules/all.mdc' },
      },
    ],
    ["a CLAUDE.md that holds only another program's block", { 'AGENTS.md': RULES, 'CLAUDE.md': BLOCK }],
    [
      'a CLAUDE.md that points in prose, after a BOM',
      {
        'AGENTS.md': RULES,
        'CLAUDE.md': '\uFEFFSee [AGENTS.md](AGENTS.md).\n',
        '.agents/AGENTS.md': '\uFEFFSee ../AGENTS.md\n',
      },
    ],
    [
      "a dotfiles repository's tool folders",
      {
        'AGENTS.md': RULES,
        '.claude/CLAUDE.md': 'Mine.\n',
        '.codex/AGENTS.md': 'For Codex.\n',
        '.gemini/GEMINI.md': 'For Gemini.\n',
      },
    ],
    ["Gemini's old settings key", { 'AGENTS.md': RULES, '.gemini/settings.json': '{"contextFileName": "AGENTS.md"}' }],
    ['words that only look like imports', { 'AGENTS.md': `${RULES}Ask @alice about @scope/app.\n` }],
    [
      'a root link and a nested source',
      { 'AGENTS.md': 'Root.\n', 'CLAUDE.md': { link: 'AGENTS.md' }, 'src/AGENTS.md': RULES },
    ],
  ])('%s', (_, files) => {
    const repo = synced({ 'src/a.ts': '', ...files });
    expect([loads(repo, 'src'), repo.problems()]).toEqual([[1, 1, 1, 1], []]);
    expect(repo.hidden().filter((name) => /^\.(codex|agents|cursor)\//.test(name))).toEqual([]);
  });
});

test('a stray @word is put in backticks for Gemini alone', () => {
  const repo = synced({ 'AGENTS.md': 'Ask @alice about @scope/app.\n' });
  expect(repo.ok('explain', '--tool', 'gemini', '--print')).toContain('Ask `@alice` about `@scope/app`.');
});

test('an AGENTS.md that links to an ignored, absent CLAUDE.md gets no bridge to itself', () => {
  const repo = synced({ 'AGENTS.md': { link: 'CLAUDE.md' }, '.gitignore': 'CLAUDE.md\n' });
  expect([repo.hidden(), repo.codes()]).toEqual([[], ['dangling-link']]);
});

test.each([
  ['AGENTS.md\n', 'AGENTS.md', 'a stray newline'],
  ['AGENTS.md', 'agents.md', 'the file is spelt agents.md'],
])('a link to %j beside %s is diagnosed', (target, real, words) => {
  const repo = synced({ [real]: RULES, 'CLAUDE.md': { link: target } });
  expect(repo.problems()).toMatchObject([{ code: 'dangling-link', message: expect.stringContaining(words) }]);
});

test("an AGENTS.md of a framework's block and an import erases none of the generated copies", () => {
  const repo = synced({
    'AGENTS.md': `${BLOCK}\n@PROJECT.md\n`,
    'PROJECT.md': RULES,
    'CLAUDE.md': '@PROJECT.md\n',
    '.clinerules': `<!-- generated -->\n${RULES}`,
    'src/a.ts': '',
  });
  expect(repo.timesLoaded('claude', CANARY, 'src')).toBe(1);
  expect(repo.problems()).toContainEqual(expect.objectContaining({ code: 'unexpanded-import', tools: ['codex'] }));
});

test('an AGENTS.md and a GEMINI.md made of the same imports are twins', () => {
  const imports = '@./one.md\n@./two.md\n';
  const repo = synced({
    'AGENTS.md': imports,
    'GEMINI.md': imports,
    'CLAUDE.md': 'Separate.\n',
    'one.md': RULES,
    'two.md': 'Two.\n',
  });
  expect(['claude', 'gemini', 'copilot'].map((tool) => repo.timesLoaded(tool, CANARY))).toEqual([1, 1, 1]);
});

test('an import after a word on the last line counts, and fails from a subfolder without a link', () => {
  const repo = synced({ 'AGENTS.md': RULES, 'CLAUDE.md': '# Claude\n\nSee @AGENTS.md', 'src/a.ts': '' });
  expect([loads(repo), loads(repo, 'src')]).toEqual([
    [1, 1, 1, 2],
    [1, 1, 1, 2],
  ]);
  expect(repo.problems()).toMatchObject([
    { code: 'repeated', tools: ['copilot'], message: expect.stringContaining('the import in CLAUDE.md') },
  ]);
});

test('Cursor loads a linked CLAUDE.md once', () => {
  expect(
    synced({ 'AGENTS.md': RULES, 'CLAUDE.md': { link: 'AGENTS.md' } }, 'cursor').timesLoaded('cursor', CANARY),
  ).toBe(1);
});

test('an override made of imports hides the source from Codex', () => {
  expect(
    synced({ 'AGENTS.md': RULES, 'AGENTS.override.md': '@other.md\n@AGENTS.md\n', 'other.md': 'Other.\n' }).problems(),
  ).toMatchObject([{ code: 'shadowed', tools: ['codex'] }]);
});

test('manual pages, subagents and templates are not sources', () => {
  const repo = synced(
    {
      'docs/agent.md': 'A page.\n',
      'docs/api/gemini.md': 'A page.\n',
      '.devin/agents/ci/AGENT.md': 'A subagent.\n',
      'template/AGENTS.md.jinja': '{{ x }}\n',
      'template/.github/copilot-instructions.md': 'Product.\n',
      'res/CLAUDE.md': '<claude-mem-context>\nLog.\n</claude-mem-context>\n',
      '.github/workflows/AGENTS.md': RULES,
    },
    'gemini',
  );
  expect(repo.hidden()).toEqual(['.github/workflows/GEMINI.md']);
});

test('on a disk that ignores case, a bridge does not land on a page named gemini.md', () => {
  const box = sandbox('gemini');
  const repo = box.repo({ 'docs/AGENTS.md': RULES, 'docs/gemini.md': 'A page.\n' });
  box.base.write({
    'any-case.cjs': `const fs = require('fs'), real = fs.existsSync; fs.existsSync = (path) => real(path.replace(/GEMINI.md$/, 'gemini.md'));`,
  });
  box.env.NODE_OPTIONS = `--require ${box.base.path('any-case.cjs')}`;
  expect(repo.sync()).toMatchObject({ changes: [], problems: [{ code: 'missing' }] });
});

test('near copies are reported as drifted, and committed local files are left alone', () => {
  const repo = synced({
    'CLAUDE.md': RULES,
    '.cursorrules': `${RULES}Extra.\n`,
    '.github/copilot-instructions.md': RULES.replace('short', 'small'),
    'CLAUDE.local.md': 'Local.\n',
  });
  expect(
    repo
      .problems()
      .filter(({ code }) => code === 'drifted')
      .map(({ path }) => path),
  ).toEqual(['.github/copilot-instructions.md', '.cursorrules']);
});

test.each(['.ruler/AGENTS.md', 'rulesync.jsonc'])('a repository with %s is reported and left alone', (name) => {
  const repo = synced({ [name]: '{}\n', 'AGENTS.md': RULES });
  expect([repo.hidden(), repo.codes(), repo.run('check').status]).toEqual([[], ['generated'], 0]);
});

test("a generator's leftover ignore block is no generator", () => {
  expect(
    synced({
      'AGENTS.md': RULES,
      '.gitignore': '# START Ruler Generated Files\n/GEMINI.md\n# END Ruler Generated Files\n',
    }).hidden(),
  ).toEqual(['GEMINI.md']);
});

test("a chain past Codex's cap names the file that is cut, until the cap is raised", () => {
  const repo = synced({ 'AGENTS.md': 'a\n'.repeat(11_000), 'tests/AGENTS.md': 'b\n'.repeat(6000) }, 'codex');
  expect(repo.problems()).toMatchObject([
    { code: 'truncated', path: 'tests/AGENTS.md', message: expect.stringContaining('after 10,768 bytes') },
  ]);
  repo.sandbox.home.write({ '.codex/config.toml': 'project_doc_max_bytes = 65536\n' });
  expect(repo.problems()).toEqual([]);
  repo.sandbox.home.write({ '.codex/config.toml': 'project_doc_max_bytes = "65536"\n' });
  expect(repo.problems()).toMatchObject([
    { code: 'truncated' },
    { code: 'tool-settings', message: expect.stringContaining('project_doc_max_bytes is not a number') },
  ]);
});

test("a tool's own settings file is never overwritten, and a broken one is named", () => {
  const repo = synced({ 'AGENTS.md': RULES, 'GEMINI.md': 'Mine.\n', '.gemini/settings.json': '{"theme": ' }, 'gemini');
  expect(repo.codes()).toEqual(['missing', 'tool-settings']);
});

test.each(['\n', '\r\n', '\r'])("Aider's settings are read with %j for line ends", (end) => {
  const repo = synced({ 'AGENTS.md': RULES, '.aider.conf.yml': `read:${end}  - AGENTS.md${end}` }, 'aider');
  expect(repo.problems()).toEqual([]);
});

test('explain names a bridge that serves only from another folder', () => {
  const repo = synced({ 'AGENTS.md': RULES, 'CLAUDE.md': '@AGENTS.md\n' }, 'claude@2.1.271');
  expect(repo.ok('explain')).toContain('.claude/CLAUDE.md is there because it drops the import');
});

test('imports that a tool does not expand are one problem, and an inlined chain of them counts as loaded', () => {
  const repo = synced(
    { 'AGENTS.md': 'Main.\n@a.md\n', 'a.md': 'See @b.md too.\n', 'b.md': RULES, 'src/a.ts': '' },
    'claude@2.1.271,codex',
  );
  expect(repo.problems()).toMatchObject([{ tools: ['codex'], message: expect.stringContaining('a.md and b.md') }]);
  expect(repo.timesLoaded('claude', CANARY, 'src')).toBe(1);
});

// A Mac's disks refuse such a name.
test.runIf(process.platform === 'linux')('a folder whose name is not UTF-8 is named, and not passed over', () => {
  const repo = sandbox().repo({ 'AGENTS.md': RULES });
  fs.mkdirSync(Buffer.concat([Buffer.from(`${repo.root}/`), Buffer.from('caf\u00e9', 'latin1')]));
  repo.sync();
  expect(repo.ok('status', '.')).toContain('its name is not UTF-8');
});

test('a remedy can be pasted from the terminal, though the path holds a tab', () => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES, 'CLAUDE.md': `${RULES}And one more.\n` }, 'a\tb');
  const [, remedy] = /→ (agentsync fix .*)/.exec(repo.ok('status', '.'));
  execFileSync(which('bash'), ['-c', `agentsync() { node "$0" "$@"; }; ${remedy}`, box.command], { env: box.env });
  expect(repo.read('AGENTS.md')).toContain('And one more.');
});
