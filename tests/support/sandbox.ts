// A scratch machine for one test: its own HOME, a PATH with no coding agent on it, real git and the built command.
import { spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';

export const PROJECT = path.resolve(import.meta.dirname, '../..');
export const COMMAND = path.join(PROJECT, 'dist/agentsync.cjs');

/** Git, and what its shell scripts call. */
const PROGRAMS = ['git', 'sh', 'sed', 'basename', 'dirname', 'uname', 'cat', 'mkfifo'];

export function which(program) {
  return process.env.PATH.split(path.delimiter)
    .map((folder) => path.join(folder, program))
    .find((file) => fs.existsSync(file));
}

/** Waits until `check` stops throwing. */
export function eventually(check, timeout = 15_000) {
  return vi.waitFor(check, { timeout, interval: 20 });
}

/** Returns the way to read the names of the package's files that commands have loaded since. */
export function noteLoads(box) {
  const noted = box.base.path('loaded');
  box.base.write({
    loaded: '',
    'note.cjs': `const vm = require('vm');
      vm.Script = class extends vm.Script {
        constructor(source, options) {
          super(source, options);
          require('fs').appendFileSync(${JSON.stringify(noted)}, options.filename.replace(/.*\\//, ' '));
        }
      };`,
  });
  box.env.NODE_OPTIONS = `--require ${box.base.path('note.cjs')}`;
  return () => fs.readFileSync(noted, 'utf8');
}

export class Folder {
  constructor(sandbox, root) {
    this.sandbox = sandbox;
    this.root = root;
    fs.mkdirSync(root, { recursive: true });
  }

  path(name = '.') {
    return path.join(this.root, name);
  }

  /** Each value is text, bytes or `{ link: target }`. A link that is in the way is replaced, not written through. */
  write(files) {
    for (const [name, value] of Object.entries(files)) {
      const file = this.path(name);
      fs.mkdirSync(path.dirname(file), { recursive: true });
      const isContent = typeof value === 'string' || Buffer.isBuffer(value);
      if (this.isLink(name) || !isContent) fs.rmSync(file, { force: true });
      if (isContent) fs.writeFileSync(file, value);
      else fs.symlinkSync(value.link, file);
    }
    return this;
  }

  append(name, text) {
    fs.appendFileSync(this.path(name), text);
  }

  replace(name, from, to) {
    expect(this.read(name)).toContain(from);
    fs.writeFileSync(this.path(name), this.read(name).replace(from, to));
  }

  remove(name) {
    fs.rmSync(this.path(name), { recursive: true });
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return fs.lstatSync(this.path(name), { throwIfNoEntry: false }) !== undefined;
  }

  isLink(name) {
    return fs.lstatSync(this.path(name), { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  }

  /** Everything outside .git, by path. With `stamps`, writing the same bytes again shows too. */
  tree({ stamps = false } = {}, prefix = '', found = {}) {
    for (const entry of fs.readdirSync(this.path(prefix), { withFileTypes: true })) {
      if (entry.name === '.git') continue;
      const name = path.join(prefix, entry.name);
      const file = this.path(name);
      if (entry.isDirectory()) {
        found[`${name}/`] = '';
        this.tree({ stamps }, name, found);
        continue;
      }
      const { ino, ctimeMs } = fs.lstatSync(file);
      const content = entry.isSymbolicLink()
        ? `-> ${fs.readlinkSync(file)}`
        : entry.isFile()
          ? fs.readFileSync(file, 'latin1')
          : 'special';
      found[name] = stamps ? `${ino} ${ctimeMs} ${content}` : content;
    }
    return found;
  }

  tryGit(...args) {
    return spawnSync('git', args, { cwd: this.root, env: this.sandbox.env, encoding: 'utf8' });
  }

  git(...args) {
    const { status, stdout, stderr } = this.tryGit(...args);
    if (status !== 0) throw new Error(`git ${args.join(' ')}: ${stderr}${stdout}`);
    return stdout;
  }

  commit(files = {}) {
    this.write(files);
    this.git('add', '--all');
    if (Object.keys(files).length > 0) this.git('--literal-pathspecs', 'add', '--force', '--', ...Object.keys(files));
    this.git('commit', '--quiet', '--allow-empty', '--message', 'work');
    return this;
  }

  /** The lines of `git status --porcelain`. */
  dirty() {
    return this.git('status', '--porcelain', '--untracked-files=all', '-z').split('\0').filter(Boolean);
  }

  /** The files that git is told to overlook. */
  hidden() {
    return this.git('ls-files', '--others', '--ignored', '--exclude-standard', '-z').split('\0').filter(Boolean);
  }

  /** Runs agentsync here. */
  run(...args) {
    const { command, env, user } = this.sandbox;
    const { status, stdout, stderr } = spawnSync(this.sandbox.node, [command, ...args], {
      cwd: this.root,
      env,
      encoding: 'utf8',
      timeout: 60_000,
      maxBuffer: 2 ** 28,
      ...user,
    });
    return { status, stdout, stderr };
  }

  /** Runs agentsync, which must succeed, and returns what it printed. */
  ok(...args) {
    const { status, stdout, stderr } = this.run(...args);
    expect({ status, stderr }, stdout).toEqual({ status: 0, stderr: '' });
    return stdout;
  }

  json(...args) {
    return JSON.parse(this.ok(...args, '--json'));
  }

  sync() {
    return this.json('sync', '.').repos[0];
  }

  problems() {
    return this.json('status', '.').repos.find((repo) => repo.path === this.root).problems;
  }

  /** Runs a remedy that is a command, as a person would paste it. */
  follow(remedy) {
    const { node, command, env } = this.sandbox;
    const script = `agentsync() { "$NODE" "$COMMAND" "$@"; }; ${remedy}`;
    const { status, stdout, stderr } = spawnSync('sh', ['-c', script], {
      cwd: this.root,
      env: { ...env, NODE: node, COMMAND: command },
      encoding: 'utf8',
    });
    expect({ status, stderr }, `${remedy}\n${stdout}`).toEqual({ status: 0, stderr: '' });
  }

  codes() {
    return this.problems().map(({ code }) => code);
  }

  log() {
    return this.ok('log', '--json')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  /** How many times, by the model, `tool` receives `text` when started in `start`. */
  timesLoaded(tool, text, start = '.') {
    return this.ok('explain', start, '--tool', tool, '--print').split(text).length - 1;
  }
}

export class Sandbox {
  node = process.execPath;
  command = COMMAND;
  /** The uid and gid that agentsync runs as, when not ours. */
  user = {};
  children = [];

  /** `tools` is AGENTSYNC_TOOLS; null leaves the choice to detection. */
  constructor(tools = 'claude@2.1.271,gemini') {
    this.base = new Folder(this, fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'agentsync-'))));
    this.home = new Folder(this, this.base.path('home'));
    this.bin = new Folder(this, this.base.path('bin'));
    this.workspace = new Folder(this, this.home.path('code'));
    this.state = this.home.path('.local/state/agentsync');
    this.env = { HOME: this.home.root, PATH: this.bin.root, GIT_CONFIG_NOSYSTEM: '1' };
    if (tools) this.env.AGENTSYNC_TOOLS = tools;
    this.bin.write({
      node: { link: process.execPath },
      ...Object.fromEntries(PROGRAMS.map((name) => [name, { link: which(name) }])),
    });
    this.home.write({
      '.gitconfig':
        '[user]\nname = test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n[protocol "file"]\nallow = always\n[safe]\ndirectory = *\n',
    });
  }

  folder(name, files = {}) {
    return new Folder(this, path.resolve(this.workspace.root, name)).write(files);
  }

  /** A git repository in the workspace, with `files` committed. */
  repo(files = {}, name = 'shop') {
    const repo = this.folder(name);
    repo.git('init', '--quiet');
    return repo.commit(files);
  }

  settings(values) {
    this.home.write({ '.config/agentsync/config.json': JSON.stringify(values) });
  }

  /** Puts a shell script on the PATH. */
  program(name, script) {
    this.bin.write({ [name]: `#!/bin/sh\n${script}\n` });
    fs.chmodSync(this.bin.path(name), 0o755);
  }

  /** Starts agentsync in the background; it is killed when the test ends. */
  spawn(...args) {
    const child = spawn(this.node, [this.command, ...args], {
      cwd: this.home.root,
      env: this.env,
      ...this.user,
    });
    child.output = '';
    for (const stream of [child.stdout, child.stderr])
      stream.on('data', (data) => {
        child.output += data;
      });
    child.exited = new Promise((resolve) => child.once('close', resolve));
    this.children.push(child);
    return child;
  }

  /** Starts the daemon and waits until it is ready. */
  async daemon(...folders) {
    const child = this.spawn('daemon', ...folders);
    await eventually(() => expect(child.output).toContain('Watching'), 60_000);
    return child;
  }

  async dispose() {
    for (const child of this.children) child.kill('SIGKILL');
    await Promise.all(this.children.map((child) => child.exited));
    fs.rmSync(this.base.root, { recursive: true, force: true });
  }
}

/** A sandbox that goes away with the current test. */
export function sandbox(tools) {
  const box = new Sandbox(tools);
  onTestFinished(() => box.dispose());
  return box;
}

export const CORE = 'claude,codex,amp,opencode,cursor,copilot,gemini,zed,aider';
export const RULES = '# Shop\n\nUse pnpm, never npm.\n\nRun the tests before each commit.\n\nKeep functions short.\n';
/** A line of RULES. */
export const CANARY = 'Use pnpm, never npm.';
