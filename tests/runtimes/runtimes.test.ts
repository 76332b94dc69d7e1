// The packed tarball on other builds of Node and git, which micromamba fetches from conda-forge.
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Conversation, ROOT, TREE } from '../hooks/support.ts';
import { CANARY, eventually, RULES, Sandbox, sandbox } from '../support/sandbox.ts';
import { installGlobally, packCheckout } from '../system/packing.ts';

// The oldest that conda-forge has, and its newest. The Node that runs the tests may be newer still.
const [OLDEST_NODE, NEWEST_NODE] = ['nodejs=26.1', 'nodejs=26'];
const [OLDEST_GIT, NEWEST_GIT] = ['git=2.12', 'git'];
const OWN_NODE = 'the Node that packed it';
const TOO_OLD = ['nodejs=4', 'nodejs=12', 'nodejs=25'];

const workshop = new Sandbox();
const programs = { [OWN_NODE]: process.execPath };
let tarball = '';

beforeAll(() => {
  tarball = packCheckout(workshop);
  for (const spec of [OLDEST_NODE, NEWEST_NODE, OLDEST_GIT, NEWEST_GIT, ...TOO_OLD]) {
    const prefix = workshop.base.path(spec.replace('=', '-'));
    const from = ['--override-channels', '--channel', 'conda-forge'];
    execFileSync('micromamba', ['create', '--yes', '--quiet', '--prefix', prefix, ...from, spec]);
    programs[spec] = `${prefix}/bin/${spec.startsWith('git') ? 'git' : 'node'}`;
    console.log(`${spec}: ${execFileSync(programs[spec], ['--version'], { encoding: 'utf8' }).trim()}`);
  }
});
afterAll(() => workshop.dispose());

/** A machine whose PATH has this Node, this git and the installed command. */
function machine(node, git) {
  const box = sandbox('claude@2.1.271,gemini,aider');
  installGlobally(box, tarball, box.base.path('prefix'));
  box.bin.write({ node: { link: programs[node] }, git: { link: programs[git] } });
  box.node = programs[node];
  box.command = fs.realpathSync(box.bin.path('agentsync'));
  return box;
}

test.for([
  [OLDEST_NODE, OLDEST_GIT],
  [NEWEST_NODE, NEWEST_GIT],
  [OWN_NODE, OLDEST_GIT],
  [OWN_NODE, NEWEST_GIT],
])('it does its job with %s and %s', async ([node, git]) => {
  const box = machine(node, git);
  const repo = box.repo({ 'AGENTS.md': RULES });
  const legacy = box.repo({ 'CLAUDE.md': RULES }, 'legacy');
  repo.git('worktree', 'add', '-b', 'topic', box.workspace.path('topic'));
  const checkouts = [repo, legacy, box.folder('topic')];

  box.home.ok('setup', box.workspace.root, '--yes', '--no-service', '--no-tool-settings');
  for (const each of checkouts) {
    expect(['claude', 'gemini'].map((tool) => each.timesLoaded(tool, CANARY))).toEqual([1, 1]);
    expect(each.dirty()).toEqual([]);
  }
  const synced = box.workspace.tree({ stamps: true });
  box.home.ok('sync');
  expect(box.workspace.tree({ stamps: true })).toEqual(synced);
  expect(repo.codes()).toEqual([]);

  legacy.ok('fix', '--yes');
  expect([legacy.isLink('AGENTS.md'), legacy.read('AGENTS.md')]).toEqual([false, RULES]);
  legacy.ok('undo');
  expect([legacy.read('CLAUDE.md'), legacy.dirty()]).toEqual([RULES, []]);

  const daemon = await box.daemon();
  repo.write({ 'api/AGENTS.md': 'Version every route.\n' });
  await eventually(() => expect(repo.has('api/GEMINI.md')).toBe(true));
  daemon.kill('SIGTERM');
  expect(await daemon.exited).toBe(0);

  box.home.ok('clean');
  expect(checkouts.flatMap((each) => each.hidden())).toEqual([]);
  expect(await new Conversation(box.repo(TREE, 'unbridged')).start()).toContain(ROOT);

  const saved = fs.globSync('prefix/lib/node_modules/agentsync/dist/bytecode/*/agentsync.cjs.bytecode', {
    cwd: box.base.root,
  });
  expect(saved).toHaveLength(node === OWN_NODE ? 1 : 2);
});

test.for(TOO_OLD)('under %s it says in a line which Node it needs, and writes nothing', (node) => {
  const box = machine(node, NEWEST_GIT);
  const options = { cwd: box.repo({ 'AGENTS.md': RULES }).root, env: box.env, encoding: 'utf8' };
  const before = box.base.tree({ stamps: true });
  const hook = box.command.replace(/agentsync\.cjs$/, 'hook.cjs');
  for (const outcome of [spawnSync('agentsync', ['sync', '.'], options), spawnSync('node', [hook], options)])
    expect(outcome).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringMatching(/^agentsync: Node 26 or later is needed, [^\n]+\n$/),
    });
  expect(box.base.tree({ stamps: true })).toEqual(before);
});
