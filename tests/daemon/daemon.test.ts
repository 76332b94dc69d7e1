import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CANARY, eventually, RULES, sandbox } from '../support/sandbox.ts';

const COPY = '.claude/CLAUDE.md';

async function watching(files = { 'AGENTS.md': RULES }, settings = {}) {
  const box = sandbox();
  box.settings({ symlinks: false, workspaces: ['~/code'], ...settings });
  const repo = box.repo(files);
  return { box, repo, daemon: await box.daemon() };
}

/** Resolves once the daemon has dealt with everything before this call. */
async function caughtUp(box) {
  const marker = box.folder(`marker-${Math.random()}`, { 'AGENTS.md': RULES });
  await eventually(() => expect(marker.has('GEMINI.md')).toBe(true));
}

test('it follows edits, saves by rename, and edits of its copies', async () => {
  const { repo } = await watching();
  for (const n of [1, 2, 3]) {
    repo.append('AGENTS.md', `In place ${n}.\n`);
    await eventually(() => expect(repo.read(COPY)).toContain(`In place ${n}.`));
    repo.write({ 'AGENTS.md~': `${repo.read('AGENTS.md')}By rename ${n}.\n` });
    fs.renameSync(repo.path('AGENTS.md~'), repo.path('AGENTS.md'));
    await eventually(() => expect(repo.read(COPY)).toContain(`By rename ${n}.`));
  }
  repo.append(COPY, 'From the copy.\n');
  await eventually(() => expect(repo.read('AGENTS.md')).toContain('From the copy.'));
});

test('it follows an imported file, and a source behind a link', async () => {
  const { repo } = await watching({
    'AGENTS.md': { link: 'docs/rules.txt' },
    'docs/rules.txt': 'Main.\n@more/style.txt\n',
    'docs/more/style.txt': 'Style.\n',
  });
  for (const name of ['docs/rules.txt', 'docs/more/style.txt']) {
    repo.append(name, `Edited ${name}.\n`);
    await eventually(() => expect(repo.read(COPY)).toContain(`Edited ${name}.`));
  }
});

test('it follows branch switches', async () => {
  const { repo } = await watching();
  repo.git('switch', '-c', 'other');
  repo.commit({ 'AGENTS.md': 'Other.\n', 'pkg/AGENTS.md': 'Nested.\n' }).sync();
  for (const _ of [1, 2, 3]) {
    await eventually(() =>
      expect([repo.read(COPY), repo.has('pkg/GEMINI.md')]).toEqual([expect.stringContaining('Other.'), true]),
    );
    repo.git('switch', 'main');
    await eventually(() =>
      expect([repo.read(COPY), repo.has('pkg')]).toEqual([expect.stringContaining(CANARY), false]),
    );
    repo.git('switch', 'other');
  }
  await eventually(() => expect(repo.dirty()).toEqual([]));
});

test('it finds new clones, worktrees and deep sources, and lets a deleted repository go', async () => {
  const { box, repo } = await watching({ 'AGENTS.md': RULES, 'a/b/c/x': '' });
  box.workspace.git('clone', 'shop', 'org/clone');
  for (const name of ['w1', 'w2']) {
    repo.git('worktree', 'add', box.base.path(name));
    await eventually(() => expect(box.base.has(`${name}/GEMINI.md`)).toBe(true));
  }
  repo.write({ 'a/b/c/AGENTS.md': 'Deep.\n' });
  await eventually(() =>
    expect([box.workspace.has('org/clone/GEMINI.md'), repo.has('a/b/c/GEMINI.md')]).toEqual([true, true]),
  );
  await eventually(() => box.workspace.remove('org'));
  await eventually(() =>
    expect(box.home.json('status').repos.map(({ state }) => state)).toEqual(['synced', 'synced', 'synced']),
  );
  expect(box.workspace.has('org')).toBe(false);
});

test('it watches a repository again after it is deleted and cloned back', async () => {
  const { box, repo } = await watching();
  box.base.git('clone', repo.root, 'origin');
  await eventually(() => box.workspace.remove('shop'));
  box.workspace.git('clone', box.base.path('origin'), 'shop');
  await eventually(() => expect(repo.has(COPY)).toBe(true));
  repo.append('AGENTS.md', 'Again.\n');
  await eventually(() => expect(repo.read(COPY)).toContain('Again.'));
});

test('it waits for git, then catches up', async () => {
  const { box, repo } = await watching();
  repo.write({ '.git/MERGE_HEAD': '' }).append('AGENTS.md', 'New.\n');
  await eventually(() => expect(box.home.json('status').repos[0].state).toBe('busy'));
  expect(repo.read(COPY)).not.toContain('New.');
  repo.remove('.git/MERGE_HEAD');
  await eventually(() => expect(repo.read(COPY)).toContain('New.'));
});

