import fs from 'node:fs';
import { expect, test } from 'vitest';
import { eventually, RULES, sandbox } from '../support/sandbox.ts';

/** A repository whose report is in the cache. */
async function cached(more = {}) {
  const box = sandbox();
  const repo = box.repo({ 'AGENTS.md': RULES, 'src/lib/a.ts': '', ...more });
  const files = (kind) => fs.globSync(`${box.state}/cache/*.${kind}.json`);
  await eventually(() => expect(repo.sync() && files('pass')).toHaveLength(1));
  return { repo, files };
}

test('a new folder that has nothing to do with instructions costs no plan', async () => {
  const { repo, files } = await cached();
  const writtenAt = () => fs.statSync(files('pass')[0]).ctimeMs;
  const before = writtenAt();
  repo.write({ 'src/lib/new/b.ts': '' }).sync();
  expect(writtenAt()).toBe(before);
  repo.write({ 'src/lib/new/AGENTS.md': 'New.\n' }).sync();
  expect(repo.has('src/lib/new/GEMINI.md')).toBe(true);
});

test.for([
  ['numbers', () => 'not base64!'],
  ['numbers', () => [1, 2]],
  ['numbers', (whole) => whole.slice(0, 16)],
  ['endings', (whole) => whole.slice(0, 4)],
])('a cache whose %s are damaged (%#) is not believed', async ([key, damage]) => {
  const { repo, files } = await cached({ 'web/AGENTS.md': 'Web.\n' });
  for (const file of [...files('pass'), ...files('folders')]) {
    const whole = fs.readFileSync(file, 'utf8');
    const damaged = JSON.stringify(JSON.parse(whole), (name, value) => (name === key ? damage(value) : value));
    expect(damaged).not.toBe(whole);
    fs.writeFileSync(file, damaged);
  }
  repo.write({ 'src/lib/AGENTS.md': 'New.\n' }).sync();
  expect([repo.has('src/lib/GEMINI.md'), repo.has('web/GEMINI.md')]).toEqual([true, true]);
});

test('folders whose names share half an emoji, or hold a line break, are told apart', async () => {
  const names = ['\u{1F600}', '\u{1F601}', '\u{1F601}/caf\u00e9', 'a\nb/c'];
  const { repo, files } = await cached(Object.fromEntries(names.map((name) => [`${name}/x`, ''])));
  const writtenAt = () =>
    fs.statSync(files('folders').toSorted((a, b) => fs.statSync(b).size - fs.statSync(a).size)[0]).ctimeMs;
  const before = writtenAt();
  repo.sync();
  expect(writtenAt()).toBe(before);
  repo.write({ [`${names[2]}/AGENTS.md`]: 'New.\n' }).sync();
  expect(repo.has(`${names[2]}/GEMINI.md`)).toBe(true);
});

test('a file that appears above is seen by every repository of a workspace', async () => {
  const box = sandbox('claude@2.1.358');
  const repos = ['one', 'two'].map((name) => box.repo({ 'AGENTS.md': RULES }, name));
  const sync = () => box.workspace.ok('sync', '.');
  await eventually(() => expect(sync() && fs.globSync(`${box.state}/cache/*.pass.json`)).toHaveLength(3));
  box.home.write({ 'CLAUDE.md': 'This turns off the reading of AGENTS.md.\n' });
  sync();
  expect(repos.map((repo) => repo.has('.claude/CLAUDE.md'))).toEqual([true, true]);
});
