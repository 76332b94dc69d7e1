import { expect, test } from 'vitest';
import { forEachSwitch } from '../../src/kinds/switches.ts';
import { RULES, sandbox } from '../support/sandbox.ts';

const FILE = '.config/agentsync/config.json';

test('a setting for one repository covers its worktrees, and no other repository', () => {
  const box = sandbox();
  const files = { 'AGENTS.md': RULES, 'docs/AGENTS.md': 'Write plainly.\n' };
  const [shop, other] = [box.repo(files, 'my shop.v2'), box.repo(files, 'other')];
  shop.git('worktree', 'add', '--quiet', '../tree');
  const tree = box.folder('tree');
  tree.ok('config', 'set', 'tools', 'gemini', '--repo', 'docs');
  shop.ok('config', 'set', 'strategies.gemini', 'copy', '--repo', '.');
  shop.ok('config', 'set', 'exclude', 'docs', '--repo', '.');
  box.workspace.ok('sync', '.');

  for (const each of [shop, tree]) {
    expect([each.hidden(), each.dirty()]).toEqual([['GEMINI.md'], []]);
    expect(each.read('GEMINI.md')).toContain('Use pnpm');
    expect(each.json('explain').tools).toMatchObject([{ id: 'gemini', pinned: 'copy' }]);
  }
  expect(other.hidden()).toEqual(expect.arrayContaining(['.claude/CLAUDE.md', 'docs/GEMINI.md']));

  for (const key of ['tools', 'strategies.gemini', 'exclude']) shop.ok('config', 'unset', key, '--repo', '.');
  expect(JSON.parse(box.home.read(FILE))).toEqual({ version: 1 });
  shop.sync();
  expect(shop.hidden()).toEqual(other.hidden());
});

test("every kind's switch can be set for one repository, over the user's own value", () => {
  const box = sandbox('claude@2.1.358,cursor');
  const repo = box.repo({ 'AGENTS.md': RULES, '.cursor/rules/a.mdc': '---\nalwaysApply: true\n---\nBe brief.\n' });
  const defaults = forEachSwitch(({ byDefault }) => byDefault);
  for (const [key, value] of Object.entries(defaults)) repo.ok('config', 'set', key, String(!value), '--repo', '.');
  expect(repo.json('config', 'get', '--repo', '.')).toMatchObject(forEachSwitch(({ byDefault }) => !byDefault));
  expect(repo.json('config', 'get')).toMatchObject(defaults);
  expect(repo.sync().changes).toEqual([]);

  box.settings({ rules: false, repositories: { '~/code/shop/': { rules: true } } });
  expect(repo.sync().changes).toHaveLength(1);
});

test.each([
  [['historyDays', '7', '--repo', 'code/shop'], 'cannot be set for one repository'],
  [['tools', 'cluade', '--repo', 'code/shop'], 'Did you mean "claude"?'],
  [['rules', 'false', '--repo', 'code'], 'is not a repository'],
  [['rules', 'false', '--repo', 'nowhere'], 'There is no folder nowhere.'],
])('config set %j is refused', (args, words) => {
  const box = sandbox();
  box.repo();
  expect(box.home.run('config', 'set', ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(words) });
  expect(box.home.has(FILE)).toBe(false);
});
