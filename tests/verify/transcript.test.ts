import fs from 'node:fs';
import { expect, test } from 'vitest';
import { RULES, sandbox } from '../support/sandbox.ts';

const listing = (cwd, ...paths) => ({
  attachment: {
    type: 'instructions',
    files: paths.map((path) => ({ path, type: 'Project', content: 'private text' })),
  },
  type: 'attachment',
  cwd,
  version: '2.1.358',
});
const answer = (cwd) => ({ type: 'assistant', cwd });

/** Writes the transcript of a session that started in `cwd` on the given day of 2026. */
function session(box, cwd, day, records, config = '.claude') {
  const name = `${config}/projects/${cwd.replace(/[^A-Za-z0-9]/g, '-')}/${day}.jsonl`;
  const lines = records.map((record) => (typeof record === 'string' ? record : JSON.stringify(record)));
  box.home.write({ [name]: `${lines.join('\n')}\n` });
  const time = new Date(Date.UTC(2026, 0, day));
  fs.utimesSync(box.home.path(name), time, time);
  return box.home.path(name);
}

function project() {
  const box = sandbox('claude@2.1.358');
  return { box, repo: box.repo({ 'AGENTS.md': RULES }) };
}

const lastSession = (repo) => JSON.parse(repo.run('verify', '--json').stdout).tools[0].lastSession;

test("names the files of this project's latest session, and none of its text", () => {
  const { box, repo } = project();
  const [start, neighbour] = [repo.path('pkg'), `${repo.root}-admin`];
  const quoting = { type: 'user', cwd: start, message: JSON.stringify(listing(start, '/quoted.md')) };
  session(box, repo.root, 1, [listing(repo.root, repo.path('CLAUDE.md'))]);
  session(box, start, 2, [quoting, listing(start, repo.path('AGENTS.md'), box.home.path('.claude/CLAUDE.md'))]);
  session(box, neighbour, 3, [listing(neighbour, `${neighbour}/AGENTS.md`)]);

  const { stdout } = repo.run('verify');
  expect(stdout).toContain('(2026-01-02 00:00 UTC, 2.1.358, started in pkg) lists AGENTS.md and ~/.claude/CLAUDE.md.');
  expect(stdout + JSON.stringify(lastSession(repo))).not.toContain('private');
});

test('a session that loaded nothing is not passed over for an older one', () => {
  const { box, repo } = project();
  session(box, repo.root, 1, [listing(repo.root, repo.path('AGENTS.md'))]);
  session(box, repo.root, 2, [answer(repo.root)]);
  expect(lastSession(repo).files).toEqual([]);
});

test('follows CLAUDE_CONFIG_DIR, passes over a torn transcript, and reads only the start of a huge one', () => {
  const { box, repo } = project();
  box.env.CLAUDE_CONFIG_DIR = box.home.path('work');
  const whole = listing(repo.root, repo.path('AGENTS.md'));
  fs.truncateSync(session(box, repo.root, 1, [whole], 'work'), 2 ** 32);
  const torn = session(box, repo.root, 2, [JSON.stringify(whole).slice(0, -1)], 'work');
  fs.utimesSync(torn, new Date(), new Date(Date.now() + 60_000));
  expect(lastSession(repo).files).toEqual([repo.path('AGENTS.md')]);
});
