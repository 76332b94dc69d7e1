// Whole passes in this process, over real files, with something going wrong between one write and the next.
import fs from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { reviewOf } from '../../src/actions/approval.ts';
import { applyFixes } from '../../src/actions/fix.ts';
import { digest } from '../../src/basics/digest.ts';
import { readSettingsEntry } from '../../src/files/entry-writer.ts';
import { resumeSession } from '../../src/settings/session.ts';
import { DEFAULTS } from '../../src/settings/settings.ts';
import { marked } from '../../src/snapshot/marks.ts';
import { ABSENT, fileOf } from '../../src/snapshot/world.ts';
import { addApprovals } from '../../src/state/approvals.ts';
import { entryFromHistory } from '../../src/state/history.ts';
import { entriesForwards } from '../../src/state/log.ts';
import { readRecord, writeRecord } from '../../src/state/records.ts';
import { Journal } from '../../src/sync/apply/journal.ts';
import { runPass } from '../../src/sync/pass/pass.ts';
import { DB, servers } from '../support/definitions.ts';
import { RULES, sandbox } from '../support/sandbox.ts';
import { beforeEvery, failWith, justBefore, modeOf } from './real-files.ts';

const COPY = '.claude/CLAUDE.md';
const GIT = { kind: 'git' };
const EDITED = RULES.replace('pnpm', 'bun');

/** A plain folder is quicker, so `kind` is `git` only where git matters. */
function project(files = { 'AGENTS.md': RULES }, { kind = 'plain', ...settings } = {}) {
  const box = sandbox(null);
  for (const [name, value] of Object.entries({ AGENTSYNC_TOOLS: undefined, ...box.env })) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  const folder =
    kind === 'git' ? box.repo(files) : kind === 'plain' ? box.folder('shop', files) : box.home.write(files);
  const places = { home: box.home.root, state: box.state, settingsFile: '' };
  const session = (more, state = places.state) =>
    resumeSession({
      places: { ...places, state },
      settings: { ...DEFAULTS, tools: ['claude@2.1.271'], symlinks: false, ...settings, ...more },
      machine: { version: 1, path: [], env: box.env, tools: {} },
    });
  const text = (version) => entryFromHistory(places, version)?.text;
  return Object.assign(folder, {
    places,
    pass: ({ root = folder.root, settings: more, state, ...options } = {}) =>
      runPass(session(more, state), { root, kind }, { mode: 'sync', trigger: 'test', ...options }),
    fix: (changes) => applyFixes(session(), { root: folder.root, kind }, changes),
    async approve() {
      const { file, waiting } = await reviewOf(session(), { root: folder.root, kind });
      addApprovals(
        file,
        folder.root,
        waiting.map(({ fingerprint }) => fingerprint),
      );
    },
    /** The log, with the texts that history has for it. */
    past: (...actions) =>
      [...entriesForwards(places)]
        .filter(({ action }) => actions.includes(action))
        .map((entry) => ({ ...entry, before: text(entry.before), after: text(entry.after) })),
    /** As `undo` does. */
    hold: (name) => writeRecord(places, { ...readRecord(places, folder.root), held: [name] }),
  });
}

async function synced(...args) {
  const folder = project(...args);
  expect((await folder.pass()).problems).toEqual([]);
  return folder;
}

async function withEditedCopy(...args) {
  const folder = await synced(...args);
  folder.replace(COPY, 'pnpm', 'bun');
  return folder;
}

const codes = ({ problems }) => problems.map(({ code }) => code);
const refuse = (call, path, code = 'EIO') => beforeEvery(call, (...args) => args.includes(path) && failWith(code)());

