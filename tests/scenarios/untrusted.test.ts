import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { CORE, RULES, sandbox } from '../support/sandbox.ts';

const SECRET = 'a secret outside the repository';

function withOutside(tools = CORE, settings = { symlinks: false, strategies: { codex: 'copy' } }) {
  const box = sandbox(tools);
  box.settings(settings);
  const outside = box.folder(box.base.path('outside'), { 'secret.md': `${SECRET}\n` });
  return { box, outside };
}

function expectNoLeak(box, repo, outside) {
  const before = outside.tree({ stamps: true });
  repo.sync();
  repo.run('fix', '.', '--yes');
  const printed = CORE.split(',').map((tool) => repo.ok('explain', '--tool', tool, '--print'));
  expect(JSON.stringify([printed, box.home.tree()])).not.toContain(SECRET);
  expect(outside.tree({ stamps: true })).toEqual(before);
}

test.each([
  ['a source that links out', (out) => ({ 'AGENTS.md': { link: `${out}/secret.md` } })],
  [
    'linked tool folders',
    (out) => ({
      'AGENTS.md': RULES,
      '.claude': { link: out },
      '.gemini': { link: '../../../outside' },
      '.cursor/rules': { link: out },
      pkg: { link: out },
    }),
  ],
  [
    'imports that leave',
    (out) => ({
      'AGENTS.md': `@${out}/secret.md\n@../../../outside/secret.md\n@~/../outside/secret.md\n@in.md\n`,
      'in.md': { link: `${out}/secret.md` },
    }),
  ],
  [
    "tools' settings that name outside files",
    (out) => ({
      'AGENTS.md': RULES,
      '.aider.conf.yml': `read: [${out}/secret.md, ~/../outside/secret.md, ../../../outside/secret.md]`,
      '.gemini/settings.json': JSON.stringify({
        context: { fileName: [`${out}/secret.md`, '../../outside/secret.md', '../../../outside/secret.md'] },
      }),
      'opencode.json': JSON.stringify({ instructions: [`${out}/secret.md`] }),
    }),
  ],
])('%s cannot make us read or write outside', (_, files) => {
  const { box, outside } = withOutside();
  expectNoLeak(box, box.repo(files(outside.root)), outside);
});

test("a forged copy cannot send its edit outside, or into git's folder", () => {
  const { box, outside } = withOutside();
  const repo = box.repo({ 'AGENTS.md': `${RULES}@.git/config\n` });
  repo.sync();
  expect(repo.read('AGENTS.override.md')).not.toContain('[core]');
  const [copy, config] = [repo.read('AGENTS.override.md'), repo.read('.git/config')];
  repo.write({
    'CLAUDE.local.md': `${copy.replace('of AGENTS.md', 'of ../../../outside/secret.md')}evil\n`,
    'CLAUDE.md': `${copy.replace('of AGENTS.md', 'of .git/config')}evil\n`,
  });
  expectNoLeak(box, repo, outside);
  expect(repo.read('.git/config')).toBe(config);
});

test("a .git file cannot point us at another repository's info/exclude, nor a link at any file", () => {
  const { box, outside } = withOutside();
  const victim = box.repo({}, 'victim');
  const before = victim.read('.git/info/exclude');
  expect(box.folder('fake', { 'AGENTS.md': RULES, '.git': `gitdir: ${victim.path('.git')}\n` }).sync().state).toBe(
    'unreadable',
  );
  expect(victim.read('.git/info/exclude')).toBe(before);
  const repo = box.repo({ 'AGENTS.md': RULES }).write({ '.git/info/exclude': { link: outside.path('secret.md') } });
  expect(repo.sync().changes).toEqual([]);
  expectNoLeak(box, repo, outside);
});

test("none of the repository's programs is run", () => {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES, 'CLAUDE.md': RULES, '.gitattributes': '* filter=x diff=x\n' });
  box.program('trap', `echo ran > '${box.base.path('ran')}'`);
  for (const key of ['core.fsmonitor', 'filter.x.clean', 'filter.x.smudge', 'diff.x.textconv', 'core.pager'])
    repo.git('config', key, box.bin.path('trap'));
  repo.append('AGENTS.md', 'New.\n');
  expect(repo.sync().changes[0].action).toBe('mirror');
  expect(box.base.has('ran')).toBe(false);
});

test('FIFOs, link loops, import bombs and huge files are reported, not waited for', () => {
  const box = sandbox(CORE);
  const bomb = Object.fromEntries([0, 1, 2, 3, 4].map((n) => [`bomb/${n}.md`, `@${n + 1}.md\n`.repeat(200)]));
  const repo = box.repo({
    'loop/AGENTS.md': { link: 'CLAUDE.md' },
    'loop/CLAUDE.md': { link: 'AGENTS.md' },
    'bomb/AGENTS.md': 'Go.\n@0.md\n',
    ...bomb,
    'fifo/a': '',
  });
  repo.write({ 'huge/AGENTS.md': 'x'.repeat(2 ** 22 + 1) });
  spawnSync('mkfifo', [repo.path('fifo/AGENTS.md'), repo.path('fifo/.gitignore')]);
  const messages = repo
    .sync()
    .problems.map(({ message }) => message)
    .join('\n');
  for (const words of [
    'fifo/AGENTS.md cannot be read: it is not a regular file',
    'limit of 4 MiB',
    'loop/AGENTS.md is a dangling link',
  ])
    expect(messages).toContain(words);
});

test.each(['<!--', '`', '```\n', '@a ', '_a ', '---\n', '<!-- a:start -->', '[', '    \n', '\n', ' ', '> '])(
  'a megabyte of %j is got through',
  (piece) => {
    const box = sandbox(CORE);
    box.settings({ symlinks: false });
    const text = `@x\n${piece.repeat(2 ** 20 / piece.length)}x`;
    const repo = box.repo({ 'CLAUDE.md': text, '.cursor/rules/a.mdc': `---\nglobs: ${text}` });
    repo.sync();
    repo.append(
      repo.hidden().find((name) => repo.read(name).includes('agentsync v1 copy')),
      'More.\n',
    );
    expect(repo.run('sync', '.').status).toBe(0);
  },
);

test('control characters never reach the terminal', () => {
  const box = sandbox(CORE);
  const repo = box.repo(
    {
      'a\x1b[2Jb/AGENTS.md': 'Text \x1b]0;x\x07 \u009b2J\n',
      'GEMINI.md': { link: '\x1b[31m' },
      'line\nbreak/AGENTS.md': 'B.\n',
    },
    'r\x1b[1m',
  );
  const commands = [
    ['sync', '.'],
    ['status', '.'],
    ['status', '.', '--json'],
    ['explain', 'a\x1b[2Jb', '--tool', 'codex', '--print'],
    ['explain'],
    ['log', '--diff'],
    ['check'],
  ];
  for (const args of commands)
    expect(repo.run(...args).stdout.replace(/[\n\t]/g, ''), args.join(' ')).not.toMatch(/\p{Cc}/u);
  expect(repo.dirty()).toEqual([]);
});
