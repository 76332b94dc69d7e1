import { describe, expect, test } from 'vitest';
import { CANARY, RULES, sandbox } from '../support/sandbox.ts';

const FOUR = 'claude@2.1.358,codex,gemini,copilot';
const ONLY = 'A line that exists nowhere else.';

describe('fix leaves no problem, drops no text, and is undone in one step', () => {
  test.each([
    ['a lone CLAUDE.md', { 'CLAUDE.md': `${RULES}${ONLY}\n` }],
    ['a lone legacy file', { '.clinerules': `${RULES}${ONLY}\n` }],
    [
      'drifted near copies',
      {
        'CLAUDE.md': RULES,
        '.cursorrules': RULES.replace(CANARY, `${CANARY}\n${ONLY}`),
        '.github/copilot-instructions.md': RULES.replace('short', 'small'),
      },
    ],
    ['a committed import', { 'AGENTS.md': `${RULES}${ONLY}\n`, 'CLAUDE.md': '@AGENTS.md\n' }],
    ['a committed import with text', { 'AGENTS.md': RULES, 'CLAUDE.md': `\uFEFF${ONLY}\r\n\r\nSee @AGENTS.md` }],
    ['a hand-written GEMINI.md', { 'AGENTS.md': RULES, 'GEMINI.md': `${ONLY}\n` }],
    ['an override', { 'AGENTS.md': RULES, 'AGENTS.override.md': `${ONLY}\n@AGENTS.md\n` }],
    [
      'ruler',
      {
        '.ruler/AGENTS.md': RULES,
        '.ruler/more.md': `${ONLY}\n`,
        '.ruler/ruler.toml': '# mine\n',
        'CLAUDE.md': `<!-- Source: .ruler/AGENTS.md -->\n\n${RULES}`,
        '.gitignore': '/AGENTS.md\n',
      },
    ],
    [
      'rulesync',
      {
        'rulesync.jsonc': '{}',
        '.rulesync/rules/main.md': `---\nroot: true\nglobs: ["**/*"]\n---\n${RULES}`,
        '.rulesync/rules/ts.md': `---\ndescription: Types\nglobs: ["*.ts"]\n---\n${ONLY}\n`,
      },
    ],
  ])('%s', (_, files) => {
    const repo = sandbox(FOUR).repo({ 'src/a.ts': '', ...files });
    repo.sync();
    const before = repo.tree();
    expect(repo.ok('fix', '.', '--yes')).toContain('+++ ');
    expect(repo.problems().filter(({ severity }) => severity === 'problem')).toEqual([]);
    for (const tool of ['claude', 'codex', 'gemini', 'copilot'])
      expect(repo.timesLoaded(tool, CANARY, 'src'), tool).toBe(1);
    expect(repo.git('grep', '--untracked', '-c', ONLY).trim().split('\n')).toHaveLength(1);
    expect(repo.json('fix', '.', '--yes').repos[0].changes).toEqual([]);
    repo.ok('undo');
    expect([repo.tree(), repo.dirty()]).toEqual([before, []]);
  });
});

test('without a terminal or --yes it shows the diff and changes nothing', () => {
  const repo = sandbox(FOUR).repo({ 'CLAUDE.md': RULES });
  expect(repo.run('fix', '.')).toMatchObject({
    status: 2,
    stdout: expect.stringContaining(`+${CANARY}`),
    stderr: expect.stringContaining('--yes'),
  });
  expect(repo.tree()).toEqual({ 'CLAUDE.md': RULES });
});

test('a promoted file keeps its imports working, and its line ends', () => {
  const repo = sandbox('claude@2.1.358').repo({ '.claude/CLAUDE.md': 'Read @../docs/a.md\r\n', 'docs/a.md': RULES });
  repo.ok('fix', '.', '--yes');
  expect([repo.read('AGENTS.md'), repo.timesLoaded('claude', CANARY)]).toEqual(['Read @./docs/a.md\r\n', 1]);
});

test('a conflict is settled with both sides', () => {
  const box = sandbox('claude@2.1.271');
  box.settings({ symlinks: false });
  const repo = box.repo({ 'AGENTS.md': RULES });
  repo.sync();
  repo.replace('.claude/CLAUDE.md', 'pnpm', 'yarn');
  repo.replace('AGENTS.md', 'pnpm', 'bun');
  repo.ok('fix', '.', '--yes');
  expect(repo.read('AGENTS.md')).toBe(RULES.replace(CANARY, 'Use bun, never npm.\nUse yarn, never npm.'));
  expect([repo.problems(), repo.dirty()]).toEqual([[], [' M AGENTS.md']]);
});

test("an ignored file's text is not moved into a shared one, and --yes edits no tool's settings", () => {
  const box = sandbox(FOUR);
  const repo = box
    .repo({ 'AGENTS.md': RULES, '.gitignore': 'AGENTS.override.md\n' })
    .write({ 'AGENTS.override.md': 'Private.\n' });
  repo.ok('fix', '--yes');
  expect([repo.dirty(), box.home.has('.gemini'), box.home.has('.claude')]).toEqual([[], false, false]);
});
