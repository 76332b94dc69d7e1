import { describe, expect, test } from 'vitest';
import { offersFor } from '../../src/actions/offers.ts';
import { Disk } from '../../src/files/disk.ts';
import { agentsNamed } from '../../src/settings/settings.ts';
import { View } from '../../src/snapshot/view.ts';
import { BUILT_IN_TOOLS } from '../../src/tools/index.ts';
import { sandbox } from '../support/sandbox.ts';

const GEMINI = '.gemini/settings.json';
const CLAUDE = '.claude/settings.json';

function offers(tool, files = {}, home = sandbox().home) {
  const { root } = home.write(files);
  const view = new View({ files: new Disk('/nonexistent'), root, git: false, user: { home: root, env: {} } });
  return offersFor(view, agentsNamed(BUILT_IN_TOOLS, [tool], 'test')).map(({ change }) => ({
    path: change.path.slice(root.length + 1),
    text: change.after.text,
  }));
}

describe('a settings offer', () => {
  test('makes the file when there is none', () => {
    const [{ path, text }] = offers('gemini');
    expect(path).toBe(GEMINI);
    expect(JSON.parse(text)).toEqual({ context: { fileName: ['GEMINI.md', 'AGENTS.md'] } });
  });

  test("keeps comments, the BOM, CRLF and the user's own names", () => {
    const before = '\uFEFF{\r\n\t// mine\r\n\t"context": {\r\n\t\t"fileName": "TEAM.md"\r\n\t}\r\n}\r\n';
    expect(offers('gemini', { [GEMINI]: before })[0].text).toBe(
      before.replace('"TEAM.md"', '["TEAM.md", "GEMINI.md", "AGENTS.md"]'),
    );
  });

  const NAMES = '{ "fileName": ["GEMINI.md", "AGENTS.md"] }';
  const LINES = '  "context": {\n    "fileName": [\n      "GEMINI.md",\n      "AGENTS.md"\n    ]\n  }\n';
  test.each([
    ['{"ui":{"a":1}}', `{"ui":{"a":1}, "context": ${NAMES}}`],
    ['{\n  "ui": { "a":1 } // dark, always\n}', `{\n  "ui": { "a":1 }, // dark, always\n${LINES}}`],
    ['{\n  "a": 1,\n  // "b": 2\n}\n', `{\n  "a": 1,\n  // "b": 2\n${LINES.trimEnd()},\n}\n`],
    ['// later', `// later\n{\n${LINES}}\n`],
    [
      '{"context": {"fileName": [\n  "GEMINI.md" // first\n]}}',
      '{"context": {"fileName": [\n  "GEMINI.md", // first\n  "AGENTS.md"\n]}}',
    ],
  ])('only adds to %j', (before, after) => {
    expect(offers('gemini', { [GEMINI]: before })[0].text).toBe(after);
  });

  test.each([
    [GEMINI, 'dots/g.json', 'dots/g.json'],
    ['.gemini', 'dots', 'dots/settings.json'],
  ])('goes through a link at %s', (name, target, path) => {
    const { home } = sandbox();
    expect(offers('gemini', { 'dots/g.json': '{}', [name]: { link: home.path(target) } }, home)).toMatchObject([
      { path },
    ]);
  });

  test.each(['claude@2.1.358', 'claude'])('is made to %s', (tool) => {
    expect(offers(tool, { [CLAUDE]: '{}' })[0].text).toContain('claude-md-and-agents-md');
  });

  test.each([
    ['it is set already', 'gemini', { [GEMINI]: '{"context": {"fileName": "AGENTS.md"}}' }],
    ['the file is broken', 'gemini', { [GEMINI]: '{"context": ' }],
    ['the file has another shape', 'gemini', { [GEMINI]: '{"context": 3}' }],
    ['the file is UTF-16', 'gemini', { [GEMINI]: Buffer.from('{}', 'utf16le') }],
    ['its link leads nowhere', 'gemini', { [GEMINI]: { link: '../gone/g.json' } }],
    ['the version is too old', 'claude@2.1.271', {}],
    ['it would be overruled', 'claude@2.1.358', { [CLAUDE]: '{"enabledPlugins": {"agents-md@builtin": false}}' }],
    ...['agents-md@builtin', 'cc-plugin-agents-md@builtin'].map((key) => [
      `the user has turned AGENTS.md off under ${key}`,
      'claude@2.1.358',
      { [CLAUDE]: JSON.stringify({ pluginConfigs: { [key]: { options: { instructionFiles: 'claude-md' } } } }) },
    ]),
    ['the tool has none', 'codex', {}],
  ])('is not made when %s', (_, tool, files) => {
    expect(offers(tool, files)).toEqual([]);
  });
});
