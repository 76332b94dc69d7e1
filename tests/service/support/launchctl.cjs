// A stand-in for launchctl, from its documented exit codes. It really starts the job, but does not keep it alive.
// Like launchd, it returns from `bootout` before the job has gone, and then refuses a `bootstrap` that comes too soon.
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const plist = require('../../../dist/lib/plist.cjs');

const [file, verb, target, path] = process.argv.slice(2);
const state = JSON.parse(fs.readFileSync(file, 'utf8'));
const domain = target.split('/').slice(0, 2).join('/');
const job = state.job?.target === target ? state.job : undefined;

function signal(name) {
  try {
    return process.kill(state.job.pid, name);
  } catch {
    return false;
  }
}

const verbs = {
  print() {
    if (target === domain) return 0;
    if (job?.leaving && job.leaving++ > 2 && !fs.existsSync(job.socket)) {
      state.job = undefined;
      state.tooSoon = true;
    }
    return state.job?.target === target ? 0 : 113;
  },
  bootout() {
    if (!job) return 3;
    job.leaving = 1;
    signal('SIGTERM');
    return 0;
  },
  enable() {
    state.disabled = false;
    return 0;
  },
  bootstrap() {
    const definition = plist.parse(fs.readFileSync(path, 'utf8'));
    const sessions = [definition.LimitLoadToSessionType ?? 'Aqua'].flat();
    const refused = state.job || state.tooSoon || state.disabled || fs.statSync(path).mode & 0o022;
    state.tooSoon = false;
    if (refused) return 5;
    if (!sessions.includes(domain.startsWith('gui/') ? 'Aqua' : 'Background')) return 134;
    const [program, ...args] = definition.ProgramArguments;
    const env = { HOME: process.env.HOME, ...definition.EnvironmentVariables };
    const child = spawn(program, args, { env, cwd: '/', detached: true, stdio: 'ignore' });
    child.unref();
    const socket = `${env.XDG_STATE_HOME}/agentsync/daemon.sock`;
    state.job = { target: `${domain}/${definition.Label}`, pid: child.pid, socket };
    return 0;
  },
};

process.exitCode = domain.startsWith('gui/') && !state.desktop ? 125 : verbs[verb]();
state.calls.push(`${verb} ${process.exitCode}`);
fs.writeFileSync(file, JSON.stringify(state));
