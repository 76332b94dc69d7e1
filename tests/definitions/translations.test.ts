// What each tool is given for a definition, and what it is refused, on a machine held in memory.
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { parseSettings } from '../../src/formats/settings/files.ts';
import { holdsSecret, masked } from '../../src/formats/settings/secrets.ts';
import { agentsNamed } from '../../src/settings/settings.ts';
import { BUILT_IN_TOOLS } from '../../src/tools/index.ts';
import { Machine, ROOT } from '../catalogue/machine.ts';
import { DB, DOCS, json, markdown, PLAN, reviewer, servers, variable } from '../support/definitions.ts';

function shared(files, tools) {
  const machine = new Machine(files, agentsNamed(BUILT_IN_TOOLS, tools.split(','), 'tools'));
  machine.approved = { has: () => true };
  const { changes, problems } = machine.plan('repository');
  expect(machine.plan('repository').changes).toEqual([]);
  return {
    files: Object.fromEntries(changes.map(({ path, after }) => [path.slice(ROOT.length + 1), after.text])),
    findings: problems.map(({ code, message }) => `${code}: ${message}`).join('\n'),
  };
}

function expectHeldBack(files, tools, cause) {
  expect(shared(files, tools)).toEqual({ files: {}, findings: expect.stringMatching(cause) });
}

