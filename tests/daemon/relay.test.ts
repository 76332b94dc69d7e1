// A plain `status` has the daemon write its text, which must be what the command would have printed.
import { expect, test } from 'vitest';
import { noteLoads, RULES, sandbox } from '../support/sandbox.ts';

/** With any argument at all, the command works the text out by itself. */
const worked = (box) => box.home.ok('status', '--');

async function withAProblem() {
  const box = sandbox();
  box.repo({ 'AGENTS.md': { link: 'nowhere/that/has/a/long/name/caf\u00e9 \u001b[2J.md' } }, 'broken');
  box.repo({ 'AGENTS.md': RULES }, 'sound');
  box.home.ok('add', 'code');
  return { box, daemon: await box.daemon() };
}

test.for([{}, { COLUMNS: '40' }, { FORCE_COLOR: '1' }])('is the same, in a terminal with %o', async (terminal) => {
  const { box } = await withAProblem();
  const loaded = noteLoads(box);
  Object.assign(box.env, terminal);
  const relayed = box.home.ok('status');
  expect(loaded()).toContain('relay');
  expect(loaded()).not.toContain('program');
  expect(relayed).toContain('dangling-link');
  expect(relayed).toBe(worked(box));
});

test("is left to the command when a workspace is not the daemon's", async () => {
  const box = sandbox();
  box.repo({ 'AGENTS.md': RULES }, 'watched');
  box.repo({ 'AGENTS.md': RULES }, 'unwatched');
  box.home.ok('config', 'set', 'workspaces', '~/code/watched,~/code/unwatched');
  await box.daemon('code/watched');
  expect(box.home.ok('status')).toContain('2 repositories');
});

test("looks for a tool's hook where the shell's variables put it", async () => {
  const { box } = await withAProblem();
  box.env.CLAUDE_CONFIG_DIR = box.home.path('work-claude');
  box.home.write({ 'work-claude/skills/agentsync-hook/.claude-plugin/plugin.json': '{"name": "agentsync-hook"}' });
  expect(box.home.ok('status')).toContain('The Claude Code plugin is damaged');
});

test('is left to a command that has other settings than the daemon', async () => {
  const { box } = await withAProblem();
  box.env.XDG_CONFIG_HOME = box.home.path('other');
  box.home.write({ 'other/agentsync/config.json': '{"symlinks": 1}' });
  expect(box.home.ok('status')).toContain('"symlinks": expected boolean');
});

test('is left to a command whose list of tools has a mistake', async () => {
  const { box } = await withAProblem();
  box.env.AGENTSYNC_TOOLS = 'cloude';
  expect(box.home.run('status')).toMatchObject({ status: 2, stderr: expect.stringContaining('not a known tool') });
});

test('is left to the command when the daemon hangs', async () => {
  const { box, daemon } = await withAProblem();
  daemon.kill('SIGSTOP');
  expect(box.home.ok('status')).toContain('does not answer');
});
