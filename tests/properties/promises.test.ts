// RUNS and SEED choose a longer or another batch.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyFixes, proposeFixes } from '../../src/actions/fix.ts';
import { undo } from '../../src/actions/undo.ts';
import { Refusal } from '../../src/basics/errors.ts';
import { markOf } from '../../src/snapshot/marks.ts';
import { Bench, PRIVATE, passagesIn, personsActions, runsOf, sequences, WORKSPACE_TEXT } from './actions.ts';

const command = fc.record({
  kind: fc.constant('command'),
  name: fc.constantFrom('watch', 'watch', 'watch', 'sync', 'sync', 'both', 'clean', 'undo', 'fix', 'fix-and-undo'),
});

const isBridge = (content) =>
  content.startsWith('-> ') ? content.includes('/./') : markOf({ kind: 'file', text: content })?.intact === true;

/** The passages in each file that is not just as we wrote it. */
function writtenIn(repo) {
  const files = Object.entries(repo.tree()).filter(([, content]) => !isBridge(content));
  return new Map(files.map(([name, content]) => [name, passagesIn(content)]));
}

async function runCommand(bench, name) {
  const { session, project } = bench;
  try {
    if (name === 'undo') return (await undo(session, undefined, project.root))[0];
    if (name.startsWith('fix'))
      return await applyFixes(session, project, (await proposeFixes(session, project)).changes);
    if (name === 'both') return (await Promise.all([bench.pass({}), bench.pass({}, bench.otherSession)]))[0];
    return await bench.pass({ mode: name === 'clean' ? 'clean' : 'sync', explicit: name !== 'watch' });
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return undefined;
  }
}

/** Does what a person does, and notes each passage that this takes out of a file which stays. */
function act(bench, action, deleted) {
  const { repo } = bench;
  // To delete a file and write it anew before the next command is to replace its text.
  const before = { ...bench.sinceCommand.get(repo.root), ...repo.tree() };
  bench.sinceCommand.set(repo.root, before);
  bench.act(action);
  for (const [name, now] of Object.entries(repo.tree())) {
    const replacesBridge = isBridge(before[name] ?? '') && !markOf({ kind: 'file', text: now });
    const gone = passagesIn(replacesBridge ? '' : (before[name] ?? '')).filter(
      (each) => !passagesIn(now).includes(each),
    );
    for (const passage of gone) deleted.add(passage);
  }
}

function expectNothingLost(repo, before, deleted) {
  const after = writtenIn(repo);
  const hidden = repo.hidden().filter((name) => !PRIVATE.test(name));
  const inSight = [...after].flatMap(([name, passages]) => (hidden.includes(name) ? [] : passages));
  const had = [...before.values()].flat();
  // One file's new heading and another's new body, both edits of one passage, are rightly joined.
  const crossed = (one, other) => one.replace(/\n.*/s, '') + other.replace(/^.*/, '');
  const joined = had.flatMap((one) =>
    had.flatMap((other) =>
      inSight.includes(crossed(one, other)) && !had.includes(crossed(one, other)) && deleted.has(crossed(other, one))
        ? [one, other]
        : [],
    ),
  );
  expect(
    had.filter((each) => !deleted.has(each) && !inSight.includes(each) && !joined.includes(each)),
    'lost, changed or out of sight',
  ).toEqual([]);

  const mostInOneFile = (files, passage) =>
    Math.max(1, ...[...files.values()].map((passages) => passages.filter((each) => each === passage).length));
  expect(
    had.filter((each) => mostInOneFile(after, each) > mostInOneFile(before, each)),
    'doubled',
  ).toEqual([]);
  for (const [name, was] of before) {
    const [old, now] = [new Set(was), new Set(after.get(name))];
    expect(
      [...now].filter((each) => old.has(each)),
      `the order in ${name}`,
    ).toEqual([...old].filter((each) => now.has(each)));
  }
}

function expectNothingLeaked(repo) {
  // Packagers ship what only we hide, and follow links.
  const holding = (words) =>
    Object.keys(repo.tree()).filter(
      (name) => fs.statSync(repo.path(name), { throwIfNoEntry: false })?.isFile() && repo.read(name).includes(words),
    );
  expect(
    holding('Secret').filter((name) => !PRIVATE.test(name)),
    'private text in a file that can be shared',
  ).toEqual([]);
  expect(holding(WORKSPACE_TEXT), "the workspace's text in a repository").toEqual([]);
}

