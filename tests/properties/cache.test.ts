import fs from 'node:fs';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { cachedPass } from '../../src/sync/pass/cache.ts';
import { Bench, personsActions, runsOf, sequences } from './actions.ts';

const elsewhere = fc.record({
  kind: fc.constant('write'),
  files: fc.constantFrom(
    { 'a/b/AGENTS.md': 'Deep.\n' },
    { 'a/b/c/x': '' },
    { '.gitignore': 'a\n' },
    { '.gitignore': 'z\n' },
    { 'a/.gitignore': 'b\n' },
    { '.gitignore': '!GEMINI.md\n' },
    { '.agentsync.json': '{"exclude": ["pkg"]}' },
    { '../CLAUDE.md': 'Above.\n' },
    { '../../.gemini/settings.json': '{"context": {"fileName": "AGENTS.md"}}' },
    { '../../.config/git/ignore': 'a\n' },
  ),
});
const syncs = fc.record({ kind: fc.constantFrom('sync', 'settle', 'settle') });

test('a cached pass and a cold one agree, even about a same-size edit in the tick of the last pass', {
  timeout: 0,
}, async () => {
  const bench = new Bench();
  const isCached = () => cachedPass(bench.session, bench.project, { mode: 'sync' }) !== undefined;
  // `basis` is made from the fingerprint, which is how the cold pass is kept from the cache.
  const answer = async (session) => ({ ...(await bench.pass({ mode: 'preview' }, session)), watch: 0, basis: 0 });
  const settle = async () => {
    for (let passes = 0; !isCached(); passes++) {
      const report = await bench.pass({ explicit: true });
      if (report.state === 'busy') return;
      expect(passes, JSON.stringify(report)).toBeLessThan(100);
    }
  };
  let hits = 0;
  const property = fc.asyncProperty(
    sequences([...personsActions, { weight: 4, arbitrary: elsewhere }, { weight: 8, arbitrary: syncs }]),
    async ([profile, actions]) => {
      for (const name of ['code/CLAUDE.md', '.gemini', '.config'])
        fs.rmSync(bench.box.home.path(name), { recursive: true, force: true });
      bench.reset(profile);
      for (const action of [{ kind: 'settle' }, ...actions]) {
        if (action.kind === 'write') bench.repo.write(action.files);
        else if (action.kind === 'sync') (await bench.pass({})) && bench.act({ kind: 'retype', path: 'AGENTS.md' });
        else if (action.kind !== 'settle') bench.act(action);
        else await settle();
        if (isCached()) hits++;
        expect(await answer(bench.session)).toEqual(await answer({ ...bench.session, fingerprint: 'cold' }));
      }
    },
  );
  await fc.assert(property, runsOf(30));
  expect(hits).toBeGreaterThan(0);
});