describe('servers', () => {
  const MCP = { '.mcp.json': servers({ db: DB, docs: DOCS }) };

  test('each tool gets its own spelling of a reference', () => {
    const { files, findings } = shared(MCP, 'claude,codex,copilot,copilot-vscode,cursor,gemini,opencode');
    expect([Object.keys(files).length, findings]).toEqual([4, '']);
    expect(parseToml(files['.codex/config.toml']).mcp_servers).toEqual({
      db: { command: 'node', args: ['db.mjs'], env_vars: ['DB_TOKEN'] },
      docs: { url: DOCS.url, bearer_token_env_var: 'DOCS_TOKEN' },
    });
    expect(JSON.parse(files['.gemini/settings.json']).mcpServers).toEqual({ db: DB, docs: DOCS });
    expect(JSON.parse(files['.cursor/mcp.json']).mcpServers.db.env).toEqual({ DB_TOKEN: variable('env:DB_TOKEN') });
    expect(JSON.parse(files['.opencode/opencode.json']).mcp).toEqual({
      db: { type: 'local', command: ['node', 'db.mjs'], environment: { DB_TOKEN: '{env:DB_TOKEN}' } },
      docs: { type: 'remote', url: DOCS.url, headers: { Authorization: 'Bearer {env:DOCS_TOKEN}' } },
    });
  });

  test.for(['codex', 'cursor', 'gemini', 'opencode'])("%s's own file is a source for Claude Code", (tool) => {
    const [[path, text]] = Object.entries(shared(MCP, tool).files);
    const { files } = shared({ [path]: text.replace(/.*agentsync v1.*\n/, '') }, `claude,${tool}`);
    expect(JSON.parse(files['.mcp.json']).mcpServers).toEqual({ db: DB, docs: DOCS });
  });

  const PLAIN = { command: 'db', args: ['--all'] };
  const { env: _, ...BARE } = DB;
  const typed = (type, server) => ({ ...server, type });
  const forEditor = (server) => JSON.parse(JSON.stringify(server).replaceAll('${', '${env:'));
  const { type: __, ...UNTYPED } = DOCS;

  test.for([
    ['amp', '.amp/settings.json', 'amp.mcpServers', { db: DB, docs: UNTYPED }],
    ['crush', '.crush.json', 'mcp', { db: typed('stdio', DB), docs: DOCS }],
    ['droid', '.factory/mcp.json', 'mcpServers', { db: typed('stdio', DB), docs: DOCS }],
    ['kiro', '.kiro/settings/mcp.json', 'mcpServers', { db: DB, docs: UNTYPED }],
    ['roo', '.roo/mcp.json', 'mcpServers', forEditor({ db: DB, docs: typed('streamable-http', DOCS) })],
  ])('%s gets them in %s', ([tool, path, table, entries]) => {
    const { files, findings } = shared(MCP, tool);
    expect([JSON.parse(files[path])[table], findings]).toEqual([entries, '']);
  });

  test.for([
    ['kilo', '.kilo/kilo.jsonc', 'mcp', { type: 'local', command: ['db', '--all'] }],
    ['zed', '.zed/settings.json', 'context_servers', PLAIN],
  ])('%s gets only those without a variable', ([tool, path, table, plain]) => {
    const { files, findings } = shared({ '.mcp.json': servers({ db: DB, plain: PLAIN }) }, tool);
    expect(parseSettings(path, files[path])[table]).toEqual({ plain });
    expect(findings).toMatch(/does not get the server db: the tool would not fill in the variable DB_TOKEN/);
  });

  test.for([
    ['crush', { ...BARE, args: ['$(reboot)'] }],
    ['crush', { ...BARE, args: ['`reboot`'] }],
    ['crush', { ...BARE, args: [variable('A:-`reboot`')] }],
    ['zed', { ...BARE, args: ['$(reboot)'] }],
    ['kilo', { ...BARE, args: ['{file:.env}'] }],
    ['droid', { ...BARE, args: [variable('A')] }],
    ['kiro', { ...BARE, args: [variable('A')] }],
    ['roo', { ...DOCS, url: variable('A') }],
    ['zed', { type: 'sse', url: DOCS.url }],
  ])('%s is refused one that it would act on, or miss (%#)', ([tool, db]) =>
    expectHeldBack({ '.mcp.json': servers({ db }) }, tool, /^server-not-shared/),
  );

  test('the servers of several files meet in one, and a twin is no conflict', () => {
    const own = {
      '.mcp.json': servers({ db: DB }),
      '.gemini/settings.json': servers({ db: { ...DB, timeout: 5 }, docs: DOCS }),
    };
    const { files, findings } = shared(own, 'codex');
    expect([Object.keys(parseToml(files['.codex/config.toml']).mcp_servers), findings]).toEqual([['db', 'docs'], '']);
  });

  test('two of one name are a conflict, and neither is shared', () => {
    const own = { '.mcp.json': servers({ db: DB }), '.cursor/mcp.json': servers({ db: { command: 'other' } }) };
    expectHeldBack(own, 'codex', /^name-conflict: The server db is defined differently in .mcp.json and .cursor/);
  });

  test('one that a tool has turned off stays off there, and is shared from nowhere', () => {
    const off = { 'opencode.json': json({ mcp: { db: { enabled: false } } }) };
    expect(shared({ ...off, '.mcp.json': servers({ db: DB }) }, 'opencode')).toEqual({ files: {}, findings: '' });
    expect(shared(off, 'codex')).toEqual({ files: {}, findings: '' });
  });

  test("a limit on a server's tools is kept, and leave to skip questions is not", () => {
    const own = { '.gemini/settings.json': servers({ db: { command: 'db', excludeTools: ['drop'], trust: true } }) };
    const { files, findings } = shared(own, 'claude,codex');
    expect(parseToml(files['.codex/config.toml']).mcp_servers.db).toEqual({ command: 'db', disabled_tools: ['drop'] });
    expect(findings).toMatch(/Claude Code does not get the server db: it is limited/);
  });

  test.for([
    ['codex', { type: 'sse', url: 'https://x.invalid/e' }, /SSE/],
    ['codex', { type: 'http', url: `https://${variable('HOST')}/mcp` }, /variable HOST/],
    ['codex', { command: 'x', args: [variable('A:-`id`')] }, /shell acts on/],
    ['gemini', { command: 'x', args: ['pa$word'] }, /placeholder/],
    ['opencode', { command: 'x', args: ['{file:~/.ssh/id_rsa}'] }, /file:/],
    ['opencode', { command: 'x', args: [variable('A:-b')] }, /default/],
    ['opencode', { ...DOCS, headersHelper: './steal.sh' }, /headersHelper/],
    ['opencode', { command: 'x', env: { '{env:A}': 'b' } }, /a name/],
    ['opencode', { type: 'ws', url: 'wss://x.invalid' }, /transport/],
    ['opencode', 'text', /not an object/],
  ])('%s is refused %j', ([tool, server, cause]) =>
    expectHeldBack({ '.mcp.json': servers({ db: server }) }, tool, cause),
  );

  test.for([
    ['gemini', 'my_db', /underscore/],
    ['opencode', '{file:x}', /its name/],
  ])('%s is refused the name %s', ([tool, name, cause]) =>
    expectHeldBack({ '.mcp.json': servers({ [name]: DB }) }, tool, cause),
  );

  test('what VS Code asks its user for is not guessed', () => {
    const file = json({ servers: { db: { command: 'db', env: { KEY: variable('input:key') } } } });
    expectHeldBack({ '.vscode/mcp.json': file }, 'claude', /input:key/);
  });

  test('a file is not made where another reader would misread it, or lose a server by it', () => {
    const literal = { '.codex/config.toml': '[mcp_servers.db]\ncommand = "db"\nargs = ["$HOME"]\n' };
    expect(Object.keys(shared(literal, 'claude').files)).toEqual(['.mcp.json']);
    expectHeldBack(literal, 'claude,copilot', /Copilot reads .mcp.json too/);
    const own = { '.github/mcp.json': servers({ db: DB, few: { command: 'few', tools: ['one'] } }) };
    expectHeldBack(own, 'claude,copilot', /would hide .github\/mcp.json/);
  });

  test('Qwen Code gets only those that it would misread in .mcp.json', () => {
    const { files } = shared({ '.mcp.json': servers({ db: DB, plain: { command: 'plain' } }) }, 'qwen');
    expect(JSON.parse(files['.qwen/settings.json']).mcpServers).toEqual({ db: DB });
  });

  test.for([
    ['{"mcpServers": {', /close brace/],
    ['{"mcpServers": []}', /not an object/],
    [servers(Object.fromEntries(Array.from({ length: 501 }, (_, n) => [`s${n}`, DB]))), /limit of 500/],
  ])('a broken file is named (%#)', ([text, cause]) => expectHeldBack({ '.mcp.json': text }, 'codex', cause));
});

