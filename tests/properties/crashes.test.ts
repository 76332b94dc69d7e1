import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, RULES, sandbox } from '../support/sandbox.ts';

const COPY = '.claude/CLAUDE.md';

/** Kills the process just before its Nth call that changes the repository or our records of it. */
const SABOTEUR = `const fs = require('fs'); let left = Number(process.env.DIE_AT);
  for (const name of ['appendFileSync', 'linkSync', 'mkdirSync', 'renameSync', 'rmdirSync', 'symlinkSync', 'unlinkSync', 'writeFileSync', 'fsyncSync']) {
    const real = fs[name];
    fs[name] = (...args) => { if (--left === 0) process.kill(process.pid, 'SIGKILL'); return real(...args); };
  }`;

test('a pass that is killed at any write loses nothing, and the next one ends where it would have', () => {
  const box = sandbox();
  box.settings({ strategies: { claude: 'copy', gemini: 'symlink' } });
  const repo = box.repo({
    'AGENTS.md': RULES,
    'old/AGENTS.md': 'Old.\n',
    'twin/AGENTS.md': 'Twin.\n',
    'twin/GEMINI.md': 'Twin.\n',
  });
  repo.sync();
  repo.append(COPY, 'From the copy.\n');
  repo.append('twin/GEMINI.md', 'From the twin.\n');
  repo.write({ 'new/AGENTS.md': 'New.\n' }).git('rm', '-r', 'old');
  box.base.write({ 'saboteur.cjs': SABOTEUR });
  const copy = (from, to) => {
    fs.rmSync(to, { recursive: true, force: true });
    fs.cpSync(from, to, { recursive: true, verbatimSymlinks: true });
  };
  copy(box.home.root, box.base.path('start'));
  repo.sync();
  const outcome = () => [repo.tree(), repo.read('.git/info/exclude')];
  const expected = outcome();

  let step = 1;
  for (; ; step++) {
    copy(box.base.path('start'), box.home.root);
    Object.assign(box.env, { NODE_OPTIONS: `--require ${box.base.path('saboteur.cjs')}`, DIE_AT: String(step) });
    const { status } = repo.run('sync', '.');
    delete box.env.NODE_OPTIONS;
    if (status === 0) break;
    expect(repo.read('AGENTS.md') + repo.read(COPY), `step ${step}`).toContain('From the copy.');
    expect(
      repo.dirty().filter((line) => line.startsWith('??')),
      `step ${step}`,
    ).toEqual(['?? new/AGENTS.md']);
    expect(repo.sync().problems, `step ${step}`).toEqual([]);
    expect(outcome(), `step ${step}`).toEqual(expected);
  }
  expect(step).toBeGreaterThan(40);
});

// KILLS chooses a longer run.
test('a busy daemon that is killed again and again loses nothing, and the next start converges', {
  timeout: 0,
}, async () => {
  const box = sandbox();
  box.settings({ symlinks: false });
  const repos = [0, 1, 2, 3].map((n) => box.repo({ 'AGENTS.md': RULES }, `r${n}`));
  const written = [];
  for (let kill = 0; kill < Number(process.env.KILLS ?? 12); kill++) {
    const daemon = await box.daemon(box.workspace.root);
    for (const repo of repos) {
      expect(repo.read('AGENTS.md')).toBe(RULES + written.join(''));
      expect(repo.read(COPY)).toContain(RULES + written.join(''));
    }
    // The kill lands after one more of the daemon's file events each round, and so in the middle of its writes.
    let events = 1 + ((kill * 7) % 16);
    const strike = (_, name) => String(name).startsWith('.agentsync') && --events === 0 && daemon.kill('SIGKILL');
    const watchers = repos.map((repo) => fs.watch(repo.path('.git'), strike));
    written.push(`Line ${kill}.\n`);
    for (const [n, repo] of repos.entries()) repo.append((n + kill) % 3 ? COPY : 'AGENTS.md', written.at(-1));
    await daemon.exited;
    for (const watcher of watchers) watcher.close();
  }
  await box.daemon(box.workspace.root);
  for (const repo of repos) {
    await eventually(() => expect(repo.read('AGENTS.md')).toBe(RULES + written.join('')));
    expect([repo.dirty(), repo.sync().changes, repo.problems()]).toEqual([[' M AGENTS.md'], [], []]);
  }
});
