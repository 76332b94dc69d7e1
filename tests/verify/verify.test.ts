import fs from 'node:fs';
import { expect, test } from 'vitest';
import { findIsolation } from '../../src/verify/isolation.ts';
import { eventually, RULES, sandbox } from '../support/sandbox.ts';
import { standIn } from './stand-in.ts';

function withClaude(files, behaviour) {
  const box = sandbox('claude@2.1.271');
  const notes = standIn(box, 'claude', behaviour);
  return { box, notes, repo: box.repo(files) };
}

function verdicts(repo, ...args) {
  const [{ trials }] = JSON.parse(repo.run('verify', '--json', ...args).stdout).tools;
  return trials.map(({ start, touched, sources }) =>
    [start, touched ?? [], sources.map(({ sent }) => sent.verdict)].flat().join(' '),
  );
}

test('fails on a broken layout, and passes after a sync', () => {
  const { repo } = withClaude({ 'AGENTS.md': RULES, 'pkg/AGENTS.md': 'Hi\n' });
  const { status, stdout } = repo.run('verify');
  expect(status).toBe(1);
  expect(stdout).toContain('✗ at the root: AGENTS.md missing (as predicted)');
  expect(stdout).toContain('Run agentsync sync');

  repo.sync();
  expect(verdicts(repo)).toEqual(['. once', '… once', 'pkg once once', '. pkg once once']);
  expect(verdicts(repo, 'pkg')).toEqual(['pkg once once', 'pkg/… once once']);
  expect(repo.ok('verify')).toContain('✓ at the root, after a read in pkg');
});

test('counts a hand-made copy with more text in it as a repeat', () => {
  const { repo } = withClaude({
    'AGENTS.md': RULES,
    'CLAUDE.md': RULES,
    '.claude/CLAUDE.md': `Also this.\n\n${RULES}`,
  });
  expect(repo.run('verify').stdout).toContain('AGENTS.md loaded 2 times (as predicted)');
});

test('does not take two sources that say the same for a repeat', () => {
  const { repo } = withClaude({ 'CLAUDE.md': RULES, 'pkg/CLAUDE.md': RULES });
  expect(verdicts(repo)).toContain('pkg once once');
});

test('reports a client that disagrees with the model, with its version', () => {
  const files = { 'CLAUDE.md': RULES, 'GEMINI.md': 'Other words.\n' };
  const { repo } = withClaude(files, { names: Object.keys(files), version: '3.4.5' });
  const { status, stdout } = repo.run('verify');
  expect(status).toBe(1);
  expect(stdout).toContain('Claude Code 3.4.5 disagrees with the model on GEMINI.md: loaded once, predicted: missing.');
});

test('changes nothing in the real HOME or repository, and leaves no scratch folder', () => {
  const { box, repo, notes } = withClaude({ 'CLAUDE.md': RULES });
  const everything = () => [box.home, box.folder(repo.path('.git'))].map((folder) => folder.tree({ stamps: true }));
  const before = everything();
  repo.ok('verify');
  expect(everything()).toEqual(before);
  expect(notes().map(({ scratch }) => fs.existsSync(scratch))).toEqual([false, false]);
});

test('says why a tool was not run, and fails when none was', () => {
  const repo = sandbox('cursor,codex').repo({ 'AGENTS.md': RULES });
  const { status, stdout } = repo.run('verify');
  expect(status).toBe(1);
  expect(stdout).toContain('no way to run it unattended');
  expect(stdout).toContain('its command, codex, is not installed');
  expect(stdout).toContain('nothing is proven');
});

test('shows the last words of a client that sends nothing, as plain text', () => {
  const { repo } = withClaude({ 'CLAUDE.md': RULES }, { fails: 'Please \x1b[2Jlog in' });
  const { status, stdout } = repo.run('verify');
  expect(status).toBe(1);
  expect(stdout).toContain('Please \\u001b[2Jlog in');
});

test('refuses an unknown tool, and a folder that is no project', () => {
  const { box, repo } = withClaude({ 'CLAUDE.md': RULES });
  expect(repo.run('verify', '--tool', 'clod')).toMatchObject({ status: 2, stderr: expect.stringContaining('clod') });
  expect(box.workspace.run('verify')).toMatchObject({ status: 2, stderr: expect.stringContaining('not in a project') });
});

test('names the nested folders that it left out', () => {
  const { repo } = withClaude(Object.fromEntries([...'abcd'].map((name) => [`${name}/CLAUDE.md`, `In ${name}.\n`])));
  expect(repo.ok('verify')).toContain('Not tried: d.');
});

test.skipIf(findIsolation().whyNot)('gives the client no network but loopback', () => {
  const { repo, notes } = withClaude({ 'CLAUDE.md': RULES });
  expect(repo.json('verify').isolated).toBe(true);
  expect(notes()[0].networks).toEqual(['lo']);
});

test('says so when there is no namespace, and makes the recorder the proxy', () => {
  const { box, repo, notes } = withClaude({ 'CLAUDE.md': RULES });
  box.program('unshare', 'exit 1');
  expect(repo.ok('verify')).toContain('not cut off from the network');
  expect(notes()[0].env.HTTPS_PROXY).toBe(notes()[0].env.ANTHROPIC_BASE_URL);
});

test('an interrupt stops the client and removes its replica', async () => {
  const { box, repo, notes } = withClaude({ 'CLAUDE.md': RULES }, { hangs: true });
  const child = box.spawn('verify', repo.root);
  await eventually(() => expect(notes()).not.toEqual([]));
  child.kill('SIGINT');
  expect(await child.exited).toBe(130);
  for (const { pid, scratch } of notes()) {
    expect(fs.existsSync(scratch)).toBe(false);
    await eventually(() => expect(() => process.kill(pid, 0)).toThrow());
  }
});