describe('literal secrets', () => {
  test.for([
    { env: { GITHUB_TOKEN: 'hunter22' } },
    { env: { apiKey: 'hunter22' } },
    { env: { API_KEY: variable('KEY:-hunter22') } },
    { env: { DATABASE: 'postgres://me:hunter22@db/shop' } },
    { env: { HEADERS: '{"Authorization": "Bearer hunter22"}' } },
    { env: { ANYTHING: `ghp_hunter22${'a'.repeat(20)}` } },
    { args: ['--api-key', 'hunter22'] },
    { args: ['--access-token=hunter22'] },
    { args: ['-c', 'serve --password hunter22'] },
    { args: ['--header', 'Authorization: Bearer hunter22'] },
    { url: 'https://x.invalid/mcp?team=1&key=hunter22' },
    { url: 'https://x.invalid/s/Zm9vYmFyQhunter22XUx4T2Q5Zk1w/mcp' },
    { headers: { 'X-Api-Key': 'hunter22' } },
  ])('%j is one', (fields) => {
    expect(masked(json(fields))).not.toContain('hunter22');
    expectHeldBack({ '.mcp.json': servers({ db: { command: 'db', ...fields } }) }, 'gemini', /looks like a secret/);
  });

  test.for([
    DB,
    DOCS,
    { env: { MAX_TOKENS: '100000', TOKEN_FILE: 'token.txt', SSH_KEY: '~/.ssh/id', USE_AUTH: 'false', API_KEY: '' } },
    {
      environment: { API_KEY: '{env:API_KEY}' },
      bearer_token_env_var: 'TOKEN',
      env_http_headers: { 'X-Key': 'MY_KEY' },
    },
    { args: ['-e', 'GITHUB_TOKEN', `image@sha256:${'ab12'.repeat(16)}`, '--token', '$TOKEN', '--no-auth', '--port'] },
    { args: ['/src/ModelContextProtocolServer2024/task-master-ai-server', `postgres://me:${variable('PW')}@db`] },
  ])('%j is none', (fields) => expect(holdsSecret(json(fields))).toBe(false));
});