describe("a copy's edit", () => {
  test('is flushed to the disk, in history and in the source, before the copy is rewritten', async () => {
    const folder = await withEditedCopy();
    const edited = folder.read(COPY);
    const flushed = new Set();
    beforeEvery('fsyncSync', (descriptor) => flushed.add(fs.fstatSync(descriptor).ino));
    const isFlushed = (path) => flushed.has(fs.statSync(path).ino);
    const history = `${folder.places.state}/history/v1`;
    let seen = {};
    justBefore('renameSync', folder.path(COPY), () => {
      const kept = fs.readdirSync(history).map((name) => `${history}/${name}`);
      seen = {
        source: isFlushed(folder.path('AGENTS.md')) && folder.read('AGENTS.md'),
        kept: new Set(kept.filter(isFlushed).map((path) => fs.readFileSync(path, 'utf8'))),
      };
    });
    await folder.pass();
    expect(seen).toEqual({ source: EDITED, kept: new Set([RULES, edited]) });
  });

  test('stays in the copy while the source cannot be written', async () => {
    const folder = await withEditedCopy();
    const before = folder.tree();
    const stop = refuse('renameSync', folder.path('AGENTS.md'));
    expect([codes(await folder.pass()), folder.tree()]).toEqual([['write-failed'], before]);
    stop();
    await folder.pass();
    expect(folder.read('AGENTS.md')).toBe(EDITED);
  });

  test('is merged once though the copy could not be rewritten the first time', async () => {
    const folder = await synced();
    folder.replace(COPY, 'short.\n', 'short.\nBe kind.\n');
    const stop = refuse('renameSync', folder.path(COPY));
    await folder.pass();
    stop();
    expect([codes(await folder.pass()), folder.read('AGENTS.md')]).toEqual([[], `${RULES}Be kind.\n`]);
  });

  test('and an edit of the source that is saved during the merge both survive', async () => {
    const folder = await withEditedCopy();
    justBefore('renameSync', folder.path('AGENTS.md'), () => folder.append('AGENTS.md', 'Late.\n'));
    expect([codes(await folder.pass()), folder.read('AGENTS.md')]).toEqual([[], `${EDITED}Late.\n`]);
    expect(folder.past('release')).toMatchObject([{ path: 'AGENTS.md', before: RULES, after: `${RULES}Late.\n` }]);
  });

  test('stays in the copy while undo holds the source', async () => {
    const folder = await withEditedCopy();
    const before = folder.tree();
    folder.hold('AGENTS.md');
    expect([codes(await folder.pass()), folder.tree()]).toEqual([['held'], before]);
    await folder.pass({ explicit: true });
    expect(folder.read('AGENTS.md')).toBe(EDITED);
  });

  test('is not made when the log cannot be written', async () => {
    const folder = await withEditedCopy();
    const before = folder.tree();
    beforeEvery('appendFileSync', failWith('ENOSPC'));
    expect([codes(await folder.pass()), folder.tree()]).toEqual([['write-failed'], before]);
  });

  test('can be merged after the source has moved on, and the log has all that undo needs', async () => {
    const folder = await withEditedCopy({ 'AGENTS.md': `${RULES}\nSee [a](a.md).\n`, 'a.md': '' });
    folder.replace('AGENTS.md', 'See', 'Read');
    fs.chmodSync(folder.path('AGENTS.md'), 0o640);
    const { changes } = await folder.pass({ step: 'one' });
    const [before, after] = [RULES, EDITED].map((text) => `${text}\nRead [a](a.md).\n`);
    const where = { id: changes[0].id, step: 'one', repo: folder.root, path: 'AGENTS.md' };
    expect(folder.past('merge')).toMatchObject([{ ...where, before, after, mode: 0o640 }]);
    expect(folder.past('create', 'update', 'release').map(({ action }) => action)).toEqual(['create', 'update']);
  });

  test('fails a check, which writes nothing', async () => {
    const folder = await withEditedCopy();
    expect([codes(await folder.pass({ mode: 'check' })), folder.read('AGENTS.md')]).toEqual([['stale'], RULES]);
  });
});

