import { describe, expect, test } from 'vitest';
import { fileOf } from '../../src/snapshot/world.ts';
import { at, Checkout, RULES } from './checkout.ts';

const [SOURCE, TWIN, THIRD] = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
const EITHER = [
  [SOURCE, TWIN],
  [TWIN, SOURCE],
];
const [ONE, TWO] = ['\n## Tracker\n\nFile every task.\n', '\n## Linter\n\nMend every warning.\n'];
const BUN = RULES.replace('pnpm', 'bun');

const twins = (text = RULES, more = {}) => new Checkout({ [SOURCE]: text, [TWIN]: text, ...more }).sync();
const untracked = () => new Checkout({}).write({ [SOURCE]: RULES, [TWIN]: RULES }).sync();
const both = (repo, names = [SOURCE, TWIN]) => names.map((name) => repo.read(name));

/** Two syncs change neither file, and the first says `code`. */
function expectLeftAlone(repo, code) {
  const before = both(repo);
  if (code) expect(repo.sync().codes).toEqual([code]);
  expect(both(repo.sync().sync())).toEqual(before);
}

describe.each(EITHER)('an edit of %s', (edited, other) => {
  test.each([
    ['committed', twins],
    ['never seen before', () => twins().forget()],
    ['untracked', untracked],
  ])('reaches a twin that is %s, and so does the next', (_, made) => {
    const repo = made().append(edited, ONE).sync().replace(edited, 'every', 'each').sync();
    expect([both(repo), repo.codes]).toEqual([Array(2).fill(RULES + ONE.replace('every', 'each')), []]);
    expect(repo.last.changes).toMatchObject([{ action: 'mirror', path: at(other) }]);
  });

  test.each([twins, untracked])('and one elsewhere in the other are both kept (%#)', (made) => {
    const repo = made().append(edited, ONE).replace(other, 'pnpm', 'bun').sync();
    expect(both(repo)).toEqual([BUN + ONE, BUN + ONE]);
  });

  test('and one of the same line in the other change neither', () => {
    expectLeftAlone(twins().replace(edited, 'pnpm', 'bun').replace(other, 'pnpm', 'yarn'), 'conflict');
  });

  test('is taken out of the other when it is discarded', () => {
    expect(both(twins().append(edited, ONE).sync().discard(edited).sync())).toEqual([RULES, RULES]);
  });

  test('outlives the discarding of its mirror, however often, but not its own', () => {
    const repo = twins().append(edited, ONE).sync().sync().discard(other).sync().discard(other).sync();
    expect(both(repo)).toEqual([RULES + ONE, RULES + ONE]);
    expect(both(repo.discard(edited).sync())).toEqual([RULES, RULES]);
  });

  test('outlives the discarding of a later edit of the other', () => {
    const repo = twins().append(edited, ONE).sync().replace(other, 'pnpm', 'bun').sync().discard(other).sync();
    expect(repo.read(edited)).toContain(ONE);
  });

  test('outlives the discarding of a mirror that another installation made', () => {
    const repo = twins().append(edited, ONE).append(other, ONE).sync().discard(other).sync();
    expect(repo.read(edited)).toBe(RULES + ONE);
  });

  test('that is committed does not bring back a later edit of the other that is discarded', () => {
    const repo = twins().append(edited, ONE).sync().commit(SOURCE, TWIN).append(other, TWO).sync();
    expect(both(repo.discard(other).sync())).toEqual([RULES + ONE, RULES + ONE]);
  });

  test('is still mirrored when only one of the two has been committed', () => {
    const repo = twins().append(edited, ONE).sync().commit(edited).append(other, TWO).sync();
    expect(both(repo)).toEqual([RULES + ONE + TWO, RULES + ONE + TWO]);
  });

  test('that a pull brought is only reported', () => {
    expectLeftAlone(twins().replace(edited, 'pnpm', 'bun').commit(edited), 'drifted');
  });

  test('that a pull brought, and that only moves lines, is only reported', () => {
    const moved = `${RULES.split('\n').reverse().join('\n').trim()}\n`;
    expectLeftAlone(
      twins()
        .write({ [edited]: moved })
        .commit(edited),
      'drifted',
    );
  });

  test('on top of what a pull brought does not carry that along', () => {
    const pulled = twins().replace(edited, 'Keep functions short.\n', '').commit(edited);
    expectLeftAlone(pulled.replace(edited, 'pnpm', 'bun'), 'drifted');
  });

  test('on another branch is not mixed with the text of the last', () => {
    const repo = twins().append(SOURCE, ONE).sync().commit(SOURCE, TWIN);
    repo
      .write({ [SOURCE]: BUN, [TWIN]: BUN })
      .commit(SOURCE, TWIN)
      .append(edited, TWO)
      .sync();
    expect(both(repo)).toEqual([BUN + TWO, BUN + TWO]);
  });

  test.each(['', ' \n'])('that empties it (%j) does not empty the other', (text) => {
    expectLeftAlone(twins().write({ [edited]: text }));
    expectLeftAlone(twins('Be kind.\n').write({ [edited]: text }));
  });

  test.each([
    ['an import of the other', (text) => `@${other}\n\n${text}`],
    ['an import of the other, and some words', () => `@${other}\n\nUse plan mode.\n`],
    ['words that send the reader to the other', () => `See ${other}.\n`],
    ['a link to the other, under the old title', () => `# Shop\n\nThe rules are in [${other}](./${other}).\n`],
  ])('that makes it %s does not reach the other', (_, pointer) => {
    for (const text of [RULES, '# Shop\n\nBe kind.\n']) expectLeftAlone(twins(text).write({ [edited]: pointer(text) }));
  });

  test('that only mentions the other reaches it', () => {
    const line = `Keep ${other} short.\n`;
    expect(twins().append(edited, line).sync().read(other)).toBe(RULES + line);
  });

  test.each([
    ['ignored', (repo, name) => Object.assign(repo, { ignored: [name] }).head.delete(at(name))],
    ['marked skip-worktree', (repo, name) => Object.assign(repo.states, { [name]: 'local' })],
  ])('stays there if it is %s', (_, hide) => {
    const repo = twins();
    hide(repo, edited);
    expectLeftAlone(repo.append(edited, 'My token.\n'));
  });

  test('stays there when mirroring is off, and goes once it is on', () => {
    const repo = Object.assign(untracked(), { mirrorTwins: false });
    expectLeftAlone(repo.append(edited, ONE), 'drifted');
    expect(both(Object.assign(repo, { mirrorTwins: true }).sync())).toEqual([RULES + ONE, RULES + ONE]);
  });

  test('keeps the way the other is saved, and who may read it', () => {
    const saved = (text) => ({ ...fileOf(`\uFEFF${text.replaceAll('\n', '\r\n').trimEnd()}`), mode: 0o600 });
    const repo = twins().write({ [other]: saved(RULES) });
    expect(repo.append(edited, ONE).sync().entries.get(at(other))).toEqual(saved(RULES + ONE));
  });
});