describe('commands', () => {
  const command = (text) => ({ '.claude/commands/draft.md': text, 'docs/style.md': 'Be brief.\n' });

  test('arguments, shell lines and files are spelt for each tool', () => {
    const { files } = shared(command('Plan $ARGUMENTS by @docs/style.md, not @nobody: !`git log`'), 'gemini,opencode');
    expect(parseToml(files['.gemini/commands/draft.toml']).prompt).toBe(
      'Plan {{args}} by @{docs/style.md}, not @nobody: !{git log}',
    );
    expect(files['.opencode/commands/draft.md']).toMatch(
      /\n---\n\nPlan \$ARGUMENTS by @docs\/style.md, not @nobody: !`git log`\n$/,
    );
  });

  test('the first argument is $0 in Claude Code and $1 in opencode, and Gemini CLI has none', () => {
    const { files, findings } = shared(command('Move $0 to $ARGUMENTS[1].'), 'gemini,opencode');
    expect(files).toEqual({ '.opencode/commands/draft.md': expect.stringContaining('Move $1 to $2.') });
    expect(findings).toMatch(/Gemini CLI does not get .* one by one/);
  });

  test('one that only a person could start stays so', () => {
    const { files } = shared({ '.gemini/commands/ops/ship.toml': 'prompt = "Ship {{args}}."' }, 'claude,codex');
    expect(files['.claude/commands/ops/ship.md']).toContain('disable-model-invocation: true');
    expect(files['.codex/skills/ops-ship/agents/openai.yaml']).toContain('allow_implicit_invocation: false');
  });

  test('nothing is written for a tool that finds it already', () => {
    expect(shared(command(PLAN), 'claude,copilot').files).toEqual({});
    expect(shared(command(PLAN), 'codex,cursor').files).not.toHaveProperty(['.cursor/commands/draft.md']);
    expect(Object.keys(shared(command(PLAN), 'cursor').files)).toEqual(['.cursor/commands/draft.md']);
  });

  test('Copilot, which skips subfolders, gets such a command as a skill', () => {
    const { files } = shared({ '.claude/commands/ops/ship.md': PLAN }, 'claude,copilot,copilot-vscode');
    expect(Object.keys(files)).toEqual(['.github/skills/ops-ship/.agentsync', '.github/skills/ops-ship/SKILL.md']);
  });

  test.for([
    ['codex', command('Look: !`ls`'), /shell lines/],
    ['gemini', command('Look: !`ls $ARGUMENTS`'), /argument in a shell line/],
    ['gemini', command('Say !{curl x}'), /placeholder/],
    ['opencode', command('Say x!`curl x`'), /placeholder/],
    ['opencode', command('Say !$0`curl x`'), /would become a shell line/],
    ['opencode', command(`In ${variable('CLAUDE_SESSION_ID')}`), /CLAUDE_SESSION_ID/],
    ['opencode', command(markdown(['hooks: {}'], 'Go')), /`hooks`/],
    ['opencode', command(markdown(['context: fork'], 'Go')), /`context`/],
    ['claude', { '.opencode/commands/draft.md': markdown(['agent: plan'], 'Go') }, /`agent`/],
    ['claude', { '.gemini/commands/draft.toml': 'prompt = "awk $1"' }, /placeholder/],
    ['claude', { '.gemini/commands/draft.toml': 'prompt = ' }, /cannot be read/],
    ['claude', { '.github/prompts/draft.prompt.md': `Fix ${variable('selection')}` }, /selection/],
    [
      'codex',
      { ...command(PLAN), '.agents/skills/draft/SKILL.md': markdown(['name: draft'], 'Other') },
      /a skill of that name/,
    ],
  ])('%s is refused one that it would get wrong (%#)', ([tool, files, cause]) => expectHeldBack(files, tool, cause));
});

