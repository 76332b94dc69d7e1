// A twin is deleted, a sync sees that, and a shorter file takes the name. Whatever happens next, the other keeps its lines.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';

const lines = (count) => Array.from({ length: count }, (_, n) => `- Mind rule ${n}.\n`).join('');
const [WHOLE, HALF] = [lines(8), lines(4)];

describe.each([
  ['AGENTS.md', 'CLAUDE.md'],
  ['CLAUDE.md', 'AGENTS.md'],
])('%s is written anew', (anew, kept) => {
  function deleted({ isKnown = true } = {}) {
    const repo = sandbox().repo({ [anew]: WHOLE, [kept]: WHOLE });
    if (isKnown) repo.sync();
    repo.remove(anew);
    repo.sync();
    return repo;
  }

  function expectKept(repo) {
    repo.write({ [anew]: HALF }).sync();
    repo.sync();
    expect([repo.read(anew), repo.read(kept)]).toEqual([HALF, WHOLE]);
  }

  test('and is reported as drifted', () => {
    const repo = deleted();
    expectKept(repo);
    expect(repo.codes()).toContain('drifted');
  });

  test('having been deleted before the first sync', () => expectKept(deleted({ isKnown: false })));

  test.each([
    ['an empty file', ''],
    ['an import', `@${kept}\n`],
  ])('after %s had the name', (_, text) => {
    const repo = deleted().write({ [anew]: text });
    repo.sync();
    expect(repo.codes()).not.toContain('conflict');
    expectKept(repo);
  });

  test('after `clean`', () => {
    const repo = deleted();
    repo.ok('clean');
    expectKept(repo);
  });

  test('after the other was away too', () => {
    const repo = deleted();
    fs.renameSync(repo.path(kept), repo.path('aside'));
    repo.sync();
    fs.renameSync(repo.path('aside'), repo.path(kept));
    repo.sync();
    expectKept(repo);
  });

  test('and the commit that deleted it is reset', () => {
    const repo = sandbox().repo({ [anew]: WHOLE, [kept]: WHOLE });
    repo.sync();
    repo.remove(anew);
    repo.commit().sync();
    expectKept(repo);
    repo.git('reset', '--quiet', 'HEAD~');
    expectKept(repo);
  });

  test('and a fix is undone', () => {
    const repo = deleted();
    expectKept(repo);
    repo.ok('fix', '--yes');
    repo.ok('undo');
    expect([repo.read(anew), repo.read(kept)]).toEqual([HALF, WHOLE]);
    expectKept(repo);
  });

  test('but once they have been the same, its edits are mirrored again', () => {
    const repo = deleted().write({ [anew]: WHOLE });
    repo.sync();
    repo.write({ [anew]: HALF }).sync();
    expect(repo.read(kept)).toBe(HALF);
  });
});