describe('a twin', () => {
  test('that is written afresh changes neither', () => {
    expectLeftAlone(twins().write({ [TWIN]: '# Shop\n\nSomething else altogether.\n' }), 'conflict');
    expectLeftAlone(twins('A.\nB.\nC.\n').write({ [TWIN]: 'Something else.\n' }), 'conflict');
  });

  test.each([
    ['cut down to one line', RULES, '# Shop\n'],
    ['made many times as long', RULES, RULES + 'Something else altogether, and at some length.'.repeat(9)],
    ['of one line, and reworded', 'Be kind.\n', 'Be brief.\n'],
  ])('that is %s is still one', (_, before, after) => {
    expect(
      twins(before)
        .write({ [TWIN]: `${after}\n` })
        .sync()
        .read(SOURCE),
    ).toBe(`${after}\n`);
  });

  test('follows a source that is written afresh', () => {
    expect(
      twins()
        .write({ [SOURCE]: 'Something else.\n' })
        .sync()
        .read(TWIN),
    ).toBe('Something else.\n');
  });

  test.each([
    ['was never the same', () => new Checkout({ [SOURCE]: RULES, [TWIN]: BUN }), 'drifted'],
    ['was never the same, nor tracked', () => new Checkout({}).write({ [SOURCE]: RULES, [TWIN]: BUN }), 'drifted'],
    ['was only ever empty like the source', () => twins('\n').write({ [SOURCE]: RULES })],
    ['is a link that git checked out as text', () => Object.assign(twins(), { states: { [TWIN]: 'link' } })],
    ['is not UTF-8', () => twins().write({ [TWIN]: { ...fileOf(`${RULES}\uFFFD`), bytes: Buffer.from([255]) } })],
    ['cannot be read', () => twins().write({ [TWIN]: { kind: 'unreadable', cause: '' } })],
  ])('is no file that %s', (_, made, code) => {
    expectLeftAlone(made().replace(SOURCE, 'Shop', 'Store'), code);
  });

  test('is no link, whose target may be anything', () => {
    const repo = twins(RULES, { [TWIN]: { link: 'docs/old.md' }, 'docs/old.md': RULES });
    expect(repo.append(SOURCE, ONE).sync().read('docs/old.md')).toBe(RULES);
  });

  test('that the source has given way to keeps its text, though a third follows the source', () => {
    const repo = twins(RULES, { [THIRD]: RULES }).write({ [SOURCE]: `See ${TWIN}.\n` });
    expect(repo.sync().sync().read(TWIN)).toBe(RULES);
  });

  test('that clashes keeps its text, while a third follows', () => {
    const repo = twins(RULES, { [THIRD]: RULES })
      .replace(SOURCE, 'pnpm', 'bun')
      .replace(TWIN, 'pnpm', 'yarn')
      .sync();
    expect(both(repo, [SOURCE, TWIN, THIRD])).toEqual([BUN, RULES.replace('pnpm', 'yarn'), BUN]);
  });

  test("gets a third's edit, and gives it its own", () => {
    const repo = twins(RULES, { [THIRD]: RULES })
      .replace(TWIN, 'pnpm', 'bun')
      .append(THIRD, ONE)
      .sync();
    expect(both(repo, [SOURCE, TWIN, THIRD])).toEqual(Array(3).fill(BUN + ONE));
  });
});