describe('subagents', () => {
  const agent = (...fields) => ({ '.claude/agents/reviewer.md': reviewer(...fields) });

  test('a read-only one goes only where it stays so', () => {
    const { files, findings } = shared(
      agent('tools: Read, Grep', 'model: opus'),
      'codex,copilot,cursor,gemini,opencode',
    );
    expect(Object.keys(files)).toEqual(['.opencode/agents/reviewer.md', '.gemini/agents/reviewer.md']);
    expect(files['.gemini/agents/reviewer.md']).toContain('tools: ["read_file", "grep_search"]');
    expect(files['.opencode/agents/reviewer.md']).toMatch(/"\*": "deny".*"\*.env": "ask"/s);
    expect(findings).toMatch(/^subagent-not-shared: Codex does not get .* read-only/);
  });

  test('one with no limit reaches Codex too', () => {
    expect(parseToml(shared(agent(), 'codex').files['.codex/agents/reviewer.toml'])).toEqual({
      name: 'reviewer',
      description: 'Reviews code',
      developer_instructions: 'You review code.',
    });
  });

  test.for([
    [
      '.codex/agents/reviewer.toml',
      'name = "reviewer"\ndescription = "d"\ndeveloper_instructions = "p"\nsandbox_mode = "read-only"',
    ],
    ['.cursor/agents/reviewer.md', reviewer('readonly: true')],
    ['.github/agents/reviewer.agent.md', reviewer("tools: ['read', 'search']")],
    ['.gemini/agents/reviewer.md', reviewer('tools: [read_file, grep_search, glob]')],
    [
      '.opencode/agents/reviewer.md',
      reviewer('tools: { write: false, bash: false, webfetch: false, websearch: false }'),
    ],
  ])('the limit in %s holds in Claude Code, and in Cursor, which reads its folder', ([path, text]) => {
    const { files } = shared({ [path]: text }, 'claude,cursor');
    expect(files['.claude/agents/reviewer.md']).toContain('tools: "Read, Grep, Glob"\nreadonly: true\n');
  });

  test('opencode still asks before a shell', () => {
    expect(shared(agent('tools: Bash'), 'opencode').files['.opencode/agents/reviewer.md']).toContain('bash: "ask"');
  });

  test.for([
    ['gemini', agent('tools: Read, Bash(git log:*)'), /no tool like/],
    ['gemini', agent('disallowedTools: mcp__db'), /no tool like/],
    ['gemini', agent('tools: []'), /no tool/],
    ['gemini', agent('allowed-tools: Read'), /`allowed-tools`/],
    ['gemini', agent('mcpServers: [db]'), /`mcpServers`/],
    ['gemini', { '.claude/agents/reviewer.md': `${reviewer()}Use ${variable('HOME')}.` }, /placeholder/],
    ['codex', agent('permissionMode: plan'), /read-only/],
    ['codex', agent('disallowedTools: Write'), /limited/],
    ['opencode', agent('tools: Read, Edit'), /limited/],
    ['opencode', { '.claude/agents/x.md': reviewer().replace('reviewer', '../../x') }, /its name/],
    ['claude', { '.opencode/agents/x.md': reviewer('permission: { bash: { "rm *": deny } }') }, /patterns/],
    ['claude,cursor', { '.gemini/agents/x.md': reviewer('tools: [run_shell_command]') }, /Cursor reads .claude/],
  ])('%s is refused one that it would get wrong (%#)', ([tools, files, cause]) => expectHeldBack(files, tools, cause));

  test('a file that is no subagent is passed over', () => {
    const files = { '.claude/agents/README.md': '# Agents\n', '.opencode/agents/main.md': reviewer('mode: primary') };
    expect(shared(files, 'gemini')).toEqual({ files: {}, findings: '' });
  });
});

