// Bundles the command into dist/. A large library gets a file of its own, so a command that does not use it never
// parses it.
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { build } from 'esbuild';

const root = dirname(dirname(fileURLToPath(import.meta.url)));
// The Claude Code hook runs before every tool call, and mostly needs only its small first file.
const HOOK_ENTRIES = { hook: 'src/claude/main.ts', 'hook-delivery': 'src/claude/delivery.ts' };
const LIBRARIES = [
  '@clack/prompts',
  'chokidar',
  'conf',
  'diff',
  'jsonc-parser',
  'node-cron',
  'pino',
  'plist',
  'smol-toml',
  'yaml',
];

const fileOf = (library) => `lib/${library.replace(/^@|\/.*/g, '')}`;

const common = {
  absWorkingDir: root,
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  bundle: true,
  minify: true,
  metafile: true,
  platform: 'node',
  target: 'node20.19',
  format: 'cjs',
  mainFields: ['module', 'main'],
  // A real import() would start Node's ES module loader.
  supported: { 'dynamic-import': false },
  define: { 'import.meta.dirname': '__dirname' },
  logLevel: 'warning',
};

const librariesApart = {
  name: 'libraries-apart',
  setup({ onResolve }) {
    onResolve({ filter: /^[@\w]/ }, ({ path }) =>
      LIBRARIES.includes(path) ? { path: `./${fileOf(path)}.cjs`, external: true } : undefined,
    );
  },
};

const deliveryApart = {
  name: 'delivery-apart',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\/delivery\.ts$/ }, () => ({ path: './hook-delivery.cjs', external: true }));
  },
};

function licencesOf(builds) {
  const inputs = builds.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = new Set(inputs.flatMap((input) => /.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []));
  return [...folders].sort().map((folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
    const file = readdirSync(join(root, folder)).find((each) => /^licen[cs]e/i.test(each));
    return `${name} ${version} (${license})\n\n${file ? readFileSync(join(root, folder, file), 'utf8') : ''}`;
  });
}

/** For src/cli/boot.ts. V8 accepts bytecode only under the flags it has when saved, so they are put back first. */
function bytecodeOf(file) {
  const source = readFileSync(file, 'utf8');
  setFlagsFromString('--no-lazy');
  const script = new Script(source, { filename: file });
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

rmSync(join(root, 'dist'), { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...common,
    entryPoints: { agentsync: 'src/cli/boot.ts', ...HOOK_ENTRIES },
    plugins: [librariesApart, deliveryApart],
  }),
  build({
    ...common,
    entryPoints: { main: 'src/cli/main.ts' },
    plugins: [librariesApart, deliveryApart],
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
  }),
  ...LIBRARIES.map((library) =>
    build({
      ...common,
      outdir: undefined,
      outfile: `dist/${fileOf(library)}.cjs`,
      stdin: {
        contents: `const all = require('${library}'); module.exports = ${library === 'conf' ? 'all.default' : 'all'};`,
        resolveDir: root,
      },
    }),
  ),
]);
writeFileSync(join(root, 'dist/main.bytecode'), bytecodeOf(join(root, 'dist/main.cjs')));
writeFileSync(join(root, 'dist/LICENSES.txt'), licencesOf(builds).join('\n\n'));
chmodSync(join(root, 'dist/agentsync.cjs'), 0o755);