test('there is one daemon a user; it stops cleanly, and starts again after kill -9', async () => {
  const { box, daemon } = await watching();
  expect(box.home.json('status').daemon).toMatchObject({ running: true, ready: true, pid: daemon.pid });
  expect(box.home.run('daemon')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`already running (pid ${daemon.pid})`),
  });
  daemon.kill('SIGKILL');
  await daemon.exited;
  expect(box.home.json('status').daemon).toMatchObject({ running: false, ready: false, pid: null });

  const rivals = [1, 2, 3].map(() => box.spawn('daemon'));
  await eventually(() =>
    expect(rivals.map(({ output }) => /Watching|already running/.exec(output)?.[0]).sort()).toEqual([
      'Watching',
      'already running',
      'already running',
    ]),
  );
  const winner = rivals.find(({ output }) => output.includes('Watching'));
  winner.kill('SIGTERM');
  expect(await winner.exited).toBe(0);
});

test('it reloads its settings, and keeps the last good ones while they are broken', async () => {
  const { box, repo } = await watching();
  box.home.ok('config', 'set', 'strategies.gemini', 'copy');
  await eventually(() => expect(repo.read('GEMINI.md')).toContain(CANARY));
  box.home.write({ '.config/agentsync/config.json': '{"symlinks": 3}' });
  expect(box.home.ok('status')).toContain('"symlinks": expected boolean');
  await caughtUp(box);
  repo.append('AGENTS.md', 'Still.\n');
  await eventually(() => expect(repo.read('GEMINI.md')).toContain('Still.'));
});

test('it holds off while paused, and stays out after clean and undo', async () => {
  const { box, repo } = await watching();
  box.home.ok('pause');
  repo.append('AGENTS.md', 'Paused.\n');
  await eventually(() =>
    expect(box.home.json('status')).toMatchObject({ daemon: { paused: true }, repos: [{ state: 'pending' }] }),
  );
  expect(repo.read(COPY)).not.toContain('Paused.');
  box.home.ok('resume');
  await eventually(() => expect(repo.read(COPY)).toContain('Paused.'));

  repo.ok('undo', repo.log().find(({ path }) => path === 'GEMINI.md').id);
  await caughtUp(box);
  expect(repo.has('GEMINI.md')).toBe(false);
  repo.ok('clean', '.');
  await caughtUp(box);
  expect(repo.hidden()).toEqual([]);
  repo.sync();
  repo.append('AGENTS.md', 'Back.\n');
  await eventually(() => expect(repo.read(COPY)).toContain('Back.'));
});

test('it backs off from a program that keeps deleting a bridge', async () => {
  const { box, repo } = await watching();
  await eventually(() => {
    fs.rmSync(repo.path('GEMINI.md'), { force: true });
    expect(box.home.json('status').repos[0].problems).toMatchObject([{ code: 'contested', path: 'GEMINI.md' }]);
  }, 60_000);
  expect(repo.log().filter(({ path }) => path === 'GEMINI.md')).toHaveLength(6);
  repo.sync();
  expect(repo.has('GEMINI.md')).toBe(true);
});

test('commands run beside it never make a change twice', async () => {
  const { box, repo } = await watching();
  for (const n of [1, 2, 3, 4]) {
    const rivals = [1, 2, 3].map(() => box.spawn('sync'));
    repo.append(COPY, `Line ${n}.\n`);
    expect(await Promise.all(rivals.map(({ exited }) => exited))).toEqual([0, 0, 0]);
    await eventually(() => expect(repo.read('AGENTS.md')).toContain(`Line ${n}.`));
  }
  expect(repo.read('AGENTS.md')).toBe(`${RULES}Line 1.\nLine 2.\nLine 3.\nLine 4.\n`);
  expect(repo.log().filter(({ action }) => action === 'merge')).toHaveLength(4);
});

test.runIf(process.platform === 'linux')('a conflict raises one notification, across restarts', async () => {
  const { box, repo, daemon } = await watching();
  box.program('notify-send', `echo "$@" >> '${box.base.path('notified')}'`);
  daemon.kill('SIGSTOP');
  repo.replace(COPY, 'pnpm', 'yarn');
  repo.replace('AGENTS.md', 'pnpm', 'bun');
  daemon.kill('SIGCONT');
  await eventually(() => expect(box.base.read('notified')).toContain(COPY));
  daemon.kill('SIGTERM');
  await daemon.exited;
  await box.daemon();
  await caughtUp(box);
  expect(box.base.read('notified').trim().split('\n')).toHaveLength(1);
});

test('out of watches, it says so and keeps going by sweeping', async () => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES });
  box.base.write({
    'no-watches.cjs': `require('fs').watch = () => { throw Object.assign(new Error('ENOSPC: System limit for number of file watchers reached, watch'), { code: 'ENOSPC' }); };`,
  });
  box.env.NODE_OPTIONS = `--require ${box.base.path('no-watches.cjs')}`;
  await box.daemon(box.workspace.root);
  expect(box.home.json('status').daemon.problems.map(({ code }) => code)).toContain('watch-limit');
  repo.write({ 'pkg/AGENTS.md': 'Nested.\n' });
  await eventually(() => expect(repo.has('pkg/GEMINI.md')).toBe(true));
});

