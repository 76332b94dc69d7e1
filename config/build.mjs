// Bundles the command into dist/, split so that a command loads only the code that it can reach.
import { hash } from 'node:crypto';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { build } from 'rolldown';
import { saveBytecode } from './bytecode.mjs';

const root = dirname(import.meta.dirname);
const dist = join(root, 'dist');
const PROGRAMS = { agentsync: 'src/cli/main.ts', hook: 'src/hooks/main.ts' };
// These are bundled one by one, so that the source can `require` them where it needs them.
const LIBRARIES = [
  '@clack/prompts',
  'chokidar',
  'conf',
  'diff',
  'ignore',
  'jsonc-parser',
  'markdown-it',
  'node-cron',
  'pino',
  'plist',
  'smol-toml',
  'yaml',
];

const fileOf = (library) => `${library.replace(/^@|\/.*/g, '')}.cjs`;

function bundle({ output, target = 'node26', define, ...options }) {
  return build({
    cwd: root,
    platform: 'node',
    resolve: { mainFields: ['module', 'main'] },
    transform: { target, define: { 'import.meta.dirname': '__dirname', ...define } },
    logLevel: 'warn',
    ...options,
    // A real import() would start Node's ES module loader.
    output: {
      dir: join(dist, 'lib'),
      format: 'cjs',
      minify: true,
      comments: false,
      dynamicImportInCjs: false,
      ...output,
    },
  });
}

const librariesApart = {
  name: 'libraries-apart',
  resolveId: (id) => (LIBRARIES.includes(id) ? { id: `./${fileOf(id)}`, external: 'absolute' } : undefined),
};

// A getter would be called at each use of another file's export. None of ours changes once its file has run.
const plainExports = {
  name: 'plain-exports',
  renderChunk: (code) =>
    code.replace(/Object\.defineProperty\(exports, .(\S+)., \{[^}]*?return (\S+);\s*\}\s*\}\);/g, 'exports.$1 = $2;'),
};

/** A module that is no file, for the imports that `matches`. */
function standIn(name, matches, code) {
  return {
    name,
    resolveId: (...request) => (matches(...request) ? `\0${name}` : undefined),
    load: (id) => (id === `\0${name}` ? code : undefined),
  };
}

// commander imports these whole, which has each of their exports copied. It has child_process, and with it all of Node's
// networking, only for subcommands of a kind that we do not have.
const commandersModules = ['child_process', 'fs', 'path', 'process'].map((name) =>
  standIn(
    `commander-${name}`,
    (id, importer) => id === `node:${name}` && importer.includes('/node_modules/commander/'),
    `export default ${name === 'child_process' ? '{}' : `globalThis.process.getBuiltinModule('${name}')`};`,
  ),
);

function licencesOf(builds) {
  const inputs = builds.flatMap(({ output }) => output.flatMap(({ moduleIds }) => moduleIds));
  const folders = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    const file = readdirSync(folder).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(folder, file), 'utf8') : ''}`;
  });
}

rmSync(dist, { recursive: true, force: true });
const builds = await Promise.all([
  bundle({
    input: PROGRAMS,
    plugins: [librariesApart, commandersModules, plainExports],
    treeshake: { moduleSideEffects: false },
    // Otherwise shared code is put in a program's own file, and to load that is to run the program.
    preserveEntrySignatures: 'strict',
    experimental: { lazyBarrel: true, chunkOptimization: false },
    // With the hash, a process that outlives an upgrade cannot load a part of the new release.
    output: { entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' },
  }),
  ...LIBRARIES.map((library) =>
    bundle({
      input: 'library',
      plugins: [
        standIn(
          'library',
          (id) => id === 'library',
          `module.exports = require('${library}')${library === 'conf' ? '.default' : ''};`,
        ),
      ],
      output: { entryFileNames: fileOf(library), codeSplitting: false },
    }),
  ),
]);
const BUILD = hash('sha256', builds.flatMap(({ output }) => output.map(({ code }) => code)).join()).slice(0, 8);
await bundle({
  input: 'src/cli/boot.ts',
  define: { BUILD: `"${BUILD}"` },
  output: { dir: dist, entryFileNames: 'boot.cjs' },
});
for (const name of Object.keys(PROGRAMS)) {
  await bundle({
    input: 'src/entry.ts',
    target: 'es2015',
    define: { PROGRAM: `"${name}.cjs"` },
    external: ['./boot.cjs'],
    makeAbsoluteExternalsRelative: false,
    output: { dir: dist, entryFileNames: `${name}.cjs` },
  });
}
writeFileSync(join(dist, 'LICENSES.txt'), licencesOf(builds).join('\n\n'));
chmodSync(join(dist, 'agentsync.cjs'), 0o755);
await saveBytecode(dist);
