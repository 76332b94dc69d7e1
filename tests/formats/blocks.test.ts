import { describe, expect, test } from 'vitest';
import { relinked, withoutReformatting } from '../../src/formats/markdown/blocks.ts';

describe('withoutReformatting', () => {
  test.each([
    ['list markers', '* a\n    * b\n* c\n', '- a\n  - b\n- c\n'],
    ['numbering', '1) a\n1) b\n', '1. a\n2. b\n'],
    ['emphasis', 'Be *very* __sure__.\n', 'Be _very_ **sure**.\n'],
    ['a name taken for emphasis', 'Keep __init__.py empty.\n', 'Keep **init**.py empty.\n'],
    ['patterns taken for emphasis', 'Lint **/*.ts, src/*.js and lib/*.js\n', 'Lint \\*_/_.ts, src/_.js and lib/_.js\n'],
    ['wrapping', '> one two\n> three\n', '> one\n> two three\n'],
    ['table padding', 'a|b\n-|:-:\n`x_y`|2\n', '| a     |  b  |\n| ----- | :-: |\n| `x_y` |  2  |\n'],
    ['blank lines', '\nTitle\n=====\ntext\n\n\n***\n~~~sh\nls\n~~~\n\n', '# Title\n\ntext\n\n---\n\n```sh\nls\n```\n'],
  ])('takes back %s', (_, base, edited) => expect(withoutReformatting(base, edited)).toBe(base));

  test.each([
    ['indentation in code', '```py\nif a:\n    b()\nc()\n```\n', '```py\nif a:\n    b()\n    c()\n```\n'],
    ['nesting', '- a\n- b\n', '- a\n  - b\n'],
    ['a paragraph that joins an item', '- a\n\nb\n', '- a\n\n  b\n'],
    ['a word', 'Use npm.\n', 'Use pnpm.\n'],
    ['new emphasis', 'Never push.\n', '**Never** push.\n'],
    ['spaces in a code span', 'Indent by `a  b`.\n', 'Indent by `a b`.\n'],
    ['marks in a code span', 'Match `_a_`.\n', 'Match `*a*`.\n'],
    ['a lone mark', 'The wildcard is * here.\n', 'The wildcard is _ here.\n'],
    ['a repair', 'Keep **init**.py empty.\n', 'Keep __init__.py empty.\n'],
    ['an escape in a pattern', 'Match a.b\n', 'Match a\\.b\n'],
    ['the level of a heading', '## A\n', '### A\n'],
    ['a destination', '[a](b.md)\n\n[c]: d.md\n', '[a](e.md)\n\n[c]: f.md\n'],
    ['a cell with no column', '| a |\n| - |\n| b | c |\n', '| a |\n| - |\n| b | d |\n'],
    ['an inserted step', '1. a\n2. c\n', '1. a\n2. b\n3. c\n'],
    ['a repeated line', 'a\n\nb\n', 'a\n\nb\n\na\n'],
    ['a deletion', 'a\n\nb\n', 'b\n'],
  ])('keeps %s', (_, base, edited) => expect(withoutReformatting(base, edited)).toBe(edited));

  test('parts an edit from the reformatting around it', () => {
    const base = '# T\nSee __init__.py.\n\n* one *x*\n    * two\n* three\n';
    const edited = '# T\n\nSee **init**.py.\n\n- one _x_\n  - two\n  - new\n    line\n- three\n- four\n';
    expect(withoutReformatting(base, edited)).toBe(
      '# T\nSee __init__.py.\n\n* one *x*\n    * two\n    * new\n      line\n* three\n* four\n',
    );
  });

  test('leaves a list as edited where the old indentation would nest it differently', () => {
    const edited = 'Be _sure_.\n\n- a\n  - new\n';
    expect(withoutReformatting('Be *sure*.\n\n*   a\n', edited)).toBe('Be *sure*.\n\n- a\n  - new\n');
  });
});

describe('relinked', () => {
  test.each([
    ['[a](../docs/a.md#top "Title")', '[a](docs/a.md#top "Title")'],
    ['[![b](./b.png)](<my notes.md>)', '[![b](./.github/b.png)](<.github/my notes.md>)'],
    ['[c]: ../src/\n[d]:\n  d(1).md', '[c]: src/\n[d]:\n  .github/d(1).md'],
    ['| a |\n| - |\n| [e](..) |', '| a |\n| - |\n| [e](.) |'],
    ['<img src="f.png">', '<img src=".github/f.png">'],
    ['`[g](g.md)` [g](g.md)', '`[g](g.md)` [g](.github/g.md)'],
  ])('moves %j', (text, moved) => expect(relinked(`${text}\n`, '/r/.github', '/r')).toBe(`${moved}\n`));

  test.each([
    '[a](https://example.com/a) [b](#b) [c](/c.md) [d](mailto:d@example.com) [e]() [f](<#f>)',
    '```\n[a](a.md)\n```\n\n    [b](b.md)\n\n<!-- [c](c.md) <a href="d.md"> -->',
    'list[0]: first, and \\[a](a.md)',
    '[^1]: Note',
  ])('leaves %j', (text) => expect(relinked(`${text}\n`, '/r/.github', '/r')).toBe(`${text}\n`));

  test('escapes the name of a folder', () => {
    expect(relinked('[a](a.md)\n', '/r/my app (é)', '/r')).toBe('[a](my%20app%20%28é%29/a.md)\n');
  });
});