describe('lines that are added where we have just carried the same', () => {
  const added = (...steps) => steps.reduce((repo, [name, text]) => repo.append(name, text).sync(), twins());

  test.each([
    ['a section', [ONE]],
    ['one line', ['- make test\n']],
    ['two sections', [ONE, TWO]],
    ['two lines', ['- make test\n', '- make lint\n']],
  ])('are kept once if an installer adds %s to each file in turn', (_, texts) => {
    for (const names of EITHER) {
      const repo = added(...names.flatMap((name) => texts.map((text) => [name, text])));
      expect(both(repo)).toEqual(Array(2).fill(RULES + texts.join('')));
    }
  });

  test('are kept once in the middle of a file that has CRLF', () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const repo = twins(crlf(RULES));
    for (const name of [SOURCE, TWIN]) repo.replace(name, 'Keep', 'Be kind.\r\nKeep').sync();
    expect(both(repo)).toEqual(Array(2).fill(crlf(RULES.replace('Keep', 'Be kind.\nKeep'))));
  });

  test.each([
    ['differ', [ONE], TWO],
    ['say more', [ONE], `${ONE}And more.\n`],
    ['say less', ['- a\n- b\n'], '- b\n'],
    ['are indented otherwise', ['- a\n'], '  - a\n'],
    ['come under another heading', ['- make seed\n', '\n## Never\n'], '- make seed\n'],
    ['come after another introduction', ['- make seed\n', '\nIn production, never:\n'], '- make seed\n'],
  ])('stay if they %s', (_, carried, typed) => {
    const repo = added(...carried.map((text) => [SOURCE, text]), [TWIN, typed]);
    expect(both(repo)).toEqual(Array(2).fill(RULES + carried.join('') + typed));
  });

  test('stay if they stand elsewhere', () => {
    const repo = added([SOURCE, '- a\n']).replace(TWIN, '# Shop\n', '# Shop\n- a\n').sync();
    expect(repo.read(SOURCE).match(/- a/g)).toHaveLength(2);
  });

  test('stay if they stand behind other lines that we carried elsewhere', () => {
    const repo = added([SOURCE, '- a\n']).replace(SOURCE, '# Shop\n', '# Shop\n- b\n').sync();
    expect(repo.replace(TWIN, '- b\n', '- b\n- a\n').sync().read(SOURCE).match(/- a/g)).toHaveLength(2);
  });

  test('stay if they are typed again in the file they came from', () => {
    const repo = added([TWIN, '- a\n'], [SOURCE, '- b\n'], [SOURCE, '- b\n']);
    expect(repo.read(SOURCE)).toBe(`${RULES}- a\n- b\n- b\n`);
  });

  test('do not take another edit with them', () => {
    const repo = twins().replace(SOURCE, '# Shop\n', '# Shop\n- a\n').sync();
    repo.replace(TWIN, '- a\n', '- a\n- a\n').replace(TWIN, 'pnpm', 'bun').sync();
    expect(repo.read(SOURCE)).toContain('bun');
  });

  test('stay if they were committed', () => {
    const repo = added([SOURCE, ONE]).append(TWIN, ONE).commit(SOURCE, TWIN).sync();
    expect(repo.read(TWIN)).toBe(RULES + ONE + ONE);
  });

  test('stay if we carried the repeat itself', () => {
    expectLeftAlone(added([SOURCE, ONE], [SOURCE, ONE]));
  });

  test('bring back no file that has been deleted', () => {
    expect(
      added([SOURCE, ONE])
        .write({ [TWIN]: undefined })
        .sync()
        .read(TWIN),
    ).toBeUndefined();
  });
});

