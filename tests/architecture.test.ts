import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from './support/sandbox.ts';

const PURE = ['fix', 'plan', 'kinds', 'scopes', 'model', 'snapshot', 'tools', 'formats', 'wording', 'basics'];
const LAYERS = [
  'cli',
  'verify',
  'hooks',
  'service',
  'daemon',
  'advice',
  'actions',
  'sync',
  'settings',
  'state',
  'git',
  'files',
  ...PURE,
];

const imports = fs
  .readdirSync(`${PROJECT}/src`, { recursive: true })
  .filter((file) => /\/.*\.ts$/.test(file))
  .flatMap((file) =>
    [
      ...fs
        .readFileSync(`${PROJECT}/src/${file}`, 'utf8')
        .matchAll(/(?:from |import\(|require\(|getBuiltinModule\()'([^']+)'/g),
    ].map(([, name]) => ({
      file,
      name: name.startsWith('.') ? path.join(path.dirname(file), name) : name,
    })),
  );
const layerOf = (file) => LAYERS.indexOf(file.split('/')[0]);

test('imports point down the layers', () => {
  expect(imports.filter(({ file }) => layerOf(file) < 0)).toEqual([]);
  expect(imports.filter(({ file, name }) => layerOf(name) >= 0 && layerOf(name) < layerOf(file))).toEqual([]);
});

test('the pure layers use nothing of Node that does I/O', () => {
  const used = imports.filter(({ file, name }) => PURE.includes(file.split('/')[0]) && name.startsWith('node:'));
  expect(new Set(used.map(({ name }) => name))).toEqual(
    new Set(['node:buffer', 'node:crypto', 'node:path', 'node:util']),
  );
});
