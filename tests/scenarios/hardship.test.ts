import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { PROJECT, RULES, sandbox } from '../support/sandbox.ts';

/** Root may read and write anything, so there the command runs as nobody. */
function unprivileged(box) {
  if (process.getuid() !== 0) return;
  fs.cpSync(`${PROJECT}/dist`, box.base.path('app/dist'), { recursive: true });
  box.command = box.base.path('app/dist/agentsync.cjs');
  box.user = { uid: 65534, gid: 65534 };
  spawnSync('chown', ['-Rh', '65534:65534', box.base.root]);
}

function withMode(path, mode, work) {
  fs.chmodSync(path, mode);
  try {
    work();
  } finally {
    fs.chmodSync(path, 0o755);
  }
}

test.each(['AGENTS.md', 'pkg/AGENTS.md', 'pkg'])('an unreadable %s is reported, and not taken for deleted', (name) => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES, 'pkg/AGENTS.md': 'Nested.\n' });
  unprivileged(box);
  repo.sync();
  const before = [repo.tree(), repo.read('.git/info/exclude')];
  withMode(repo.path(name), 0, () =>
    expect(repo.sync()).toMatchObject({ changes: [], problems: [{ code: 'unreadable' }] }),
  );
  expect([repo.tree(), repo.read('.git/info/exclude')]).toEqual(before);
});

test('an unreadable repository is reported, and the rest still sync', () => {
  const box = sandbox();
  const [locked, broken, fine] = ['locked', 'broken', 'fine'].map((name) => box.repo({ 'AGENTS.md': RULES }, name));
  broken.write({ '.git/index': 'garbage' });
  unprivileged(box);
  withMode(locked.root, 0, () =>
    expect(box.workspace.ok('sync', '.')).toMatch(/locked cannot be read: permission denied.*broken.*git says/s),
  );
  expect([fine.has('GEMINI.md'), broken.has('GEMINI.md')]).toEqual([true, false]);
});

test('a read-only folder fails the sync, shows in status, and the rest is written', async () => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES, 'pkg/AGENTS.md': 'Nested.\n' });
  unprivileged(box);
  fs.chmodSync(repo.path('pkg'), 0o555);
  expect(repo.run('sync', '.')).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('pkg/GEMINI.md could not be written: permission denied'),
  });
  expect([repo.hidden(), repo.dirty()]).toEqual([['.claude/CLAUDE.md', 'GEMINI.md'], []]);
  await box.daemon(repo.root);
  expect(repo.json('status').repos[0].problems[0].code).toBe('write-failed');
  fs.chmodSync(repo.path('pkg'), 0o755);
});

test.each(['/shop/', '/state/'])(
  'a full disk under %s leaves nothing half written, and the next sync recovers',
  (where) => {
    const box = sandbox('claude@2.1.271');
    box.settings({ symlinks: false });
    const repo = box.repo({ 'AGENTS.md': RULES });
    repo.sync();
    repo.append('.claude/CLAUDE.md', 'Added.\n');
    const before = repo.tree();
    box.base.write({
      'full.cjs': `const fs = require('fs'), { openSync, writeFileSync } = fs, paths = {};
      fs.openSync = (path, ...rest) => { const fd = openSync(path, ...rest); paths[fd] = path; return fd; };
      fs.writeFileSync = (file, data, ...rest) => {
        if (!String(paths[file] ?? file).includes('${where}')) return writeFileSync(file, data, ...rest);
        writeFileSync(file, data.slice(0, 5), ...rest);
        throw Object.assign(new Error('ENOSPC: no space left on device, write'), { code: 'ENOSPC', syscall: 'write' });
      };`,
    });
    box.env.NODE_OPTIONS = `--require ${box.base.path('full.cjs')}`;
    expect(repo.run('sync', '.')).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('no space left on device'),
    });
    expect(repo.tree()).toEqual(before);
    delete box.env.NODE_OPTIONS;
    repo.sync();
    expect(repo.read('AGENTS.md')).toBe(`${RULES}Added.\n`);
  },
);

test('an unplugged workspace is reported, not made again, and needs nothing when it returns', () => {
  const box = sandbox();
  box.repo({ 'AGENTS.md': RULES });
  box.home.ok('add', 'code');
  fs.renameSync(box.workspace.root, box.base.path('away'));
  expect(box.home.json('sync').repos).toMatchObject([{ state: 'unreadable', problems: [{ code: 'unavailable' }] }]);
  expect(box.home.has('code')).toBe(false);
  fs.renameSync(box.base.path('away'), box.workspace.root);
  expect(box.home.json('sync').repos).toMatchObject([{ state: 'synced', changes: [] }]);
});

test.each([
  ['UTF-16', Buffer.from(`\uFEFF${RULES}`, 'utf16le')],
  ['UTF-16 without a BOM', Buffer.from(RULES, 'utf16le')],
  ['Latin-1', Buffer.from('caf\xE9\n', 'latin1')],
])('a source in %s is reported as such', (_, bytes) => {
  expect(sandbox().repo({ 'AGENTS.md': bytes }).sync()).toMatchObject({
    changes: [],
    problems: [{ code: 'not-utf8', path: 'AGENTS.md' }],
  });
});

test('the copies of an unreadable rule stay', () => {
  const box = sandbox('claude');
  const repo = box.repo({ '.cursor/rules/a.mdc': '---\nglobs: *.ts\n---\nNo any.\n' });
  unprivileged(box);
  expect(repo.sync().bridges).toBe(1);
  withMode(repo.path('.cursor/rules/a.mdc'), 0, () => expect(repo.sync().changes).toEqual([]));
  expect(repo.hidden()).toHaveLength(1);
});
