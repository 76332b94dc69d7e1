// The built command with real clients: a replica must load as its original does.
import { beforeAll, expect, test } from 'vitest';
import { RULES, sandbox } from '../support/sandbox.ts';
import { CLIENTS, idOf, install, provide, runClient } from './support.ts';

beforeAll(() => install(...CLIENTS));

/** The verdicts on the sources by start folder, after checking that the client ran and agreed with the model. */
function verdicts(repo, client) {
  provide(repo.sandbox, client);
  const { stdout, stderr } = repo.run('verify', '--json', '--tool', idOf(client));
  expect(stderr).toBe('');
  const { isolated, tools } = JSON.parse(stdout);
  expect(isolated).toBe(true);
  expect(tools[0].version).toMatch(/^\d+\.\d+\.\d+$/);
  expect(tools[0].trials.flatMap(({ failure, disagreements }) => failure ?? disagreements)).toEqual([]);
  return tools[0].trials.map(({ sources }) => sources.map(({ sent }) => sent.verdict).join());
}

test('the usual advice fails, a sync mends it, and nothing real is touched (quick)', () => {
  const box = sandbox('claude@2.1.358');
  const repo = box.repo({ 'AGENTS.md': RULES, 'CLAUDE.md': '@AGENTS.md\n' });
  const before = box.home.tree({ stamps: true });
  expect(verdicts(repo, 'claude@2.1.358')).toEqual(['once', 'missing']);
  expect(verdicts(repo, 'copilot')).toEqual(['repeated', 'repeated']);
  expect(box.home.tree({ stamps: true })).toEqual(before);
  repo.sync();
  expect(repo.ok('verify')).toContain('✓ in a subfolder: AGENTS.md loaded once');
});

test.for(CLIENTS)('%s passes after a sync, and starts no hook, server or plugin', (client) => {
  const box = sandbox(client);
  const touch = ['sh', '-c', `: > ${box.base.path('started')}`];
  const server = { command: touch[0], args: touch.slice(1) };
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: touch[2] }] }] };
  const settings = JSON.stringify({ hooks, mcpServers: { server } });
  const configs = {
    '.claude/settings.json': settings,
    '.gemini/settings.json': settings,
    '.qwen/settings.json': settings,
    '.mcp.json': settings,
    '.codex/config.toml': `[mcp_servers.server]\ncommand = "sh"\nargs = ${JSON.stringify(server.args)}\n`,
    'opencode.json': JSON.stringify({ mcp: { server: { type: 'local', command: touch } } }),
  };
  box.home.write(configs);
  const imports = Object.keys(configs).map((name) => `@${name}\n\n`);
  const repo = box.repo({ ...configs, 'AGENTS.md': `${RULES}\n${imports.join('')}` });
  repo.sync();
  expect(verdicts(repo, client)).toEqual(['once', client === 'cline' ? '' : 'once']);
  expect(box.base.has('started')).toBe(false);
});

test("Codex's cap shows, and so does the setting that raises it", () => {
  const box = sandbox('codex');
  const repo = box.repo({ 'AGENTS.md': RULES.repeat(500), '.codex/config.toml': 'project_doc_max_bytes = 99000\n' });
  expect(verdicts(repo, 'codex')).toEqual(['cut', 'cut']);
  box.home.write({ '.codex/config.toml': `[projects."${repo.root}"]\ntrust_level = "trusted"\n` });
  expect(verdicts(repo, 'codex')).toEqual(['once', 'once']);
});

test("Gemini's file names are carried over from a moved home folder", () => {
  const box = sandbox('gemini');
  box.env.GEMINI_CLI_HOME = box.folder('../moved', {
    '.gemini/settings.json': '{"context":{"fileName":"AGENTS.md"}}',
  }).root;
  expect(verdicts(box.repo({ 'AGENTS.md': RULES }), 'gemini')).toEqual(['once', 'once']);
});

test("Claude Code's approval of outside imports is carried over", () => {
  const box = sandbox('claude@2.1.271');
  const repo = box.repo({ 'AGENTS.md': RULES, 'CLAUDE.md': '@AGENTS.md\n' });
  const projects = { [repo.root]: { hasClaudeMdExternalIncludesApproved: true } };
  box.home.write({ '.claude.json': JSON.stringify({ projects }) });
  expect(verdicts(repo, 'claude@2.1.271')).toEqual(['once', 'once']);
});

test('a worktree inside its main checkout is replicated as one', () => {
  const box = sandbox('claude@2.1.271');
  const main = box.repo({ 'CLAUDE.md': RULES });
  main.git('worktree', 'add', '--quiet', 'trees/task');
  expect(verdicts(box.folder(main.path('trees/task')), 'claude@2.1.271')).toEqual(['once', 'once']);
});

test.for(['claude@2.1.271', 'claude@2.1.358'])(
  'the transcript of a real %s session is read (quick)',
  async (client) => {
    const repo = sandbox(client).repo({ 'CLAUDE.md': `${RULES}\n@docs/more.md\n`, 'docs/more.md': 'More.\n' });
    await runClient(client, repo);
    expect(repo.json('verify').tools[0].lastSession).toMatchObject({
      start: repo.root,
      version: client.split('@')[1],
      files: [repo.path('CLAUDE.md'), repo.path('docs/more.md')],
    });
  },
);
