// The in-memory machine, with a git that has one commit and with what a pass remembers for the next.
import { posix } from 'node:path';
import { digest } from '../../src/basics/digest.ts';
import { tidy } from '../../src/formats/text.ts';
import { agentsNamed } from '../../src/settings/settings.ts';
import { markOf } from '../../src/snapshot/marks.ts';
import { fileOf } from '../../src/snapshot/world.ts';
import { BUILT_IN_TOOLS } from '../../src/tools/index.ts';
import { Machine, ROOT } from '../catalogue/machine.ts';

export const RULES = '# Shop\n\nUse pnpm, never npm.\n\nRun the tests before each commit.\n\nKeep functions short.\n';
export const at = (name) => posix.join(ROOT, name);
export const agentsOf = (tools) => agentsNamed(BUILT_IN_TOOLS, tools.split(','), 'a test');

export class Checkout extends Machine {
  head = new Map();
  /** Names that git ignores or encrypts, and tracked ones that are in another state than `file`. */
  ignored = [];
  encrypted = [];
  states = {};
  team = [];
  mirrorTwins = true;
  history = new Map();
  memory = {};

  /** `files` are committed. */
  constructor(files, tools = 'codex') {
    super(files, agentsOf(tools), { symlinks: false });
    this.commit(...Object.keys(files));
  }

  read(name) {
    return this.entries.get(at(name))?.text;
  }

  /** Each value is a text or a whole entry; undefined deletes the file. */
  write(files) {
    for (const [name, value] of Object.entries(files))
      if (value === undefined) this.entries.delete(at(name));
      else this.entries.set(at(name), typeof value === 'string' ? fileOf(value) : value);
    return this;
  }

  replace(name, from, to) {
    if (!this.read(name).includes(from)) throw new Error(`${name} lacks ${from}`);
    return this.write({ [name]: this.read(name).replace(from, () => to) });
  }

  append(name, text) {
    return this.write({ [name]: this.read(name) + text });
  }

  commit(...names) {
    for (const name of names) this.head.set(at(name), this.read(name) ?? '');
    return this;
  }

  discard(name) {
    return this.write({ [name]: this.head.get(at(name)) });
  }

  /** Puts a text in history, and returns its digest. */
  remember(text) {
    this.history.set(digest(text), text);
    return digest(text);
  }

  /** As when the state folder is lost. */
  forget() {
    return Object.assign(this, { history: new Map(), memory: {} });
  }

  snapshot(scope = 'repository') {
    const snapshot = super.snapshot(scope);
    const nameOf = (path) => posix.relative(ROOT, path);
    const git = {
      ...snapshot.git,
      tracked: (path) => (this.head.has(path) ? (this.states[nameOf(path)] ?? 'file') : undefined),
      ignored: (path) => !this.head.has(path) && this.ignored.includes(nameOf(path)),
      encrypted: (path) => this.encrypted.includes(nameOf(path)),
      committedText: (path) => (this.head.has(path) ? tidy(this.head.get(path)) : undefined),
    };
    const preferences = { ...snapshot.preferences, mirrorTwins: this.mirrorTwins };
    const textFromHistory = (hash) => this.history.get(hash);
    return { ...snapshot, ...this.memory, git, preferences, textFromHistory, team: this.team };
  }

  /** Plans and applies. `codes` and `last` tell of the outcome. */
  sync() {
    const keep = (text) => this.remember(text);
    this.last = this.plan('repository');
    const { changes, problems, twins, twinEditors, newcomers, kept } = this.last;
    this.claimed.repository.push(...kept);
    for (const { after } of changes) if (markOf(after)) keep(markOf(after).text);
    const edits = changes
      .filter(({ before, after }) => before.kind === 'file' && after.kind === 'file')
      .map(({ path, before, after }) => ({ path, before: keep(before.text), after: keep(after.text) }));
    this.memory = {
      twins: Object.fromEntries([...twins].map(([path, { text, source }]) => [path, { hash: keep(text), source }])),
      twinEditors,
      newcomers,
      recentEdits: [...(this.memory.recentEdits ?? []), ...edits],
    };
    this.codes = problems.map(({ code }) => code);
    return this;
  }
}
