// npm's `prepare`. A global install from a git URL leaves out the tools that build the package, so this fetches them.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

if (Number.parseInt(process.versions.node, 10) < 26) {
  console.error(`agentsync: Node 26 or later is needed, but ${process.execPath} is ${process.version}.`);
  process.exit(1);
}

const root = dirname(import.meta.dirname);

if (!existsSync(join(root, 'node_modules/rolldown'))) {
  // The npm that runs us hands down its options, and these would send the tools to the global folder.
  const here = ['--global=false', '--location=project', `--prefix=${root}`];
  execFileSync('npm', ['ci', ...here, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    // `npm pack` prints the tarball's name, and scripts read it.
    stdio: ['ignore', 'ignore', 'inherit'],
  });
}
await import('./build.mjs');
