// Breaks the code that guards people's text in many small ways, and counts how often tests/guards notices.
// `npm run test:mutation -- twins lock` does only those. A later run redoes only what has changed.
import { resolve } from 'node:path';
import { Stryker } from '@stryker-mutator/core';

const OUTPUT = 'node_modules/.cache/mutation';

/** Each test file must catch the mutants of its own sources, so that a survivor does not cost a run of them all. */
const SOURCES = {
  writer: ['src/files/writer.ts'],
  lock: ['src/files/lock.ts'],
  apply: ['src/sync/apply/*.ts'],
  audience: ['src/scopes/audience.ts'],
  'three-way-merge': ['src/formats/markdown/three-way-merge.ts'],
  'flow-back': ['src/plan/edits/{flow-back,kept,inlined}.ts', 'src/plan/ownership/take-back.ts'],
  twins: ['src/plan/edits/{twins,newcomers,repeats,overwrites}.ts'],
  'fix-merge': ['src/fix/merge/*.ts'],
  'fix-check': ['src/fix/check/*.ts', 'src/fix/draft.ts'],
};

process.env.NODE_COMPILE_CACHE = resolve(OUTPUT, 'bytecode');
const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SOURCES);
const unknown = names.find((name) => !Object.hasOwn(SOURCES, name));
if (unknown) throw new Error(`${unknown} is none of ${Object.keys(SOURCES).join(', ')}.`);

const statuses = [];
for (const name of names) {
  process.env.GUARD = name;
  const mutants = await new Stryker({
    mutate: SOURCES[name],
    plugins: ['@stryker-mutator/vitest-runner', './config/mutation/messages.mjs'],
    ignorers: ['messages'],
    testRunner: 'vitest',
    vitest: { configFile: 'config/mutation/vitest.mjs', related: false },
    ignorePatterns: ['/dist', '/docs'],
    disableTypeChecks: false,
    concurrency: 1,
    timeoutMS: 15_000,
    incremental: true,
    incrementalFile: `${OUTPUT}/${name}.json`,
    reporters: ['progress', 'clear-text', 'html'],
    clearTextReporter: { reportMutants: false, reportTests: false },
    htmlReporter: { fileName: `${OUTPUT}/${name}.html` },
  }).runMutationTest();
  statuses.push(...mutants.map(({ status }) => status));
}
const count = (...wanted) => statuses.filter((status) => wanted.includes(status)).length;
const [caught, missed] = [count('Killed', 'Timeout'), count('Survived', 'NoCoverage')];
console.log(`${caught} of ${caught + missed} mutants were caught. The survivors are listed in ${OUTPUT}/*.html.`);
