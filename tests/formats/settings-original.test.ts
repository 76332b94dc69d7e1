import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseSettings, valueAt } from '../../src/formats/settings/files.ts';
import { withJsonItem, withJsonKey } from '../../src/formats/settings/json-edit.ts';
import { asItWas, originalOf, withoutOurs, withoutSetting } from '../../src/formats/settings/original.ts';
import { runsOf } from '../properties/actions.ts';

const [SETTING, HOOKS] = [
  ['context', 'fileName'],
  ['hooks', 'Start'],
];

/** The members between brackets, laid out in one of the ways that people do. */
const laidOut = (open, close, members) =>
  fc
    .record({
      members,
      gap: fc.constantFrom('', ' ', '\n  ', '\n\t', '\n\n  ', ' // note\n  ', ' /* , */ '),
      end: fc.constantFrom('', ' ', '\n', '\n\n', ' // last\n', '\n  // "off": 1\n', ' /* } */'),
      comma: fc.constantFrom('', '', ','),
    })
    .map(
      ({ members, gap, end, comma }) =>
        open + members.map((each) => gap + each).join() + (members[0] ? comma : '') + end + close,
    );
const list = (...items) => laidOut('[', ']', fc.subarray(items));
const object = (values) =>
  laidOut(
    '{',
    '}',
    fc
      .record(values, { requiredKeys: [] })
      .map((record) => Object.entries(record).map(([name, text]) => `"${name}": ${text}`)),
  );

const file = fc
  .tuple(
    object({
      theme: fc.constant('"dark"'),
      context: object({
        fileName: fc.oneof(fc.constant('"TEAM.md"'), list('"A.md"', '"B.md"')),
        depth: fc.constant('2'),
      }),
      hooks: object({ Start: list('{"mine": 1}'), Stop: list('{"mine": 2}') }),
    }),
    fc.constantFrom('', '\n'),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([body, last, lineEnd]) => (body + last).replaceAll('\n', lineEnd));

test('a setting and an entry go in either order, and leave the bytes that were there, with what changed meanwhile', async () => {
  const property = fc.property(file, fc.boolean(), (before, isSettingFirst) => {
    const value = [...[valueAt(parseSettings('.json', before), ...SETTING) ?? []].flat(), 'AGENTS.md'];
    const set = withJsonKey(before, SETTING, value);
    const original = originalOf(
      '.json',
      set,
      { adds: [HOOKS] },
      originalOf('.json', before, { sets: { key: SETTING, value } }),
    );
    const edited = withJsonItem(set, HOOKS, { ours: 1 }).replace('dark', 'light');
    const place = [...HOOKS, valueAt(parseSettings('.json', edited), ...HOOKS).length - 1];
    const steps = [
      (text) => withoutOurs(text, place, original),
      (text) => withoutSetting(text, original.settings[0], original),
    ];
    const after = (isSettingFirst ? steps.reverse() : steps).reduce(
      (text, step) => asItWas(step(text), original),
      edited,
    );
    expect(after).toBe(before.replace('dark', 'light'));
  });
  await fc.assert(property, runsOf(1000));
});
