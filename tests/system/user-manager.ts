// A real `systemd --user` for one sandbox. It runs as `nobody`, in a cgroup and a mount namespace of its own, and sees
// none of the machine's units. Needs root and cgroup v2.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { eventually, which } from '../support/sandbox.ts';

const NOBODY = '65534';
const RUNTIME = `/run/user/${NOBODY}`;

/** Runs in the new namespaces, and ends by becoming its arguments. */
const BOOT = `
mount -n -t tmpfs -o mode=755 none /run
mkdir -p /run/systemd/system ${RUNTIME}
chown ${NOBODY} ${RUNTIME}
chmod 700 ${RUNTIME}
mount -n -t tmpfs none /sys/fs/cgroup
mount -n -t cgroup2 none /sys/fs/cgroup
for wanted in /etc/systemd/user /usr/lib/systemd/user/*.wants /usr/lib/systemd/user-*generators; do
  [ ! -d "$wanted" ] || mount -n -t tmpfs -o mode=755 none "$wanted"
done
exec "$@"`;

function newCgroup() {
  const mount = execFileSync('findmnt', ['-n', '-f', '-t', 'cgroup2', '-o', 'TARGET'], { encoding: 'utf8' }).trim();
  const own = /^0::(.*)$/m.exec(fs.readFileSync('/proc/self/cgroup', 'utf8'))[1];
  const cgroup = fs.mkdtempSync(path.join(mount, own, 'agentsync-test-'));
  execFileSync('chown', ['-R', NOBODY, cgroup]);
  return cgroup;
}

function removeCgroup(cgroup) {
  for (const entry of fs.readdirSync(cgroup, { withFileTypes: true }))
    if (entry.isDirectory()) removeCgroup(path.join(cgroup, entry.name));
  fs.rmdirSync(cgroup);
}

function asNobody(env, command) {
  const variables = Object.entries({ ...env, XDG_RUNTIME_DIR: RUNTIME }).map((pair) => pair.join('='));
  return ['setpriv', '--reuid', NOBODY, '--regid', NOBODY, '--clear-groups', 'env', '-i', ...variables, ...command];
}

export class UserManager {
  /** `env` is what the manager has besides HOME. */
  constructor(box, env = {}) {
    this.box = box;
    this.env = { HOME: box.home.root, ...env };
    box.bin.write({ systemctl: { link: which('systemctl') } });
    onTestFinished(() => this.powerOff());
  }

  async boot() {
    this.adopt();
    this.cgroup = newCgroup();
    const manager = asNobody(this.env, ['/usr/lib/systemd/systemd', '--user']);
    const isolated = ['unshare', '--mount', '--cgroup', 'sh', '-ec', BOOT, 'boot', ...manager];
    this.process = spawn('sh', ['-ec', 'echo $$ > "$0/cgroup.procs"; exec "$@"', this.cgroup, ...isolated], {
      stdio: ['ignore', 'ignore', 'inherit'],
    });
    // Until then the namespace is still the machine's.
    await eventually(() => expect(fs.readFileSync(`/proc/${this.process.pid}/comm`, 'utf8')).toBe('systemd\n'));
    await eventually(() => expect(this.run('systemctl', '--user', 'is-system-running').stdout).toBe('running\n'));
    return this;
  }

  /** Kills the manager and all that it started, as a power cut would. */
  async powerOff() {
    if (!this.cgroup) return;
    fs.writeFileSync(path.join(this.cgroup, 'cgroup.kill'), '1');
    await eventually(() => removeCgroup(this.cgroup));
    this.cgroup = undefined;
  }

  /** Hands the user what the test has written as root. */
  adopt() {
    execFileSync('chown', ['-hR', `${NOBODY}:${NOBODY}`, this.box.base.root]);
  }

  /** Runs a command as the user, in the sandbox's environment. */
  run(...command) {
    const enter = ['--mount', `--target=${this.process.pid}`, `--wd=${this.box.home.root}`];
    return spawnSync('nsenter', [...enter, ...asNobody(this.box.env, command)], { encoding: 'utf8' });
  }

  ok(...command) {
    const { status, stdout, stderr } = this.run(...command);
    expect(status, stdout + stderr).toBe(0);
    return stdout;
  }

  property(name) {
    return this.ok('systemctl', '--user', 'show', '--value', `--property=${name}`, 'agentsync').trim();
  }
}