describe.each(EITHER)('%s, saved from a buffer that was read before we carried lines to it', (stale, other) => {
  const carried = () => twins().append(other, ONE).sync().append(other, TWO).sync();

  test('takes none of them from the other', () => {
    const crlf = RULES.replaceAll('\n', '\r\n');
    const repo = twins(RULES, { [stale]: crlf })
      .append(other, ONE)
      .sync();
    expect(
      repo
        .write({ [stale]: crlf.replace('pnpm', 'bun') })
        .sync()
        .read(other),
    ).toBe(BUN + ONE);
    expect(
      both(
        carried()
          .write({ [stale]: BUN })
          .sync(),
      ),
    ).toEqual(Array(2).fill(BUN + ONE + TWO));
    expect(
      both(
        carried()
          .write({ [stale]: BUN + ONE })
          .sync(),
      ),
    ).toEqual(Array(2).fill(BUN + ONE + TWO));
  });

  test('takes them out when that is all that it changes', () => {
    expect(
      both(
        carried()
          .write({ [stale]: RULES + ONE })
          .sync(),
      ),
    ).toEqual([RULES + ONE, RULES + ONE]);
  });
});

test('with mirroring off, an edit of one twin reaches neither the source nor a second twin', () => {
  const repo = Object.assign(twins(RULES, { [THIRD]: RULES }), { mirrorTwins: false });
  expect(both(repo.append(TWIN, ONE).sync(), [SOURCE, TWIN, THIRD])).toEqual([RULES, RULES + ONE, RULES]);
});

test('two empty files are no twins', () => {
  expect(
    both(
      twins('\n')
        .write({ [TWIN]: RULES })
        .sync(),
    ),
  ).toEqual(['\n', RULES]);
});

test('a line stays if a section that we carried has come between it and the same line', () => {
  const repo = twins().append(SOURCE, 'Be kind.\n').sync().append(SOURCE, ONE).sync();
  expect(both(repo.append(TWIN, 'Be kind.\n').sync())).toEqual(Array(2).fill(`${RULES}Be kind.\n${ONE}Be kind.\n`));
});

test('a twin that imports a third file is still mirrored', () => {
  const text = `${RULES}\n@notes.md\n`;
  expect(both(twins(text, { 'notes.md': 'Notes.\n' }).append(TWIN, ONE).sync())).toEqual([text + ONE, text + ONE]);
});

describe('when the source is deleted, and the next file takes its place', () => {
  const without = (text) =>
    new Checkout({})
      .write({ [SOURCE]: RULES, [TWIN]: text, [THIRD]: RULES })
      .sync()
      .write({ [SOURCE]: undefined });

  test('a twin keeps its text', () => {
    expect(both(without('Prefer tabs.\n').sync().sync(), [TWIN, THIRD])).toEqual(['Prefer tabs.\n', RULES]);
  });

  const deleted = () =>
    twins(RULES, { [THIRD]: RULES })
      .write({ [SOURCE]: undefined })
      .sync()
      .sync();

  test('no twin loses a line to a similar file that gets the name, until they say the same again', () => {
    const repo = deleted().write({ [SOURCE]: BUN });
    expect(repo.sync().codes).toEqual(['drifted', 'drifted']);
    expect(both(repo.sync().sync(), [SOURCE, TWIN, THIRD])).toEqual([BUN, RULES, RULES]);
    repo.write({ [TWIN]: BUN }).sync();
    expect(both(repo.replace(SOURCE, 'bun', 'deno').sync(), [TWIN, THIRD])).toEqual([
      BUN.replace('bun', 'deno'),
      RULES,
    ]);
  });

  test('what the file with the name only adds is mirrored', () => {
    const repo = deleted().write({ [SOURCE]: RULES + ONE });
    expect(both(repo.sync(), [TWIN, THIRD])).toEqual([RULES + ONE, RULES + ONE]);
  });

  test('the source that git brings back gets what was edited meanwhile', () => {
    const repo = deleted().replace(TWIN, 'pnpm', 'bun').sync();
    expect(both(repo.write({ [SOURCE]: RULES }).sync(), [SOURCE, TWIN, THIRD])).toEqual([BUN, BUN, BUN]);
  });

  test('that file keeps its text when a new one gets the name', () => {
    const repo = twins()
      .write({ [SOURCE]: undefined })
      .sync();
    expectLeftAlone(repo.write({ [SOURCE]: 'Something else.\n' }));
  });

  test('a twin follows that file if it was a twin too', () => {
    expect(without(RULES).append(TWIN, ONE).sync().read(THIRD)).toBe(RULES + ONE);
  });
});
