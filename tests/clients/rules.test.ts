import { beforeAll, expect, test } from 'vitest';
import { sandbox } from '../support/sandbox.ts';
import { expectAgreement, wordsSent } from './conformance.ts';
import { CLAUDES, install } from './support.ts';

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
