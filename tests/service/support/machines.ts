import fs from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { isRunning } from '../../../src/files/lock.ts';
import { shellWord } from '../../../src/wording/words.ts';
import { PROJECT } from '../../support/sandbox.ts';

/** Every character that a unit, a plist or a shell could take for syntax. */
export const AWKWARD = `it's "50%h" $HOME & <co>`;

/** Gives the sandbox a copy of the package of its own, and returns that copy's entry file. */
export function installCopy(box, folder) {
  const root = box.base.path(folder);
  for (const part of ['dist', 'service'])
    fs.cpSync(path.join(PROJECT, part), path.join(root, part), { recursive: true });
  box.command = path.join(root, 'dist/agentsync.cjs');
  return box.command;
}

/** Changes the version in the code of the package that `installCopy` made, and leaves its bytecode as it is. */
export function claimVersion(box, from, to) {
  for (const file of fs.globSync(path.join(path.dirname(box.command), 'lib/installation-*.cjs')))
    fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replace(from, to));
}

/** Has the command take this machine for a Mac. Returns a reader of the stand-in launchd's state. */
export function asMac(box, initial = {}) {
  const file = box.base.path('launchd.json');
  box.base.write({
    'launchd.json': JSON.stringify({ desktop: true, calls: [], ...initial }),
    'darwin.cjs': "Object.defineProperty(process, 'platform', { value: 'darwin' });",
  });
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(box.base.path('darwin.cjs'))}`;
  const standIn = [process.execPath, path.join(import.meta.dirname, 'launchctl.cjs'), file].map(shellWord).join(' ');
  box.program('launchctl', `NODE_OPTIONS= exec ${standIn} "$@"`);
  const state = () => JSON.parse(fs.readFileSync(file, 'utf8'));
  onTestFinished(() => {
    const { job } = state();
    if (job && isRunning(job.pid)) process.kill(-job.pid, 'SIGKILL');
  });
  return state;
}

/** Makes `name` under the home a Node that gives its version as `version`, and returns its path. */
export function olderNode(box, name, version = '22.1.0') {
  const pretence = `Object.defineProperty(process.versions, 'node', { value: '${version}' });`;
  const real = [process.execPath, '--require', box.home.path(`${name}.cjs`)].map(shellWord).join(' ');
  box.home.write({
    [`${name}.cjs`]: pretence,
    [name]: `#!/bin/sh\n[ "$1" = --version ] && echo v${version} && exit\nexec ${real} "$@"\n`,
  });
  fs.chmodSync(box.home.path(name), 0o755);
  return box.home.path(name);
}
