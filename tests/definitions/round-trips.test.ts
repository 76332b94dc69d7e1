// Whatever is printed in a dialect reads back with the same meaning, or is refused.
import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { joined } from '../../src/formats/definitions/dialect.ts';
import { POWERS } from '../../src/formats/definitions/subagents.ts';
import { entriesIn, entryText, withEntry } from '../../src/formats/settings/entries.ts';
import { COMMANDS } from '../../src/kinds/commands/commands.ts';
import { tried } from '../../src/kinds/definitions/library.ts';
import { translation } from '../../src/kinds/definitions/translate.ts';
import { SERVERS } from '../../src/kinds/mcp/mcp.ts';
import { SUBAGENTS } from '../../src/kinds/subagents/subagents.ts';

const RUNS = { seed: Number(process.env.SEED ?? 17), numRuns: Number(process.env.RUNS ?? 150) };
const context = { name: 'xy', isFile: (path) => path === 'docs/a.md' };

/** Awkward for JSON, TOML, YAML and a shell, and no tool's placeholder. */
const PLAIN = ['a', 'é', '日本', "it's", '"q"', '\\', '#', ': ', '---', '%', '*', '[x]', '=', ';', '\n', '\t', '<!--'];
const LIVE = [
  '$',
  '$1',
  '$HOME',
  '${',
  '}',
  '{{args}}',
  '!',
  '`',
  '!{',
  '@',
  '@{',
  '{env:',
  '{file:',
  '$ARGUMENTS',
  ' ',
];
const textOf = (pieces) => fc.array(fc.constantFrom(...pieces), { maxLength: 5 }).map((each) => `a${each.join('')}z`);

function serverOf(text, extras) {
  const reference = fc.record({ variable: fc.constantFrom('ONE', 'TWO'), ...extras }, { requiredKeys: ['variable'] });
  const value = fc.array(fc.oneof(text, reference), { minLength: 1, maxLength: 3 }).map(joined);
  const bearer = fc.constant(['Bearer ', { variable: 'ONE' }]);
  const fixed = text.map((each) => [each]);
  return fc.oneof(
    fc.record({
      command: fc.array(value, { minLength: 1, maxLength: 3 }),
      env: fc.dictionary(fc.constantFrom('A', 'B_2'), value),
    }),
    fc.record({
      url: fixed,
      isSse: fc.constant(false),
      headers: fc.record({ Authorization: fc.oneof(bearer, fixed), 'X-Team': fixed }, { requiredKeys: [] }),
    }),
  );
}

function commandOf(text, slots) {
  const spaced = fc.tuple(fc.constantFrom(...slots), text).map(([slot, words]) => [' ', slot, ' ', words]);
  const prompt = fc.tuple(text, fc.array(spaced, { maxLength: 3 })).map((parts) => joined(parts.flat(2)));
  return fc.record({ description: text, isManual: fc.boolean(), prompt });
}

const subagentOf = (text) => fc.record({ description: text, prompt: text.map((each) => `You review ${each}`) });
const ARGUMENT_AND_FILE = [{ argument: 'all' }, { file: 'docs/a.md' }];

const ORDINARY = [
  [SERVERS, serverOf(textOf(PLAIN))],
  [COMMANDS, commandOf(textOf(PLAIN), ARGUMENT_AND_FILE)],
  [SUBAGENTS, subagentOf(textOf(PLAIN))],
];

const placesOf = (species) =>
  Object.entries(species.dialects).map(([format, dialect]) => ({ taken: [], shelf: { format }, dialect }));
const translate = (species, value, place) => tried(() => translation(species, { ...context, value }, place));

test.for(
  ORDINARY.flatMap(([species, values]) =>
    placesOf(species).map((place) => [species.name, place.shelf.format, species, values, place]),
  ),
)('ordinary %s come back whole from the format %s', async ([, , species, values, place]) => {
  await fc.assert(
    fc.property(values, (value) => {
      const { value: text, cause } = translate(species, value, place);
      // Crush hands each value to a shell, where quoting is no ordinary text.
      if (place.shelf.format === 'crush' && /its ["'`\\] stands for/.test(cause)) return;
      if (cause) return void expect(cause).toMatch(/would not fill in the variable/);
      const back = place.dialect.parse(text, context);
      expect(species.meaningOf(back)).toEqual(species.meaningOf(value));
      if (text.includes('description')) expect(back.description).toBe(value.description);
      // No format may let the model start what only a person could.
      if (value.isManual) expect(back.isManual).toBe(true);
    }),
    RUNS,
  );
});

/** What each client acts on, written down apart from the dialects. */
const ACTED_ON = {
  claude: /(^|\s)!`[^`]+`|```!/,
  gemini: /[!@]\{/,
  opencode: /!`[^`]+`/,
};

test.for(Object.keys(ACTED_ON))('text that ran nothing runs nothing in the commands of %s', async (format) => {
  const place = placesOf(COMMANDS).find(({ shelf }) => shelf.format === format);
  const pieces = fc.array(fc.constantFrom('!', '`', 'x', ' ', '{', '}', '@', { argument: 'all' }, { argument: 1 }), {
    size: 'medium',
    maxLength: 9,
  });
  const attack = fc.constantFrom([' !', { argument: 'all' }, '`x`'], [' !`x`'], ['!{x}'], []);
  await fc.assert(
    fc.property(pieces, attack, (start, end) => {
      const value = { description: 'd', isManual: true, prompt: joined(['a', ...start, ...end, 'z']) };
      const { value: text = '' } = translate(COMMANDS, value, place);
      // Gemini CLI looks for these first, and the others only once the arguments are in.
      const run = format === 'gemini' ? text : text.replace(/\$(ARGUMENTS|\d)/g, '');
      expect(run).not.toMatch(ACTED_ON[format]);
    }),
    { ...RUNS, numRuns: RUNS.numRuns * 5 },
  );
});

