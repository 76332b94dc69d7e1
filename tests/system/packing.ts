// Packs and installs the project as a user would, away from the checkout.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { PROJECT } from '../support/sandbox.ts';

/** With the caller's npm settings, for its registry and cache, but not those of the `npm run` we are inside. */
export function npm(cwd, ...args) {
  const inherited = /^npm_(?!config_(registry|cache|userconfig)$)/;
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
  return execFileSync('npm', [...args, '--no-audit', '--no-fund'], { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}

/** The working tree as a fresh clone would have it. Packing the checkout itself would rebuild dist under other tests. */
function copyOfSource(box) {
  const source = box.folder('../../source');
  const listing = execFileSync('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], {
    cwd: PROJECT,
    encoding: 'utf8',
  });
  for (const name of listing.split('\0').filter((each) => each && fs.existsSync(path.join(PROJECT, each))))
    fs.cpSync(path.join(PROJECT, name), source.path(name), { verbatimSymlinks: true });
  return source;
}

function packed(box, cwd, ...spec) {
  const name = npm(cwd, 'pack', ...spec, '--pack-destination', box.base.root)
    .trim()
    .split('\n')
    .at(-1);
  return box.base.path(name);
}

export function packCheckout(box) {
  const source = copyOfSource(box).write({ node_modules: { link: path.join(PROJECT, 'node_modules') } });
  const tarball = packed(box, source.root);
  source.remove('.');
  return tarball;
}

export function packGitUrl(box) {
  const source = copyOfSource(box);
  source.git('init', '--quiet');
  source.commit();
  const tarball = packed(box, box.base.root, `git+file://${source.root}`);
  source.remove('.');
  return tarball;
}

/** Installs globally under `prefix`, and puts the command on the sandbox's PATH. */
export function installGlobally(box, tarball, prefix) {
  npm(box.base.root, 'install', '--global', '--offline', '--prefix', prefix, tarball);
  box.bin.write({ agentsync: { link: path.join(prefix, 'bin/agentsync') } });
}