describe('history', () => {
  test('has each version of a source that was seen, and takes unreadable for neither edited nor deleted', async () => {
    const folder = await synced();
    await folder.write({ 'AGENTS.md': EDITED }).pass();
    const stop = refuse('openSync', folder.path('AGENTS.md'), 'EACCES');
    await folder.write({ 'AGENTS.md': EDITED }).pass();
    stop();
    await folder.pass();
    folder.remove('AGENTS.md');
    await folder.pass();
    expect(folder.past('see', 'edit').map(({ action, before, after }) => [action, before, after])).toEqual([
      ['see', undefined, RULES],
      ['edit', RULES, EDITED],
      ['edit', EDITED, undefined],
    ]);
  });

  test('has a source that needs no bridge, and a rule that has one', async () => {
    const rule = '---\nalwaysApply: true\n---\nBe kind.\n';
    const folder = await synced({ 'CLAUDE.md': RULES, '.cursor/rules/kind.mdc': rule });
    expect(folder.past('see').map(({ after }) => after)).toEqual([RULES, rule]);
  });

  test('has what a person put in the place of a bridge, and the bridge before it', async () => {
    const folder = await synced();
    const bridge = folder.read(COPY);
    await folder.write({ [COPY]: 'Mine.\n' }).pass();
    expect(folder.past('release')).toMatchObject([{ path: COPY, before: bridge, after: 'Mine.\n' }]);
    expect(folder.read(COPY)).toBe('Mine.\n');
  });

  test('does not take our bridge for a version of the source that was there', async () => {
    const folder = await synced({ 'GEMINI.md': RULES }, { tools: ['gemini'] });
    fs.renameSync(folder.path('GEMINI.md'), folder.path('AGENTS.md'));
    for (const _ of [1, 2]) await folder.pass();
    expect(folder.past('edit')).toMatchObject([{ path: 'GEMINI.md', before: RULES, after: undefined }]);
  });
});

describe('bridges', () => {
  test('one that cannot be written holds up no other', async () => {
    const folder = project({ 'AGENTS.md': RULES, 'api/AGENTS.md': 'API.\n' }, { tools: ['gemini'] });
    refuse('linkSync', folder.path('GEMINI.md'));
    expect([codes(await folder.pass()), folder.has('api/GEMINI.md')]).toEqual([['write-failed'], true]);
  });

  test('a disk that refuses links gets a copy', async () => {
    const folder = project(undefined, { symlinks: true });
    refuse('symlinkSync', folder.path(COPY), 'EPERM');
    expect([codes(await folder.pass()), folder.has(COPY), folder.isLink(COPY)]).toEqual([[], true, false]);
  });

  test('one that keeps being deleted is left alone for ten minutes', async () => {
    const folder = await synced();
    const restored = [];
    for (let round = 0; round < 6; round++) {
      folder.remove(COPY);
      await folder.pass();
      restored.push(folder.has(COPY));
    }
    using _clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 11 * 60_000);
    await folder.pass();
    expect([...restored, folder.has(COPY)]).toEqual([true, true, true, true, true, false, true]);
  });

  test('one that undo holds stays as it is, and the others do not wait for it', async () => {
    const folder = await synced(undefined, { tools: ['claude@2.1.271', 'gemini'] });
    folder.hold(COPY);
    for (const name of [COPY, 'GEMINI.md']) folder.remove(name);
    expect([codes(await folder.pass()), folder.has(COPY), folder.has('GEMINI.md')]).toEqual([['held'], false, true]);
  });

  test('a personal one is closed to others, and its tool keeps its folder', async () => {
    const home = await synced({ '.agents/AGENTS.md': RULES }, { kind: 'personal', tools: ['codex'] });
    expect(modeOf(home.path('.codex/AGENTS.md'))).toBe(0o600);
    await home.pass({ mode: 'clean', explicit: true });
    expect([home.has('.codex/AGENTS.md'), home.has('.codex')]).toEqual([false, true]);
  });

  test.each([
    ['made for it goes with it', () => {}],
    ['that was there empty stays', (folder) => fs.mkdirSync(folder.path('.claude'))],
    ["with a person's file stays", (folder) => folder.write({ '.claude/notes.txt': 'Mine.\n' })],
  ])('a folder %s', async (_, prepare) => {
    const folder = project();
    prepare(folder);
    const before = folder.tree();
    await folder.write({ '.agentsync-tmp': '' }).pass();
    await folder.pass({ mode: 'clean', explicit: true });
    expect(folder.tree()).toEqual(before);
  });
});

