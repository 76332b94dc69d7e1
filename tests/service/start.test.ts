// What happens before any command runs: the check of Node's version, and the saved bytecode.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../package.json';
import { RULES, sandbox } from '../support/sandbox.ts';
import { claimVersion, installCopy, olderNode } from './support/machines.ts';

test.for(['agentsync.cjs', 'hook.cjs'])('under an older Node, %s says so in a line and writes nothing', (name) => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES });
  const entry = path.join(path.dirname(installCopy(box, 'package')), name);
  const node = olderNode(box, 'old/node', '25.9.0');
  const before = box.base.tree({ stamps: true });
  expect(spawnSync(node, [entry, 'sync', '.'], { cwd: repo.root, env: box.env, encoding: 'utf8' })).toMatchObject({
    status: 1,
    stdout: '',
    stderr: expect.stringMatching(/^agentsync: Node 26 or later is needed, [^\n]+\n$/),
  });
  expect(box.base.tree({ stamps: true })).toEqual(before);
});

describe('saved bytecode', () => {
  /** A package whose bundle gives another version than its bytecode, which shows the one that runs. */
  function tellTale() {
    const box = sandbox();
    installCopy(box, 'package');
    const dist = box.folder('../../package/dist');
    const claim = (from, to) => claimVersion(box, from, to);
    claim(version, '0.0.1');
    const versionUnder = (node, env = {}) =>
      spawnSync(node, [box.command, '--version'], { env: { ...box.env, ...env }, encoding: 'utf8', ...box.user })
        .stdout;
    const saved = () => fs.globSync('bytecode/*/*', { cwd: dist.root });
    return { box, dist, claim, versionUnder, saved };
  }

  test('runs only on the build of Node that made it, and another build saves its own', () => {
    const { box, claim, versionUnder } = tellTale();
    expect(versionUnder(process.execPath)).toBe(`${version}\n`);

    // To V8 this is the same Node.
    const other = box.base.path('prefix/bin/node');
    fs.cpSync(process.execPath, other);
    box.base.write({ 'prefix/lib': { link: path.resolve(process.execPath, '../../lib') } });
    expect(versionUnder(other)).toBe('0.0.1\n');
    claim('0.0.1', '0.0.2');
    expect([versionUnder(other), versionUnder(process.execPath)]).toEqual(['0.0.1\n', `${version}\n`]);
  });

  test('is made again when it has been cut short', () => {
    const { dist, claim, versionUnder, saved } = tellTale();
    for (const name of saved()) fs.truncateSync(dist.path(name), 1000);
    expect(versionUnder(process.execPath)).toBe('0.0.1\n');
    claim('0.0.1', '0.0.2');
    expect(versionUnder(process.execPath)).toBe('0.0.1\n');
  });

  test("is not replaced by a run with a project's V8 flags", () => {
    const { versionUnder } = tellTale();
    expect(versionUnder(process.execPath, { NODE_OPTIONS: '--jitless' })).toBe('0.0.1\n');
    expect(versionUnder(process.execPath)).toBe(`${version}\n`);
  });

  test('is done without in a package that cannot be written', () => {
    const { box, dist, versionUnder, saved } = tellTale();
    dist.remove('bytecode');
    if (process.getuid() === 0) box.user = { uid: 65534, gid: 65534 };
    fs.chmodSync(box.base.root, 0o755);
    fs.chmodSync(dist.root, 0o555);
    const said = versionUnder(process.execPath);
    fs.chmodSync(dist.root, 0o755);
    expect([said, saved()]).toEqual(['0.0.1\n', []]);
  });
});

test("a parser that has gone from the package ends the command, and is not taken for a fault in the person's file", () => {
  const box = sandbox('claude@2.1.271,cursor');
  const repo = box.repo({ 'AGENTS.md': RULES, '.claude/rules/r.md': '---\npaths: ["src/*.ts"] # why\n---\nRule.\n' });
  fs.rmSync(path.join(path.dirname(installCopy(box, 'package')), 'lib/yaml.cjs'));
  expect(repo.run('sync', '.')).toMatchObject({ status: 1, stdout: '', stderr: expect.stringContaining('yaml.cjs') });
});
