import { beforeAll, describe, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { expectAgreement } from './conformance.ts';
import { CLIENTS, idOf, install } from './support.ts';

beforeAll(() => install(...CLIENTS));

/** Ways to write an import, where `%` is the file's name. */
const SPELLINGS = {
  plain: '@%',
  dotted: '@./%',
  prose: 'See @% for more',
  list: '- @%',
  nestedList: '- a\n    - @%',
  heading: '## @%',
  quote: '> @%',
  bold: '**@%**',
  linkText: '[@%](x)',
  table: '| a |\n| - |\n| @% |',
  fragment: '@%#part',
  fullStop: 'See @%.',
  comma: 'See @%, then go',
  parentheses: '(@%)',
  address: 'me@%',
  quoted: '@"%"',
  span: '`@%`',
  spacedSpan: '`see @% here`',
  fence: '```\n@%\n```',
  tildeFence: '~~~\n@%\n~~~',
  indented: 'Code:\n\n    @%',
  comment: '<!-- @% -->',
  html: '<div>\n@%\n</div>',
  crlf: '@%\r',
};

const chainOf = (length) =>
  Object.fromEntries(Array.from({ length }, (_, n) => [`hop${n + 1}.md`, `K_hop${n + 1}\n\n@hop${n + 2}.md\n`]));

/** `OWN` becomes the file that the client reads by itself. */
const LAYOUTS = {
  'every spelling': {
    OWN: `K_own\n\n${Object.entries(SPELLINGS)
      .map(([name, spelling]) => spelling.replace('%', `${name}.md`))
      .join('\n\nText.\n\n')}\n`,
    ...Object.fromEntries(Object.keys(SPELLINGS).map((name) => [`${name}.md`, `K_${name}\n`])),
  },
  'every kind of target': {
    OWN: 'K_own\n\n@a.txt\n\n@b.json\n\n@NOTES\n\n@c.mdc\n\n@d\\ e.md\n\n@docs\n\n@gone.md\n\n@linked.md\n',
    'a.txt': 'K_txt\n',
    'b.json': '"K_json"\n',
    NOTES: 'K_bare\n',
    'c.mdc': 'K_mdc\n',
    'd e.md': 'K_spaced\n',
    'docs/real.md': 'K_linked\n',
    'linked.md': { link: 'docs/real.md' },
  },
  'a long chain': { OWN: 'K_own\n\n@hop1.md\n', ...chainOf(12) },
  'a repeat, a diamond and a cycle': {
    OWN: 'K_own\n\n@twice.md\n\n@twice.md\n\n@left.md\n\n@right.md\n\n@ping.md\n',
    'twice.md': 'K_twice\n',
    'left.md': '@bottom.md\n',
    'right.md': '@bottom.md\n',
    'bottom.md': 'K_bottom\n',
    'ping.md': 'K_ping\n\n@pong.md\n',
    'pong.md': 'K_pong\n\n@ping.md\n',
  },
  'a first line after a BOM': { OWN: '\uFEFF@first.md\n\nK_own\n', 'first.md': 'K_first\n' },
  'a link to a file that imports': {
    OWN: { link: 'docs/real.md' },
    'docs/real.md': 'K_own\n\n@near.md\n',
    'docs/near.md': 'K_besideTarget\n',
    'near.md': 'K_besideLink\n',
  },
};

describe.for(CLIENTS)('%s', (client) => {
  const own = { claude: 'CLAUDE.md', gemini: 'GEMINI.md' }[idOf(client)] ?? 'AGENTS.md';

  test.for(Object.keys(LAYOUTS))('imports: %s', async (name) => {
    const { OWN, ...files } = LAYOUTS[name];
    const words = await expectAgreement(client, sandbox().repo({ [own]: OWN, ...files }));
    expect(words.own).toBe(1);
  });

  test('imports by an absolute path, from the root and from a subfolder', async () => {
    const repo = sandbox().repo({ 'a.md': 'K_absolute\n', 'r.md': 'K_relative\n', 'pkg/in.md': 'K_inside\n' });
    repo.write({ [own]: `K_own\n\n@${repo.path('a.md')}\n\n@r.md\n\n@pkg/in.md\n` });
    for (const start of ['.', 'pkg']) await expectAgreement(client, repo, { start });
  });
});