test('a fix stops at a file that has changed, so text does not leave its old place', async () => {
  const folder = project({ 'AGENTS.md': EDITED, 'old/notes.md': 'Old.\n' });
  const changesFrom = (text) =>
    [
      { path: folder.path('AGENTS.md'), before: fileOf(text), after: fileOf(`${text}Old.\n`) },
      { path: folder.path('old/notes.md'), before: fileOf('Old.\n'), after: ABSENT },
    ].map((change) => ({ ...change, action: 'fix', reason: '' }));
  await expect(folder.fix(changesFrom(RULES))).rejects.toThrow('changed after the diff');
  expect(folder.read('old/notes.md')).toBe('Old.\n');
  await folder.fix(changesFrom(EDITED));
  expect([folder.read('AGENTS.md'), folder.has('old/notes.md')]).toEqual([`${EDITED}Old.\n`, false]);
});

describe('beside git', () => {
  test('git never sees a bridge or a staged file, from before it appears until it has gone', async () => {
    const repo = project(undefined, GIT);
    const exclude = repo.read('.git/info/exclude');
    const seen = [];
    const look = () => seen.push([repo.dirty(), repo.read('.git/info/exclude').includes(`/${COPY}\n`)]);
    justBefore('linkSync', repo.path(COPY), look);
    await repo.pass();
    const stop = refuse('unlinkSync', repo.path(COPY));
    await repo.pass({ mode: 'clean', explicit: true });
    stop();
    look();
    await repo.pass({ mode: 'clean', explicit: true });
    expect(seen).toEqual(Array(2).fill([[], true]));
    expect([repo.read('.git/info/exclude'), repo.has('.claude')]).toEqual([exclude, false]);
  });

  test("a person's text in a bridge's place is uncovered, but a bridge that cannot be read is not", async () => {
    const repo = await synced(undefined, GIT);
    const stop = refuse('openSync', repo.path(COPY), 'EACCES');
    await repo.write({ 'AGENTS.md': EDITED }).pass();
    stop();
    expect(repo.hidden()).toContain(COPY);
    await repo.write({ [COPY]: 'Mine.\n' }).pass();
    expect(repo.dirty()).toContain(`?? ${COPY}`);
  });

  test("a line stays for another worktree's bridge, until it would hide a person's file here", async () => {
    const repo = project(undefined, GIT);
    const other = repo.sandbox.folder('other');
    repo.git('worktree', 'add', '--quiet', other.root);
    await repo.pass({ root: other.root });
    await repo.pass({ settings: { tools: ['codex'] } });
    expect([other.hidden(), other.dirty()]).toEqual([[COPY], []]);
    const { disturbed } = await repo.write({ [COPY]: 'Mine.\n' }).pass({ settings: { tools: ['codex'] } });
    expect([repo.dirty(), disturbed]).toEqual([[`?? ${COPY}`], [other.root]]);
  });

  test('an edited copy that cannot be merged comes into sight, though another worktree has a bridge there', async () => {
    const repo = project(undefined, GIT);
    const other = repo.sandbox.folder('other');
    repo.git('worktree', 'add', '--quiet', other.root);
    await repo.pass({ root: other.root });
    await repo.pass();
    repo.append('AGENTS.md', 'One ending.\n');
    repo.append(COPY, 'Another ending.\n');
    expect((await repo.pass()).disturbed).toEqual([other.root]);
    await repo.pass({ root: other.root });
    expect(repo.dirty()).toContain(`?? ${COPY}`);
    expect(other.dirty()).toEqual([]);
  });

  test('a committed copy follows an edit and its discarding, but not what git brought', async () => {
    const settings = '{"commit": true, "tools": ["claude@2.1.271"]}';
    const repo = project({ 'AGENTS.md': RULES, '.agentsync.json': settings }, GIT);
    await repo.pass({ explicit: true });
    expect(repo.dirty()).toEqual([`?? ${COPY}`]);
    await repo.commit().write({ 'AGENTS.md': EDITED }).pass();
    expect(repo.read(COPY)).toContain('bun');
    await repo.write({ 'AGENTS.md': RULES }).pass();
    expect(repo.dirty()).toEqual([]);
    expect([codes(await repo.commit({ 'AGENTS.md': EDITED }).pass()), repo.dirty()]).toEqual([['stale'], []]);
  });
});