function expectNoMess(bench, report, dirtyBefore) {
  const { repo } = bench;
  const tree = repo.tree();
  // A person may have pasted a copy of ours, mark and all, into a file of their own.
  const isPasted = (name) => bench.pasted.has(name.replace(/^(pkg\/|lib\/)+/, ''));
  const dirty = repo.dirty();
  const edited = report.changes
    .filter(({ action }) => action === 'merge' || action === 'mirror')
    .map(({ path }) => path);
  const committedBridges = report.problems.filter(({ code }) => code === 'committed-bridge').map(({ path }) => path);
  const modified = dirty
    .filter((line) => !line.startsWith('??') && !dirtyBefore.includes(line))
    .map((line) => line.slice(3));
  expect(
    modified.filter((name) => ![...edited, ...committedBridges].includes(name)),
    'tracked files changed',
  ).toEqual([]);
  expect(
    dirty.filter((line) => line.startsWith('??') && isBridge(tree[line.slice(3)]) && !isPasted(line.slice(3))),
    'bridges on show',
  ).toEqual([]);
  expect(
    dirty.filter((line) => /^\?\?.*AGENTS\.local\.md$/.test(line)),
    'private files on show',
  ).toEqual([]);
  expect(
    repo.hidden().filter((name) => !isBridge(tree[name]) && !PRIVATE.test(name)),
    "a person's files hidden",
  ).toEqual([]);
}

async function check(bench, name, deleted) {
  const { repo, box } = bench;
  const isPass = name === 'watch' || name === 'sync';
  const [before, dirtyBefore] = [writtenIn(repo), isPass && repo.dirty()];
  bench.sinceCommand.delete(repo.root);
  const report = await runCommand(bench, name);
  expectNothingLeaked(repo);
  const isWaiting =
    !report ||
    ['busy', 'cleaned', 'pending'].includes(report.state) ||
    report.changes.some(({ id }) => id === undefined) ||
    report.problems.some(({ code }) => code === 'held');

  if (name === 'undo') {
    // The person asked for an earlier version, and can ask for this one back.
    const kept = passagesIn(
      [repo, box.folder(`${box.state}/history`)].flatMap((each) => Object.values(each.tree())).join('\n'),
    );
    const had = [...before.values()].flat();
    expect(
      had.filter((each) => !kept.includes(each)),
      'lost by undo',
    ).toEqual([]);
    for (const [file, passages] of before)
      for (const each of passages) if (!writtenIn(repo).get(file)?.includes(each)) deleted.add(each);
    return;
  }
  // A pass that has to wait leaves an edited copy where it was.
  if (!isWaiting || !isDeepStrictEqual(writtenIn(repo), before)) expectNothingLost(repo, before, deleted);
  if (name === 'fix-and-undo' && report?.changes.some(({ action }) => action === 'fix')) {
    await runCommand(bench, 'undo');
    expectNothingLost(repo, before, deleted);
  }
  if (!isPass || isWaiting) return;

  expect(report.problems.filter(({ code }) => code === 'unreadable' || code === 'write-failed')).toEqual([]);
  if (!report.problems.some(({ code }) => code === 'contested')) expectNoMess(bench, report, dirtyBefore);
  const synced = repo.tree({ stamps: true });
  expect((await runCommand(bench, name)).changes, 'a second sync').toEqual([]);
  expect(repo.tree({ stamps: true })).toEqual(synced);
}

test('nothing is lost or leaked, git status stays clean, a second sync is at rest, and nothing outside changes', {
  timeout: 0,
}, async () => {
  const bench = new Bench();
  const outside = bench.outside.tree({ stamps: true });
  const property = fc.asyncProperty(
    sequences([...personsActions, { weight: 6, arbitrary: command }]),
    async ([profile, actions]) => {
      bench.reset(profile);
      const deleted = new Set();
      await bench.pass({});
      for (const action of [...actions, { kind: 'command', name: 'sync' }]) {
        if (action.kind === 'command') await check(bench, action.name, deleted);
        else act(bench, action, deleted);
      }
      expect(bench.outside.tree({ stamps: true })).toEqual(outside);
    },
  );
  await fc.assert(property, runsOf(60));
});
