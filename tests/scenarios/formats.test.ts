// What version 1 stored, written out by hand. These samples never change: every later release must open them.
import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const digest = (text) => createHash('sha256').update(text).digest('hex').slice(0, 24);

test('marks of version 1 are recognised, merged from and cleaned', () => {
  const repo = sandbox('claude@2.1.271,gemini,aider').repo({ 'AGENTS.md': 'Rules.\n' });
  repo.write({
    '.git/info/exclude':
      '# agentsync v1: bridges to your instruction files. This block is rewritten.\n/.aider.conf.yml\n/.claude/CLAUDE.md\n/.rules\n/GEMINI.md\n# agentsync end\n*.log\n',
    '.claude/CLAUDE.md': { link: '.././AGENTS.md' },
    'GEMINI.md':
      '@./AGENTS.md\n<!-- agentsync v1 import 5f9dfd7e8306dfcc7bebacff of AGENTS.md: edit that file instead -->\n',
    '.aider.conf.yml': `# agentsync v1 config ${digest('read:-AGENTS.md')} of AGENTS.md: edit that file instead\nread:\n  - "AGENTS.md"\n`,
    '.rules': `<!-- agentsync v1 copy ${digest('Rules.\n')} of AGENTS.md: edits here flow back to it -->\nRules.\nMore.\n`,
  });
  expect(repo.sync().changes.map(({ action, path }) => `${action} ${path}`)).toEqual([
    'merge AGENTS.md',
    'remove .rules',
  ]);
  repo.ok('clean', '.');
  expect([repo.tree(), repo.read('.git/info/exclude')]).toEqual([{ 'AGENTS.md': 'Rules.\nMore.\n' }, '*.log\n']);
});

test('settings, a log, history and a record of version 1 open', () => {
  const box = sandbox(null);
  const repo = box.repo({ 'AGENTS.md': 'New.\n' });
  const [before, after] = ['Old.\n', 'New.\n'].map((text) => `file:${digest(text)}`);
  const entry = {
    level: 30,
    time: '2027-01-02T10:00:00.000Z',
    v: 1,
    id: '0123456789',
    step: 'abcdef0123',
    action: 'edit',
    repo: repo.root,
    path: 'AGENTS.md',
    tool: null,
    strategy: null,
    reason: 'it was edited',
    trigger: 'watch',
    before,
    after,
  };
  const record = {
    version: 1,
    root: repo.root,
    bridges: {},
    sources: { 'AGENTS.md': after },
    twins: {},
    held: [],
    emptyFolders: [],
    cleaned: true,
  };
  box.settings({ version: 1, workspaces: ['~/code'], tools: ['gemini'] });
  box.folder(box.state, {
    'log/changes.jsonl': `${JSON.stringify(entry)}\n`,
    [`history/v1/${digest('Old.\n')}`]: 'Old.\n',
    [`repositories/${digest(repo.root)}.json`]: JSON.stringify(record),
  });
  expect(box.home.json('status').repos).toMatchObject([{ state: 'cleaned' }]);
  repo.ok('undo', '0123456789');
  expect(repo.tree()).toEqual({ 'AGENTS.md': 'Old.\n' });
});
