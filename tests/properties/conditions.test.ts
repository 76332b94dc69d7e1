// A translated condition matches the same files, by matchers that share no code with the translation.
import { posix } from 'node:path';
import * as fc from 'fast-check';
import ignore from 'ignore';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import * as dialects from '../../src/formats/rules/dialects.ts';
import { treeOf } from '../../src/formats/rules/globs.ts';
import { headerFor, meaningOf } from '../../src/formats/rules/header.ts';

const FORMATS = { ...dialects };
const ROOT = '/home/me/pkg/shop';
const glob = posix.matchesGlob;

function expanded(pattern) {
  const [, before, choices, after] = /^(.*?)\{(.*?)\}(.*)$/.exec(pattern) ?? [];
  return choices ? choices.split(',').flatMap((choice) => expanded(before + choice + after)) : [pattern];
}

const yamlOf = (header) => parse(header.split('---')[1]);
const splitList = (list) => list.split(/,(?![^{]*\})/);
const negates = (pattern) => pattern.startsWith('!');

const copilotHeader = (patterns) => `applyTo: ${JSON.stringify(patterns.join(','))}`;
const copilotPatterns = (header) => splitList(yamlOf(header).applyTo).flatMap(expanded);

/** How each tool matches, and for those whose authors get what they write, how they write a header. */
const TOOLS = {
  CLAUDE_RULES: {
    write: (patterns) => `paths: ${JSON.stringify(patterns)}`,
    matches: (header, file) =>
      ignore()
        .add(
          yamlOf(header)
            .paths.flatMap(expanded)
            .map((line) => line.replace(/\/\*\*$/, '')),
        )
        .ignores(file),
  },
  CURSOR_RULES: {
    write: (patterns) => `globs: ${patterns.join(',')}`,
    matches: (header, file) => splitList(/^globs: (.*)$/m.exec(header)[1]).some((each) => glob(file, each)),
  },
  QWEN_RULES: {
    write: (patterns) => `paths: ${JSON.stringify(patterns)}`,
    matches: (header, file) => yamlOf(header).paths.some((each) => glob(file, each)),
  },
  COPILOT_RULES: {
    write: copilotHeader,
    matches: (header, file) =>
      copilotPatterns(header).some((each) => glob(file, each.includes('/') ? each : `**/${each}`)),
  },
  VSCODE_RULES: {
    matches: (header, file) => copilotPatterns(header).some((each) => glob(`${ROOT}/${file}`, `**/${each}`)),
  },
  CONTINUE_RULES: {
    matches(header, file) {
      const { globs } = yamlOf(header);
      const hit = (pattern) => glob(`${ROOT}/${file}`, pattern);
      return (
        globs.some((each) => !negates(each) && hit(each)) && !globs.some((each) => negates(each) && hit(each.slice(1)))
      );
    },
  },
};

const FOLDERS = ['src', 'api', 'pkg', 'next.js', '(auth)', '[id]', 'my dir'];
const NAMES = ['a.ts', 'b.js', 'a.test.ts', 'Makefile'];

const folder = fc.array(fc.constantFrom(...FOLDERS), { maxLength: 3 });
const pattern = fc
  .tuple(
    fc.array(fc.constantFrom('src', 'api', 'pkg', '(auth)', '[[]id]', 'my dir', '*', '**', '{src,api}'), {
      maxLength: 2,
    }),
    fc.constantFrom('*.ts', '*.js', '*.test.ts', '*.{ts,js}', '*', '**', 'a.*', '?.ts', '[ab].ts', 'Makefile', 'api'),
  )
  .map(([folders, name]) => [...folders, name].join('/'));
const ignoreLine = fc.oneof(
  { weight: 4, arbitrary: pattern },
  pattern.map((each) => `/${each}`),
  fc.constantFrom('src/', 'src/api/', 'next.js', '!*.test.ts', '!src/**', '!api'),
);
const origin = fc
  .constantFrom(...Object.keys(TOOLS).filter((name) => TOOLS[name].write))
  .chain((name) =>
    fc.tuple(
      fc.constant(name),
      fc.array(name === 'CLAUDE_RULES' ? ignoreLine : pattern, { minLength: 1, maxLength: 3 }),
    ),
  );

test('a translated condition matches exactly the same files, and most are translated', async () => {
  const tally = Object.fromEntries(Object.keys(TOOLS).map((name) => [name, 0]));
  const numRuns = Number(process.env.RUNS ?? 300);
  const property = fc.property(origin, fc.array(folder, { minLength: 1, maxLength: 5 }), ([from, patterns], paths) => {
    const folders = [...new Set(paths.flatMap((path) => path.map((_, end) => path.slice(0, end + 1).join('/'))))];
    const files = ['.', ...folders].flatMap((each) => NAMES.map((name) => posix.join(each, name)));
    const tree = treeOf(
      folders.map((each) => `/${each}`),
      ROOT,
    );
    const written = `---\n${TOOLS[from].write(patterns)}\n---\n`;
    const { condition, obstacle } = meaningOf(written, [FORMATS[from]], tree);
    if (obstacle || condition === 'always') return;
    const matched = (name, header) => files.filter((file) => TOOLS[name].matches(header, file));
    for (const to of Object.keys(TOOLS)) {
      const header = headerFor(condition, FORMATS[to], tree);
      if (header === undefined) continue;
      tally[to]++;
      expect(matched(to, header), `${written} as ${header}`).toEqual(matched(from, written));
    }
  });
  await fc.assert(property, { numRuns, seed: Number(process.env.SEED ?? 13) });
  for (const [name, translated] of Object.entries(tally)) expect(translated / numRuns, name).toBeGreaterThan(0.3);
});