describe('private text', () => {
  const NOTES = 'AGENTS.local.md';
  const SECRET = 'ghp_Tangerine0123456789abcdef';
  const history = ({ sandbox: box }) => Object.values(box.folder(`${box.state}/history`).tree()).join('');

  test('is hidden from git, through clean too, for as long as some worktree has it', async () => {
    const repo = project(undefined, GIT);
    const other = repo.sandbox.folder('other');
    repo.git('worktree', 'add', '--quiet', other.root);
    await repo.write({ [NOTES]: 'Mine.\n' }).pass();
    expect(repo.dirty()).toEqual([]);
    repo.remove(NOTES);
    await repo.pass();
    expect(other.write({ [NOTES]: 'Mine.\n' }).dirty()).toEqual([]);
    await repo.pass({ mode: 'clean', explicit: true });
    expect(other.dirty()).toEqual([]);
    other.remove(NOTES);
    await repo.pass({ mode: 'clean', explicit: true });
    expect(repo.read('.git/info/exclude')).not.toContain(NOTES);
  });

  test('that has just been deleted is not pruned for its age', async () => {
    const repo = project(undefined, GIT);
    await repo.write({ [NOTES]: 'Mine.\n' }).pass();
    const kept = `${repo.places.state}/history/v1/${digest('Mine.\n')}`;
    fs.utimesSync(kept, 1, 1);
    repo.remove(NOTES);
    await repo.pass();
    expect(fs.statSync(kept).mtimeMs).toBeGreaterThan(Date.now() - 60_000);
  });

  test("an entry of a tool's settings is in history, but not its file, nor one that holds a secret", () => {
    const folder = project({ 'mcp.json': servers({ db: DB, paid: { command: 'x', env: { TOKEN: SECRET } } }) });
    const journal = new Journal(folder.places, folder.root, { trigger: 'test' });
    const path = folder.path('mcp.json');
    for (const key of [
      ['mcpServers', 'db'],
      ['mcpServers', 'paid'],
    ])
      journal.make(
        { top: folder.root },
        { action: 'fix', path, key, before: readSettingsEntry(path, key), after: ABSENT, reason: '' },
      );
    expect(JSON.parse(folder.read('mcp.json')).mcpServers ?? {}).toEqual({});
    expect([history(folder).includes('db.mjs'), history(folder).includes(SECRET)]).toEqual([true, false]);
  });

  test('what a client writes into our file of servers while we replace it stays out of history', () => {
    const folder = project();
    const path = folder.path('settings.json');
    const [before, after] = [{ db: DB }, {}].map((each) =>
      fileOf(marked(path, 'servers', folder.path('.mcp.json'), servers(each))),
    );
    folder.write({ 'settings.json': before.text });
    justBefore('renameSync', path, () => folder.append('settings.json', `// ${SECRET}\n`));
    const journal = new Journal(folder.places, folder.root, { trigger: 'test' });
    expect(() => journal.make({ top: folder.root }, { action: 'update', path, before, after, reason: '' })).toThrow();
    expect([folder.read('settings.json').includes(SECRET), history(folder).includes(SECRET)]).toEqual([true, false]);
  });

  test('a file of servers that we translate is not in history', async () => {
    const files = {
      'AGENTS.md': RULES,
      '.mcp.json': servers({ db: DB, paid: { command: 'x', env: { TOKEN: SECRET } } }),
    };
    const repo = project(files, { ...GIT, mcp: true, tools: ['claude@2.1.358', 'gemini'] });
    await repo.approve();
    await repo.pass();
    expect([repo.read('.gemini/settings.json').includes('db.mjs'), history(repo).includes(SECRET)]).toEqual([
      true,
      false,
    ]);
  });
});

test("another installation's bridge stays until that one has no need of it", async () => {
  const repo = project(undefined, GIT);
  const state = repo.sandbox.base.path('container');
  const [gemini, codex] = [{ tools: ['gemini'] }, { tools: ['codex'] }];
  await repo.pass({ state, settings: gemini });
  await repo.pass({ settings: codex });
  expect(repo.hidden()).toEqual(['GEMINI.md']);
  await repo.pass({ state, settings: codex });
  expect(repo.hidden()).toEqual([]);
});
