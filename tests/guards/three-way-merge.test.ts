import { expect, test } from 'vitest';
import { merge } from '../../src/formats/markdown/three-way-merge.ts';

/** Each word is a line. `_` is a blank one, and `=` a fence. */
const text = (words) =>
  words
    ?.split(' ')
    .map((word) => (word === '' ? '' : `${word.replace('_', '').replace('=', '```')}\n`))
    .join('');

test.each([
  ['edits of two places', 'a b c d e', 'a X c d e', 'a b c Y e', 'a X c Y e'],
  ['edits of both ends', 'a b c', 'X a b c', 'a b c Y', 'X a b c Y'],
  ['a deletion and an edit', 'a b c d', 'b c d', 'a b c Y', 'b c Y'],
  ['the same edit, and another', 'a b c d', 'X b c d', 'X b c Y', 'X b c Y'],
  ['the same edit between two others', 'a b c d e', 'X b Z d e', 'a b Z d Y', 'X b Z d Y'],
  ['a line that is repeated at both ends', 'a b a', 'a a b a', 'a b a a', 'a a b a a'],
  ['the same new line in two places', 'a b', 'X a b', 'a b X', 'X a b X'],
  ['an insertion inside a longer one', 'a b', 'a X b', 'a W X Y b', 'a W X Y b'],
  ['an insertion that starts a longer one', 'a', 'a X', 'a X X', 'a X X'],
  ['two new pieces of code', 'a _ _ b', 'a =sh X = _ _ b', 'a _ _ =sh Y = b', 'a =sh X = _ _ =sh Y = b'],
  ['two edits of one line', 'a b c', 'a X c', 'a Y c', undefined],
  ['an edit of a deleted line', 'a b c', 'a c', 'a Y c', undefined],
  ['an edit inside a longer one', 'a b c', 'a X c', 'a X Y c', undefined],
  ['two insertions in one place', 'a b', 'a X b', 'a Y b', undefined],
  ['an insertion that is only the end of a line', 'a b', 'a push b', 'a never-push Y b', undefined],
  ['two insertions in an empty text', '', 'X', 'Y', undefined],
  ['a clash beside a clean edit', 'a b c d', 'X b Y d', 'a b Z d', undefined],
  ['one insertion that lines up as two', '= a = _ b', 'X _ = a = _ b _ Y', '= Z = _ X _ = a = _ b', undefined],
])('%s', (_, ...texts) => {
  const [base, ours, theirs, result] = texts.map(text);
  expect([merge(base, ours, theirs), merge(base, theirs, ours)]).toEqual([result, result]);
});

test('past 5,000 differing lines it is a conflict, unless only one side has changed', () => {
  const long = Array.from({ length: 5001 }, (_, index) => `${index}\n`).join('');
  const [ours, theirs] = [`X\n${long}`, `${long}Y\n`];
  expect(merge(long, ours, theirs)).toBeUndefined();
  expect([merge(long, long, `X\n${theirs}`), merge(long, `X\n${theirs}`, long)]).toEqual(Array(2).fill(`X\n${theirs}`));
  const within = (words) => long + text(words) + long;
  expect(merge(within('a b c'), within('X b c'), within('a b Y'))).toBe(within('X b Y'));
});
