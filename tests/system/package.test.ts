import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CANARY, RULES, sandbox } from '../support/sandbox.ts';
import { installGlobally, packCheckout, packGitUrl } from './packing.ts';

const WHAT_RUNS =
  /^package\/(dist\/.*\.(cjs|bytecode)|dist\/LICENSES\.txt|service\/.*|config\/.*\.json|package\.json|README\.md|LICENSE)$/;

test.each([
  ['a checkout', packCheckout],
  ['a git URL', packGitUrl],
])('packed from %s, the package holds only what runs, and does its job', { timeout: 600_000 }, (_, pack) => {
  const box = sandbox();
  const tarball = pack(box);
  const files = execFileSync('tar', ['-tzf', tarball], { encoding: 'utf8' }).trim().split('\n');
  expect(files.filter((file) => !WHAT_RUNS.test(file))).toEqual([]);

  installGlobally(box, tarball, box.base.path('prefix'));
  const repo = box.repo({ 'AGENTS.md': RULES });
  const agentsync = (...args) => execFileSync('agentsync', args, { cwd: repo.root, env: box.env, encoding: 'utf8' });
  agentsync('setup', '--yes', '--no-service');
  expect([repo.read('.claude/CLAUDE.md'), repo.dirty()]).toEqual([RULES, []]);
  expect(agentsync('explain', '--tool', 'gemini', '--print')).toContain(CANARY);
  expect(agentsync('service', 'print', '--for', 'launchd')).toContain(box.base.path('prefix/lib/node_modules'));
});
