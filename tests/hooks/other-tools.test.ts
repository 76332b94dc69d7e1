// The hooks of Codex, Gemini CLI, Copilot CLI and opencode, run as the tools' own files name them.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { parseSettings } from '../../src/formats/settings/files.ts';
import { sandbox } from '../support/sandbox.ts';
import { approveInCodex, clientRepo, FIVE } from './support.ts';

const LAUNCHER = '.local/share/agentsync/hook.sh';
const FILES = {
  codex: '.codex/hooks.json',
  gemini: '.gemini/settings.json',
  copilot: '.copilot/hooks/agentsync.json',
  opencode: '.config/opencode/config.json',
};
const THEIRS = '{ "hooks": [{ "type": "command", "command": "mine" }] }';

const settingsOf = (box, tool) => parseSettings('.json', box.home.read(FILES[tool]));
const statesOf = (box) => box.home.json('status').hooks;
const outsideState = (box) =>
  Object.fromEntries(Object.entries(box.home.tree()).filter(([name]) => !/^\.local\/($|state)/.test(name)));

function installed(files) {
  const repo = clientRepo(sandbox(FIVE.join()), files);
  repo.ok('hook', 'install', '--all');
  return repo;
}

function runIn(folder, [command, ...args], input) {
  const { status, stdout, stderr } = spawnSync(command, args, {
    cwd: folder.root,
    env: folder.sandbox.env,
    input,
    encoding: 'utf8',
  });
  expect([status, stderr]).toEqual([0, '']);
  return stdout;
}

/** The words that the tool's hook adds for one event. */
function send(folder, tool, name, fields) {
  const [entry] = settingsOf(folder.sandbox, tool).hooks[name];
  const event = { hook_event_name: name, session_id: tool, cwd: folder.root, ...fields };
  const reply = JSON.parse(
    runIn(folder, ['/bin/sh', '-c', entry.bash ?? entry.hooks[0].command], JSON.stringify(event)) || '{}',
  );
  const text = (tool === 'copilot' ? reply : reply.hookSpecificOutput)?.additionalContext;
  return text?.match(/K_\w+/g) ?? [];
}

test.for([
  ['no files', {}],
  [
    'empty ones',
    { [FILES.codex]: '{"hooks":{"SessionStart":[]}}', [FILES.gemini]: '', '.copilot/hooks/mine.json': '{}' },
  ],
  [
    'a link to dotfiles',
    {
      'dotfiles/gemini.json': '\uFEFF{\r\n\t// é\r\n\t"ui": {}, // mine\r\n}',
      [FILES.gemini]: { link: '../dotfiles/gemini.json' },
    },
  ],
  ['hooks of their own', { [FILES.codex]: `{ "hooks": { "SessionStart": [${THEIRS}] } }` }],
])('installing and uninstalling every hook leaves the home folder byte for byte as it was, given %s', ([, files]) => {
  const box = sandbox(FIVE.join());
  const before = outsideState({ home: box.home.write(files) });
  box.home.ok('hook', 'install', '--all');
  expect(Object.values(statesOf(box)).toSorted()).toEqual([...Array(4).fill('installed'), 'unapproved']);
  expect(box.home.isLink(FILES.gemini)).toBe(typeof files[FILES.gemini] === 'object');
  expect(box.home.json('hook', 'install', '--all').hooks.filter(({ changed }) => changed)).toEqual([]);
  expect(box.home.log().map(({ path }) => path)).toContain(FILES.codex);
  box.home.ok('hook', 'uninstall', '--all');
  expect(outsideState(box)).toEqual(before);
});

test.for([
  `{\n  // mine\n  "hooks": {\n    "AfterTool": [\n      ${THEIRS} // also mine\n    ]\n  },\n  "theme": "dark"\n}\n`,
  `{"theme": "dark", "hooks": {"BeforeAgent": [${THEIRS}]}}`,
  '{\r\n\t"theme": "dark" /* , */\r\n}',
])('an edit made since the install survives the uninstall: %j', (text) => {
  const box = sandbox('gemini');
  box.home.write({ [FILES.gemini]: text }).ok('hook', 'install', '--all');
  box.home.replace(FILES.gemini, 'dark', 'light');
  box.home.ok('hook', 'uninstall', '--all');
  expect(box.home.read(FILES.gemini)).toBe(text.replace('dark', 'light'));
});

test("a command of the user's beside ours stays, and so does the launcher while a tool needs it", () => {
  const box = installed().sandbox;
  box.home.replace(FILES.codex, '"hooks": [', '"hooks": [{ "type": "command", "command": "mine" },');
  box.home.ok('hook', 'uninstall', '--tool', 'codex');
  expect(settingsOf(box, 'codex')).toEqual({ hooks: { SessionStart: [JSON.parse(THEIRS)] } });
  expect(statesOf(box)).toMatchObject({ codex: 'absent', gemini: 'installed' });
});

test.for([
  [FILES.gemini, '{ broken'],
  [FILES.gemini, '{ "hooks": { "BeforeAgent": 1 } }'],
  [FILES.opencode, '{ "mcp": { "agentsync": { "type": "remote" } } }'],
  [FILES.copilot, '{}'],
])('%s holding %s is refused and left alone, and the other tools are served', ([name, text]) => {
  const box = sandbox(FIVE.join());
  const { status, stderr } = box.home.write({ [name]: text }).run('hook', 'install', '--all');
  expect([status, box.home.read(name), box.home.has(FILES.codex)]).toEqual([1, text, true]);
  expect(stderr).toContain(box.home.path(name.split('/')[0]));
});