test.runIf(process.platform === 'linux')('it converges after the inotify queue overflows', async () => {
  const { repo, daemon } = await watching();
  daemon.kill('SIGSTOP');
  const capacity = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
  repo.write({ a: '', b: '' });
  for (let n = 0; n < capacity + 100; n++) fs.utimesSync(repo.path(n % 2 ? 'a' : 'b'), n, n);
  repo.append('AGENTS.md', 'Unseen.\n');
  daemon.kill('SIGCONT');
  await eventually(() => expect(repo.read(COPY)).toContain('Unseen.'));
});

test('after sleep it makes one catch-up pass, which also takes up a newly installed tool', async () => {
  const box = sandbox(null);
  box.home.write({ '.codex/x': '' });
  const repo = box.repo({ 'AGENTS.md': RULES });
  // Moves the clock on by eight hours at a signal, and shortens long timers so that the test need not wait for one.
  box.base.write({
    'sleep.cjs': `const Real = Date, { setTimeout: later } = globalThis; let skew = 0;
      globalThis.Date = class extends Real { constructor(...args) { super(...(args.length ? args : [Real.now() + skew])); } static now() { return Real.now() + skew; } };
      const long = new Map();
      globalThis.setTimeout = (run, ms, ...rest) => { const timer = later(() => { long.delete(timer); run(...rest); }, ms); if (ms > 1000) long.set(timer, run); return timer; };
      process.on('SIGUSR2', () => { skew += 8 * 3600e3; for (const [timer, run] of [...long]) { long.delete(timer); clearTimeout(timer); run(); } });`,
  });
  box.env.NODE_OPTIONS = `--require ${box.base.path('sleep.cjs')}`;
  const daemon = await box.daemon(repo.root);
  box.program('gemini', 'exit 0');
  daemon.kill('SIGUSR2');
  await eventually(() => expect(repo.has('GEMINI.md')).toBe(true));
  expect(daemon.output).not.toMatch(/missed|Error/i);
});

test('a folder that macOS denies to the daemon shows in status, though the command can read it', async () => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES });
  repo.sync();
  box.base.write({
    'denied.cjs': `const fs = require('fs'), real = fs.readdirSync;
      Object.defineProperty(process, 'platform', { value: 'darwin' });
      fs.readdirSync = (path, ...rest) => {
        if (path.endsWith('/code')) throw Object.assign(new Error('EPERM: operation not permitted, scandir'), { code: 'EPERM', syscall: 'scandir' });
        return real(path, ...rest);
      };`,
  });
  box.env.NODE_OPTIONS = `--require ${box.base.path('denied.cjs')}`;
  await box.daemon(box.workspace.root);
  delete box.env.NODE_OPTIONS;
  expect(box.home.json('status').repos).toMatchObject([
    { problems: [{ code: 'denied', remedy: expect.stringContaining('Full Disk Access') }] },
  ]);
  expect(repo.has('GEMINI.md')).toBe(true);
});

test('it takes up a personal file as soon as there is one, and follows its edits', async () => {
  const { box } = await watching();
  box.home.write({ '.agents/AGENTS.md': 'Personal.\n' });
  await eventually(() => expect(box.home.read('.gemini/GEMINI.md')).toContain('Personal.'));
  box.home.append('.agents/AGENTS.md', 'More.\n');
  await eventually(() => expect(box.home.read('.gemini/GEMINI.md')).toContain('More.'));
});

test('it mirrors an edit of a twin, but not what a checkout brings before it moves HEAD', async () => {
  const { box, repo } = await watching({ 'AGENTS.md': RULES, 'CLAUDE.md': RULES });
  repo.append('AGENTS.md', 'Mine.\n');
  await eventually(() => expect(repo.read('CLAUDE.md')).toContain('Mine.'));
  repo.commit();
  box.base.git('clone', repo.root, 'other');
  box.folder(box.base.path('other')).commit({ 'AGENTS.md': `${RULES}Mine.\nTheirs.\n` });
  repo.git('fetch', box.base.path('other'));
  // The two halves of a fast-forward, with a pass of the daemon's between them.
  repo.git('read-tree', '-m', '-u', 'FETCH_HEAD');
  fs.utimesSync(repo.path('.git/index'), new Date(), new Date(Date.now() + 900));
  await eventually(() => expect(box.home.json('status').repos[0].state).toBe('pending'));
  repo.git('update-ref', 'HEAD', 'FETCH_HEAD');
  await eventually(() => expect(box.home.json('status').repos[0].problems).toMatchObject([{ code: 'drifted' }]));
  expect(repo.dirty()).toEqual([]);
});