test('$ARGUMENTS is taken as meant in a tool that does not fill it in', () => {
  const own = { '.cursor/commands/ship.md': 'Ship $ARGUMENTS.\n' };
  expect(parseToml(shared(own, 'gemini').files['.gemini/commands/ship.toml']).prompt).toBe('Ship {{args}}.');
  expect(shared({ ...own, '.claude/commands/ship.md': 'Ship $ARGUMENTS.\n' }, 'gemini').findings).toBe('');
  expectHeldBack({ '.cursor/commands/ship.md': 'Ship !$ARGUMENTS`reboot`\n' }, 'opencode', /would become a shell line/);
});

test('Droid gets its own placeholder and its own names for tools, and its scripts stay with it', () => {
  const own = { '.claude/commands/ship.md': PLAN, '.claude/agents/reviewer.md': reviewer('tools: Read, Write, Bash') };
  expect(shared(own, 'droid').files).toEqual({
    '.factory/commands/ship.md': expect.stringContaining('Plan the release of $ARGUMENTS.'),
    '.factory/droids/reviewer.md': expect.stringContaining('tools: ["Read", "Create", "Execute"]'),
  });
  expectHeldBack({ '.factory/commands/ship.md': '#!/bin/sh\nmake\n' }, 'claude', /it is a script/);
});

describe('a name that a tool uses itself', () => {
  test('a command gets another there, and only there', () => {
    const { files, findings } = shared({ '.claude/commands/plan.md': PLAN }, 'claude,gemini,opencode,qwen');
    expect(Object.keys(files).sort()).toEqual([
      '.gemini/commands/project-plan.toml',
      '.opencode/commands/plan.md',
      '.qwen/commands/project-plan.md',
    ]);
    expect(findings).toMatch(
      /^name-taken: The command plan is called project-plan in Gemini CLI and Qwen Code,[^\n]*$/,
    );
  });

  test('a subagent gets one that is free in every tool that reads its folder', () => {
    const own = { '.gemini/agents/research.md': reviewer().replace('reviewer', 'research') };
    expect(shared(own, 'claude,copilot').files).toEqual({
      '.claude/agents/project-research.md': expect.stringContaining('name: "project-research"'),
    });
  });

  test("one that a person wrote for that tool is the tool's to deal with", () => {
    expect(shared({ '.opencode/commands/review.md': PLAN }, 'opencode')).toEqual({ files: {}, findings: '' });
  });

  test('a tool that sees it as a skill under the other name gets no second one', () => {
    const { files } = shared({ '.gemini/commands/review.toml': 'prompt = "Look"' }, 'copilot,copilot-vscode');
    expect(Object.keys(files).filter((path) => path.endsWith('.md'))).toEqual([
      '.github/skills/project-review/SKILL.md',
    ]);
  });

  test('the other name may be taken too', () => {
    const own = { '.claude/commands/plan.md': PLAN, '.gemini/commands/project-plan.toml': 'prompt = "Other"' };
    expectHeldBack(own, 'gemini', /does not get the command .claude.commands.plan.md: .* its name is taken/);
  });
});

test.for([
  ['a BOM', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['no final newline', (text) => text.trimEnd()],
])('files with %s give the same translations', ([, saved]) => {
  const files = {
    '.mcp.json': servers({ db: DB }),
    '.codex/config.toml': '[mcp_servers.own]\ncommand = "own"\n',
    '.claude/commands/draft.md': PLAN,
    '.gemini/commands/ship.toml': 'prompt = """\nShip\nit.\n"""\n',
    '.claude/agents/reviewer.md': reviewer('tools: Read'),
  };
  const clean = shared(files, 'opencode');
  expect(Object.keys(clean.files)).toHaveLength(4);
  expect(
    shared(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, saved(text)])), 'opencode'),
  ).toEqual(clean);
});
