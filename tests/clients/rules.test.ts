import { posix } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { conditionOf } from '../../src/formats/rules/header.ts';
import { sandbox } from '../support/sandbox.ts';
import { expectAgreement, wordsSent } from './conformance.ts';
import { CLAUDES, install, toolOf } from './support.ts';

const READERS = [...CLAUDES, 'copilot', 'qwen', 'cline'];
const SCOPED = '---\npaths:\n  - "src/**"\n---\n';

beforeAll(() => install(...READERS));

function rulesIn(folder, suffix = '.md') {
  const word = `K_${folder.slice(1).replace('/', '_')}`;
  const rules = {
    plain: `${word}Plain\n`,
    scoped: `${SCOPED}${word}Scoped\n`,
    applied: `---\napplyTo: "src/**"\n---\n${word}Applied\n`,
    'sub/deeper': `${word}Deeper\n`,
    '.dot/deeper': `${word}DotFolder\n`,
    excluded: `---\nexcludeAgent: "coding-agent"\n---\n${word}Excluded\n`,
    importing: `${SCOPED}@${folder.replace(/[^/]+/g, '..')}/imported.md\n`,
    linked: { link: `${folder.replace(/[^/]+/g, '..')}/${word.slice(2)}.md` },
  };
  return {
    ...Object.fromEntries(Object.entries(rules).map(([name, text]) => [`${folder}/${name}${suffix}`, text])),
    [`${word.slice(2)}.md`]: `${word}Linked\n`,
  };
}

test.for(READERS)('%s loads the rules that the model says', async (client) => {
  const repo = sandbox().repo({
    '.clinerules/alone.md': 'K_alone\n',
    '.clinerules/alone-linked.md': { link: '../imported.md' },
    'pkg/AGENTS.md': 'K_nested\n',
    'pkg/.claude/rules/linked.md': { link: '../../AGENTS.md' },
    'imported.md': 'K_imported\n',
    'pkg/.claude/rules/nested.md': 'K_nestedClaude\n',
    'pkg/.github/instructions/nested.instructions.md': 'K_nestedCopilot\n',
    ...rulesIn('.github/instructions', '.instructions.md'),
    ...Object.assign(...['.claude/rules', '.qwen/rules', '.clinerules', '.cline/rules'].map((each) => rulesIn(each))),
  });
  expect(await expectAgreement(client, repo, { touched: 'pkg' })).not.toEqual({});
});

test('Claude Code repeats a nested AGENTS.md that a rule beside it has brought already', async () => {
  const repo = sandbox().repo({ 'pkg/AGENTS.md': 'K_nested\n', 'pkg/.claude/rules/same.md': 'K_nested\n' });
  expect(await expectAgreement('claude@2.1.358', repo, { touched: 'pkg' })).toEqual({ nested: 2 });
  expect(await expectAgreement('claude@2.1.358', repo, { start: 'pkg' })).toEqual({ nested: 1 });
});

test('Copilot repeats a rule that stands in both of its folders, byte for byte', async () => {
  const repo = sandbox().repo({
    '.claude/rules/a.md': 'K_rule\n',
    '.github/instructions/a.instructions.md': 'K_rule\n',
  });
  expect(await wordsSent('copilot', repo)).toEqual([{ rule: 2 }]);
});

const FILES = ['a.ts', 'src/a.ts', 'src/api/a.ts', 'pkg/src/a.ts', 'app/[id]/(x)/p.js'];
const PATTERNS = [
  '*.ts',
  '**/*.ts',
  'src/**',
  'src/*',
  'src/*.ts',
  'src/*/**',
  'src/api',
  '{src,pkg}/**',
  'app/[[]id]/**',
];

/** For each file, the words that come once it is read. A rule is sent once in a session, so each file has its own. */
async function wordsAfterEach(client, repo) {
  const words = {};
  for (const file of FILES) words[file] = Object.keys((await wordsSent(client, repo, { reads: [file] }))[1]).sort();
  return words;
}

function wordsExpected(patternsByWord) {
  const matching = (file) =>
    Object.keys(patternsByWord).filter((word) => patternsByWord[word].some((each) => posix.matchesGlob(file, each)));
  return Object.fromEntries(FILES.map((file) => [file, matching(file).sort()]));
}

const CODE = Object.fromEntries(FILES.map((file) => [file, 'code\n']));

test.for([...CLAUDES, 'copilot', 'qwen'])('%s matches patterns as its dialect says', async (client) => {
  const { folder, suffix, format } = toolOf(client).reads.find((read) => read.format && !read.at.includes('user'));
  const texts = PATTERNS.map((pattern, n) => `---\n${format.globs.key}: "${pattern}"\n---\nK_r${n}\n`);
  const repo = sandbox().repo({
    ...CODE,
    ...Object.fromEntries(texts.map((text, n) => [`${folder}/${n}${suffix}`, text])),
  });
  const conditions = Object.fromEntries(texts.map((text, n) => [`r${n}`, conditionOf(text, format)]));
  expect(await wordsAfterEach(client, repo)).toEqual(wordsExpected(conditions));
});

test.for([...CLAUDES, 'copilot', 'qwen'])("%s loads a copy for the files that Cursor's rule names", async (client) => {
  const patterns = [...PATTERNS.filter((each) => each !== 'src/api'), 'app/*/(x)/**'];
  const rules = patterns.map((pattern, n) => [`.cursor/rules/${n}.mdc`, `---\nglobs: ${pattern}\n---\nK_r${n}\n`]);
  const repo = sandbox(`${CLAUDES[0]},copilot,qwen`).repo({ ...CODE, ...Object.fromEntries(rules) });
  // Copilot has no way to say "the .ts files at the root".
  expect(repo.sync().problems).toMatchObject([{ path: '.cursor/rules/0.mdc', tools: ['copilot'] }]);
  const meant = patterns.map((pattern, n) => [`r${n}`, client === 'copilot' && n === 0 ? [] : [pattern]]);
  expect(await wordsAfterEach(client, repo)).toEqual(wordsExpected(Object.fromEntries(meant)));
});
