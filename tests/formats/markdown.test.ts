import { expect, test } from 'vitest';
import { visibleText } from '../../src/formats/markdown/markdown.ts';
import { INTENDED, mentionsIn } from '../../src/model/imports.ts';
import { fileOf } from '../../src/snapshot/world.ts';
import { noteLoads, RULES, sandbox } from '../support/sandbox.ts';

const importsIn = (text, rules = INTENDED) => mentionsIn(fileOf(text), rules).map(({ target }) => target);

test.each([
  ['a fence in a list', '- ```\n  @no.md\n  ```\n\n@yes.md\n'],
  ['a fence inside a longer one', '````\n```\n@no.md\n```\n````\n@yes.md\n'],
  ['a fence that its quote ends', '> ```\n> @no.md\n\n@yes.md\n'],
  ['backticks in a tilde fence', '~~~\n```\n@no.md\n~~~\n@yes.md\n'],
  ['a span over two lines', 'Run `a\n @no.md` and @yes.md\n'],
  ['the opening of a comment in a span', 'Write `<!--` and @yes.md\n'],
  ["indented code, and an item's paragraph", '    @no.md\n\n1.  One\n\n    @yes.md\n'],
  ['a BOM and CRLF', '\uFEFF```\r\n@no.md\r\n```\r\n<!-- @no.md -->@yes.md\r\n'],
])('imports are found as CommonMark has it: %s', (_, text) => expect(importsIn(text)).toEqual(['yes.md']));

test('a client that knows no tilde fence imports from one, except between backticks', () => {
  expect(importsIn('~~~\n@yes.md `a @no.md`\n~~~\n', { ...INTENDED, inertIn: [] })).toEqual(['yes.md']);
});

test('a comment is hidden unless it is code', () => {
  const code = '~~~\n<!-- code -->\n~~~\n````\n```\n<!-- code -->\n````\n';
  expect(visibleText(`<!-- a -->\n${code}<!-- b\nc -->\n${code}`)).toBe(code + code);
});

test('a pass over plain text does not load the parser', () => {
  const box = sandbox('claude@2.1.271,gemini,codex');
  const loaded = noteLoads(box);
  const repo = box.repo({ 'CLAUDE.md': `${RULES}\n\`\`\`sh\nmake\n\`\`\`\n` });
  expect(repo.sync().changes).not.toEqual([]);
  repo.append('CLAUDE.md', '\nMore.\n');
  repo.sync();
  expect(loaded()).not.toContain('markdown-it');
  repo.append('CLAUDE.md', '\nAsk @someone.\n');
  repo.sync();
  expect(loaded()).toContain('markdown-it');
});