test('--all leaves out tools that are not in use, and a tool with no hook is named', () => {
  const box = sandbox('gemini,cursor');
  expect(box.home.json('hook', 'install', '--all').hooks.map(({ tool }) => tool)).toEqual(['gemini']);
  expect(box.home.run('hook', 'install', '--tool', 'cursor')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('codex'),
  });
});

test("status names Codex's approval until it is given for this very hook, and never gives it", () => {
  const box = sandbox('codex');
  box.home.write({ [FILES.codex]: `{ "hooks": { "SessionStart": [${THEIRS}] } }` }).ok('hook', 'install', '--all');
  const isAsked = () => box.home.json('status').daemon.problems.some(({ code }) => code === 'hook-unapproved');
  expect([isAsked(), box.home.has('.codex/config.toml')]).toEqual([true, false]);
  const asked = [{ place: 0 }, { place: 1, hash: 'sha256:0' }, { place: 1 }].map((approval) => {
    approveInCodex(box, approval);
    return isAsked();
  });
  expect(asked).toEqual([true, true, false]);
});

test('without its launcher a hook is silent, and the remedy in status mends it', () => {
  const repo = installed();
  const { home } = repo.sandbox;
  home.remove(LAUNCHER);
  expect(send(repo, 'gemini', 'BeforeAgent')).toEqual([]);
  const { remedy } = home.json('status').daemon.problems.find(({ code }) => code === 'hook-broken');
  home.ok(...remedy.split(' ').slice(1));
  expect(send(repo, 'gemini', 'BeforeAgent')).toEqual(['K_client', 'K_private']);
});

test("Codex gets the text at a start and after a compaction, not again after a resume or a fork, and never the team's", () => {
  const repo = installed();
  repo.sandbox.env.CLAUDE_PROJECT_DIR = '/';
  const sent = [
    { source: 'startup' },
    { source: 'resume' },
    { source: 'fork', session_id: 'two' },
    { source: 'compact' },
  ];
  const both = ['K_client', 'K_private'];
  expect(sent.map((fields) => send(repo, 'codex', 'SessionStart', fields))).toEqual([both, [], [], both]);
});

test('Codex gets nothing in a project that its user distrusts', () => {
  const repo = installed();
  approveInCodex(repo.sandbox, { more: `[projects.${JSON.stringify(repo.root)}]\ntrust_level = "untrusted"\n` });
  expect(send(repo, 'codex', 'SessionStart', { source: 'startup' })).toEqual([]);
});

test('Gemini CLI gets each text with the first prompt or read that calls for it, unless it loads it by itself', () => {
  const repo = installed().write({ 'src/AGENTS.local.md': 'K_notes\n' });
  const read = { tool_name: 'read_file', tool_input: { file_path: 'src/a.txt' } };
  const events = [['BeforeAgent'], ['BeforeAgent'], ['AfterTool', read], ['AfterTool', read]];
  expect(events.map((event) => send(repo, 'gemini', ...event))).toEqual([
    ['K_client', 'K_private'],
    [],
    ['K_notes'],
    [],
  ]);
  repo.write({ '.gemini/settings.json': '{ "context": { "fileName": "AGENTS.local.md" } }' });
  expect(events.flatMap(([name, fields]) => send(repo, 'gemini', name, { ...fields, session_id: 'two' }))).toEqual([
    'K_client',
  ]);
});

test('Copilot gets the text again after a resume, which drops it', () => {
  const repo = installed();
  for (const source of ['new', 'resume'])
    expect(send(repo, 'copilot', 'SessionStart', { source })).toEqual(['K_client', 'K_private']);
});

test("opencode's server has the text as its instructions, answers all else, and outlasts broken settings", () => {
  const repo = installed();
  repo.sandbox.settings({ workspaces: ['~/code'], unknown: true });
  const requests = [
    { id: 0, method: 'initialize', params: { protocolVersion: '2025-11-25' } },
    { method: 'notifications/initialized' },
    { id: 1, method: 'prompts/list' },
  ].map((request) => JSON.stringify(request));
  const { command } = settingsOf(repo.sandbox, 'opencode').mcp.agentsync;
  const replies = runIn(repo.sandbox.folder('client/app/src'), command, ['{', ...requests, ''].join('\n'));
  const [first, ...rest] = replies
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(first.result.instructions.match(/K_\w+/g)).toEqual(['K_client', 'K_private']);
  expect(rest).toMatchObject([{ id: 1, error: { code: -32_601 } }]);
});

test.for([
  ['codex', '.codex/config.toml', '[features]\nhooks = false\n', 'features.hooks'],
  ['gemini', 'code/client/app/.gemini/settings.json', '{ "hooksConfig": { "enabled": false } }', 'hooksConfig.enabled'],
  ['copilot', '.copilot/settings.json', '{ "disableAllHooks": true }', 'disableAllHooks'],
  [
    'opencode',
    '.config/opencode/opencode.jsonc',
    '{ "mcp": { "agentsync": { "enabled": false } } }',
    'mcp.agentsync.enabled',
  ],
])("status names the setting that turns off %s's hook", ([tool, file, text, key]) => {
  const repo = clientRepo(sandbox(tool));
  repo.ok('hook', 'install', '--all');
  repo.sandbox.home.write({ [file]: text });
  expect(repo.sync().problems.map(({ remedy }) => remedy.includes(key))).toEqual([true, true]);
});
