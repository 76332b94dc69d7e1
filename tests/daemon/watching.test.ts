// Each watcher, through the daemon. Off a Mac, the one for macOS runs on Node's own recursive watch.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { WatchedProject } from '../../src/daemon/watched-project.ts';
import { Watches } from '../../src/daemon/watches.ts';
import { CANARY, eventually, RULES, sandbox } from '../support/sandbox.ts';
import { COPY, caughtUp, preload, pretend, watchingOn } from './support.ts';

describe.for([...new Set([process.platform, 'darwin'])])('as on %s', (platform) => {
  test('it follows edits, saves by rename, and edits of its copies', async () => {
    const { repo } = await watchingOn(platform);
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
    const { repo } = await watchingOn(platform, {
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
    const { repo } = await watchingOn(platform);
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
    const { box, repo } = await watchingOn(platform, { 'AGENTS.md': RULES, 'a/b/c/x': '' });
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
    const { box, repo } = await watchingOn(platform);
    box.base.git('clone', repo.root, 'origin');
    await eventually(() => box.workspace.remove('shop'));
    box.workspace.git('clone', box.base.path('origin'), 'shop');
    await eventually(() => expect(repo.has(COPY)).toBe(true));
    repo.append('AGENTS.md', 'Again.\n');
    await eventually(() => expect(repo.read(COPY)).toContain('Again.'));
  });

  test('it waits for git, then catches up', async () => {
    const { box, repo } = await watchingOn(platform);
    repo.write({ '.git/MERGE_HEAD': '' }).append('AGENTS.md', 'New.\n');
    await eventually(() => expect(box.home.json('status').repos[0].state).toBe('busy'));
    expect(repo.read(COPY)).not.toContain('New.');
    repo.remove('.git/MERGE_HEAD');
    await eventually(() => expect(repo.read(COPY)).toContain('New.'));
  });

  test('out of watches, it says so and keeps going by sweeping', async () => {
    const box = sandbox();
    const repo = box.repo({ 'AGENTS.md': RULES });
    pretend(box, platform);
    preload(
      box,
      `require('fs').watch = () => { throw Object.assign(new Error('ENOSPC: System limit for number of file watchers reached, watch'), { code: 'ENOSPC' }); };`,
    );
    await box.daemon(box.workspace.root);
    expect(box.home.json('status').daemon.problems.map(({ code }) => code)).toContain('watch-limit');
    repo.write({ 'pkg/AGENTS.md': 'Nested.\n' });
    await eventually(() => expect(repo.has('pkg/GEMINI.md')).toBe(true));
  });

  test('it mirrors an edit of a twin, but not what a checkout brings before it moves HEAD', async () => {
    const { box, repo } = await watchingOn(platform, { 'AGENTS.md': RULES, 'CLAUDE.md': RULES });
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

  test('it wakes a repository that has rested for days, at an edit or when git is used', async () => {
    const box = sandbox();
    box.settings({ symlinks: false, workspaces: ['~/code'] });
    const [edited, used] = ['edited', 'used'].map((name) => box.repo({ 'AGENTS.md': RULES, 'a/b/x': '' }, name));
    for (const repo of [edited, used]) fs.utimesSync(repo.path('.git/index'), 1, 1);
    pretend(box, platform);
    await box.daemon();
    edited.append('AGENTS.md', 'Awake.\n');
    used.commit({ 'a/b/AGENTS.md': 'Deep.\n' });
    await eventually(() =>
      expect([edited.read(COPY), used.has('a/b/GEMINI.md')]).toEqual([expect.stringContaining('Awake.'), true]),
    );
  });

  test('it follows a folder of repositories that is moved, and one that takes its place', async () => {
    const { box } = await watchingOn(platform);
    const first = box.repo({ 'AGENTS.md': RULES }, 'org/app');
    box.repo({ 'AGENTS.md': 'Second.\n' }, '../next/app');
    await eventually(() => expect(first.has(COPY)).toBe(true));
    fs.renameSync(box.workspace.path('org'), box.workspace.path('old'));
    fs.renameSync(box.home.path('next'), box.workspace.path('org'));
    // Node's recursive watch on Linux stays with the folder that was moved, where FSEvents goes by the path.
    const places = platform === process.platform ? ['old', 'org'] : ['old'];
    for (const n of [1, 2, 3]) {
      for (const repo of places.map((place) => box.folder(`${place}/app`))) {
        repo.append('AGENTS.md', `Edit ${n}.\n`);
        await eventually(() => expect(repo.read(COPY)).toContain(`Edit ${n}.`));
      }
    }
  });
});

test.runIf(process.platform === 'linux')(
  'a project in use that is too large to watch is watched near its top',
  async () => {
    const { root } = sandbox().folder('large', { 'packages/shop/x': '' });
    const deep = Array.from({ length: 9000 }, (_, n) => `${root}/packages/shop/src/${n}`);
    const heard = [];
    const watches = new Watches('/nowhere', { event: (path) => heard.push(path), gap() {} });
    onTestFinished(() => watches.close());
    const project = new WatchedProject(root);
    project.pace.usedAt = Date.now();
    watches.noteUse(project);
    expect(watches.widen(project, () => [...deep, `${root}/packages/shop`])).toBe(true);
    fs.writeFileSync(`${root}/packages/shop/AGENTS.md`, RULES);
    await eventually(() => expect(heard).toContain(`${root}/packages/shop/AGENTS.md`));
  },
);

test('on macOS a workspace has one watch, whatever happens in it, and the home folder has none', async () => {
  const box = sandbox();
  box.settings({ workspaces: ['~/code'] });
  for (const name of ['one', 'org/two']) box.repo({ 'AGENTS.md': RULES, 'pkg/AGENTS.md': 'Nested.\n' }, name);
  pretend(box, 'darwin');
  preload(
    box,
    `const fs = require('fs'), { watch } = fs;
    fs.watch = (path, options, ...rest) => {
      // Node's recursive watch makes others, with a listener of its own.
      if (!new Error().stack.includes('recursive_watch')) fs.appendFileSync('${box.base.path('watched')}', path + ' ' + Boolean(options.recursive) + '\\n');
      return watch(path, options, ...rest);
    };`,
  );
  await box.daemon();
  box.workspace.git('clone', 'one', 'org/three');
  box.workspace.remove('one');
  await caughtUp(box);
  // A watch of a file is no part of the stream.
  expect(
    box.base
      .read('watched')
      .match(/^(?!.*\.json ).+/gm)
      .sort(),
  ).toEqual([`${box.home.path('.config/agentsync')} false`, `${box.workspace.root} true`]);
});
