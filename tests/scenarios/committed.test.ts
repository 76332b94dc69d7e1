import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CORE, eventually, RULES, sandbox } from '../support/sandbox.ts';

const TEAM = { 'AGENTS.md': RULES, '.agentsync.json': '{"commit": true, "tools": ["claude", "gemini"]}' };

function committedRepo(box) {
  const repo = box.repo(TEAM);
  repo.sync();
  return repo.commit();
}

test('committed bridges are visible, portable, and the same whatever one machine has', () => {
  const trees = ['codex', 'claude@2.1.358,copilot'].map((tools) => {
    const box = sandbox(tools);
    if (tools === 'codex') box.home.write({ '.gemini/settings.json': '{"context":{"fileName":"AGENTS.md"}}' });
    const repo = box.repo(TEAM);
    repo.sync();
    expect(repo.dirty()).toHaveLength(2);
    expect(JSON.stringify(repo.tree())).not.toContain('"-> ');
    return repo.tree();
  });
  expect(trees[0]).toEqual(trees[1]);
});

test('check passes in a fresh clone with CRLF and no settings, and writes nothing', () => {
  const box = sandbox(null);
  committedRepo(box);
  fs.rmSync(box.state, { recursive: true });
  box.workspace.git('clone', '-c', 'core.autocrlf=true', 'shop', 'clone');
  const before = box.home.tree({ stamps: true });
  expect(box.folder('clone').ok('check')).toBe('1 repository: no problems.\n');
  expect(box.home.tree({ stamps: true })).toEqual(before);
});

test.each([
  ['stale', (repo) => repo.append('AGENTS.md', 'New.\n')],
  ['missing', (repo) => repo.remove('GEMINI.md')],
  ['needless', (repo) => repo.write({ '.agentsync.json': '{"commit": true, "tools": ["claude"]}' })],
])('check fails on a %s committed bridge, as a pre-commit hook too, until sync mends it', (_, spoil) => {
  const repo = committedRepo(sandbox('codex'));
  spoil(repo);
  repo.write({ '.git/index.lock': '' });
  expect(repo.run('check')).toMatchObject({ status: 1, stdout: expect.stringContaining('agentsync sync') });
  repo.remove('.git/index.lock');
  repo.sync();
  expect(repo.run('check').status).toBe(0);
});

test('check ignores an absent hidden bridge, and fails on what no bridge can mend', () => {
  const repo = sandbox(CORE).repo({ 'AGENTS.md': RULES });
  expect(repo.run('check').status).toBe(0);
  repo.commit({ 'AGENTS.override.md': 'Other.\n' });
  expect(repo.run('check')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('AGENTS.override.md hides it'),
  });
});

test('the daemon updates a committed copy after an edit, but creates none', async () => {
  const box = sandbox('codex');
  const repo = committedRepo(box);
  await box.daemon(repo.root);
  repo.write({ 'pkg/AGENTS.md': 'Nested.\n' }).append('AGENTS.md', 'New.\n');
  await eventually(() => expect(repo.git('diff', '--', '*CLAUDE*', '.claude')).toContain('+New.'));
  await eventually(() => expect(repo.codes()).toContain('stale'));
  expect(repo.has('pkg/GEMINI.md')).toBe(false);
});

test('clean leaves committed bridges alone', () => {
  const repo = committedRepo(sandbox(CORE));
  repo.ok('clean', '.');
  expect([repo.dirty(), repo.hidden()]).toEqual([[], []]);
});

test('a repository can opt out, whole or by folder', () => {
  const repo = sandbox('gemini').repo({ 'AGENTS.md': RULES, 'docs/AGENTS.md': 'Docs.\n' });
  repo.sync();
  repo.commit({ '.agentsync.json': '\uFEFF{\r\n"exclude": ["docs"]\r\n}' }).sync();
  expect(repo.hidden()).toEqual(['GEMINI.md']);
  expect(repo.commit({ '.agentsync.json': '{"enabled": false}' }).sync().state).toBe('disabled');
  expect(repo.hidden()).toEqual([]);
});

test.each([
  ['{"comit": true}', 'Did you mean "commit"?'],
  ['{"commit": "yes"}', '"commit": expected boolean'],
  ['', 'is empty'],
  ['{"commit": true}', 'needs a "tools" list'],
  ['{"commit": true, "tools": ["gemni"]}', 'Did you mean "gemini"?'],
  ['{\n"commit": true\n"tools": []}', 'line 3'],
])('a broken .agentsync.json, %j, is named and nothing is written', (text, words) => {
  const repo = sandbox().repo({ 'AGENTS.md': RULES, '.agentsync.json': text });
  for (const command of ['sync', 'check'])
    expect(repo.run(command, '.')).toMatchObject({ status: 2, stdout: expect.stringContaining(words) });
  expect(repo.hidden()).toEqual([]);
});