test('a literal in a server never becomes a reference', async () => {
  const live = {
    crush: /[$`\\"']/,
    kilo: /\{(env|file):|`|\$[\w{(]/,
    claude: /\$\{[^}]+\}/,
    gemini: /\$\w|\$\{[^}]+\}/,
    opencode: /\{(env|file):/,
    cursor: /\$\{[^}]+\}/,
  };
  await fc.assert(
    fc.property(textOf(LIVE), (text) => {
      for (const place of placesOf(SERVERS).filter(({ shelf }) => shelf.format in live)) {
        const { value } = translate(SERVERS, { command: [['run'], [text]], env: {} }, place);
        expect(value !== undefined, place.shelf.format).toBe(!live[place.shelf.format].test(text));
      }
    }),
    RUNS,
  );
});

test("a real shell gives Codex's server the very words and variables that were meant", async () => {
  const place = placesOf(SERVERS).find(({ shelf }) => shelf.format === 'codex');
  const env = { ONE: `1 "'$(x) *` };
  const expand = (value) =>
    value.map((part) => (typeof part === 'string' ? part : (env[part.variable] ?? part.fallback ?? ''))).join('');
  const programs = serverOf(textOf([...PLAIN, ...LIVE]), { fallback: fc.constant('a b/c') }).filter(
    ({ command }) => command,
  );
  await fc.assert(
    fc.property(programs, ({ command, env: own }) => {
      const show = [['/bin/sh'], ['-c'], [`printf '%s\\0' "$A" "$@"`], [{ variable: 'ONE' }]];
      const entry = JSON.parse(translate(SERVERS, { command: [...show, ...command], env: own }, place).value);
      const forwarded = Object.entries(env).filter(([name]) => entry.env_vars.includes(name));
      const output = execFileSync('/bin/sh', entry.args, { env: { ...Object.fromEntries(forwarded), ...entry.env } });
      expect(output.toString().split('\0').slice(0, -1)).toEqual([own.A ?? [], ...command].map(expand));
    }),
    { ...RUNS, numRuns: 25 },
  );
});

test('no format gives a subagent a way to write, run or fetch that it lacked', async () => {
  await fc.assert(
    fc.property(fc.subarray([...POWERS], { minLength: 1 }), (powers) => {
      for (const place of placesOf(SUBAGENTS)) {
        const { value: text } = translate(
          SUBAGENTS,
          { description: 'a --- b', prompt: 'You review code.', powers },
          place,
        );
        if (text === undefined) continue;
        const gained = (place.dialect.parse(text, context).powers ?? POWERS).filter((each) => !powers.includes(each));
        const harmless = ['read', 'grep', 'glob', ...(powers.includes('shell') ? ['edit', 'write'] : [])];
        expect(harmless).toEqual(expect.arrayContaining(gained));
        expect(text.match(/---/g)).toHaveLength(2);
      }
    }),
    RUNS,
  );
});

const SETTINGS = {
  'a.json': [
    '{"mcpServers":{"mine":{"command":"x"}},"theme":"dark"}',
    '\uFEFF{\r\n\t// mine\r\n\t"mcpServers": {\r\n\t\t"mine": { "command": "x" } // kept\r\n\t},\r\n\t"z": 1\r\n}',
    '{\n  "mcpServers": {\n    "mine": {},\n  },\n}\n',
    '{\n  "mcpServers": {}\n}\n',
  ],
  'a.toml': [
    '',
    '# mine\nmodel = "x"\n\n[mcpServers.mine]\ncommand = "x" # kept\n\n# last\n',
    '\uFEFFmodel = "x"\r\n[projects."/a b"]\r\ntrust_level = "trusted"\r\n',
  ],
};

test.for(Object.entries(SETTINGS).flatMap(([path, texts]) => texts.map((text) => [path, text])))(
  'entries set, changed and removed in any order leave %s as it was: %j',
  async ([path, original]) => {
    const entry = textOf(PLAIN).map((text) => entryText({ command: text, args: [text], env: { A: text } }));
    const names = ['one', 'two.2', 'é'];
    const edits = fc.array(fc.tuple(fc.constantFrom(...names), entry), { maxLength: 5 });
    await fc.assert(
      fc.property(edits, fc.shuffledSubarray(names, { minLength: 3 }), (sets, order) => {
        const full = sets.reduce((text, [name, value]) => withEntry(path, text, ['mcpServers', name], value), original);
        expect(entriesIn(path, full, 'mcpServers')).toEqual(
          new Map([...entriesIn(path, original, 'mcpServers'), ...sets]),
        );
        const empty = order.reduce((text, name) => withEntry(path, text, ['mcpServers', name], undefined), full);
        expect(empty).toBe(original);
      }),
      { ...RUNS, numRuns: 40 },
    );
  },
);
