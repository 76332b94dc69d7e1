// A home folder and one repository, held in memory, so that the planner can be run over the whole catalogue quickly.
import { posix } from 'node:path';
import { intendedImports } from '../../src/model/imports.ts';
import { load, receivedText } from '../../src/model/load.ts';
import { planProject } from '../../src/plan/plan.ts';
import { DEFAULTS } from '../../src/settings/settings.ts';
import { View } from '../../src/snapshot/view.ts';
import { ABSENT, FOLDER, fileOf } from '../../src/snapshot/world.ts';
import { BUILT_IN_TOOLS } from '../../src/tools/index.ts';
import { editionsOf } from '../../src/tools/tool.ts';

export const HOME = '/home/me';
export const ROOT = `${HOME}/code/shop`;
const FOLDERS = [ROOT, `${ROOT}/pkg`];

export class Machine {
  entries = new Map();
  approved = new Set();
  claimed = { personal: [], repository: [] };

  /** Names are relative to the repository, or start with `~/`. A name under another file's is left out. */
  constructor(files, agents, { symlinks = true } = {}) {
    Object.assign(this, { agents, symlinks });
    for (const [name, value] of Object.entries({ ...files, 'pkg/src/index.ts': '' })) {
      const path = name.startsWith('~/') ? HOME + name.slice(1) : posix.join(ROOT, name);
      if (this.entries.keys().some((other) => other.startsWith(`${path}/`) || path.startsWith(`${other}/`))) continue;
      this.entries.set(path, typeof value === 'string' ? fileOf(value) : { kind: 'link', target: value.link });
    }
  }

  worldAt(root) {
    const listings = new Map();
    for (let path of this.entries.keys())
      for (; path !== '/'; path = posix.dirname(path))
        listings.getOrInsertComputed(posix.dirname(path), () => new Set()).add(posix.basename(path));
    const entries = new Map(this.entries);
    const files = {
      entry: (path) => entries.get(path) ?? (listings.has(path) ? FOLDER : ABSENT),
      list: (folder) => [...(listings.get(folder) ?? [])].sort(),
    };
    return { files, root, fence: root === HOME ? '/' : root, git: root !== HOME, user: { home: HOME, env: {} } };
  }

  snapshot(scope) {
    const isPersonal = scope === 'personal';
    const no = () => undefined;
    return {
      scope,
      world: this.worldAt(isPersonal ? HOME : ROOT),
      git: { tracked: no, ignored: no, unhideable: no, encrypted: no, stashed: no, committedText: no },
      folders: isPersonal ? [HOME] : FOLDERS,
      everyFolder: () => (isPersonal ? [] : ['/pkg', '/pkg/src']),
      claimed: this.claimed[scope],
      neededByOthers: [],
      serverFiles: [],
      entries: [],
      approved: this.approved,
      twins: {},
      twinEditors: [],
      newcomers: {},
      recentEdits: [],
      textFromHistory: no,
      catalogue: BUILT_IN_TOOLS,
      agents: isPersonal ? this.agents.map((agent) => ({ ...agent, pin: undefined })) : this.agents,
      team: [],
      preferences: { symlinks: this.symlinks, mirrorTwins: true, kindsOff: [], maxAddedKiB: DEFAULTS.maxAddedKiB },
    };
  }

  plan(scope) {
    const plan = planProject(this.snapshot(scope));
    for (const { path, after } of plan.changes)
      after.kind === 'absent' ? this.entries.delete(path) : this.entries.set(path, after);
    this.claimed[scope] = plan.bridges.map(({ path }) => path);
    return plan;
  }

  /** Plans and applies both scopes, in the order of a real sync. */
  sync() {
    const plans = [this.plan('personal'), this.plan('repository')];
    return { changes: plans.flatMap(({ changes }) => changes), problems: plans.flatMap(({ problems }) => problems) };
  }

  /** The text of a file in the repository, with what it imports. */
  meantBy(name) {
    const view = new View(this.worldAt(ROOT));
    const doc = view.open(ROOT, name);
    return doc ? [doc, ...intendedImports(view, doc)].map(({ file }) => file.text).join('') : '';
  }

  /** For each version of the tool, the words such as `K_root` that it receives: always, or also for some files. */
  received(agent, { start = '.', touched } = {}, { alsoScoped = false } = {}) {
    const view = new View(this.worldAt(ROOT));
    const visit = { start: posix.join(ROOT, start), touched: touched && posix.join(ROOT, touched) };
    return editionsOf(agent).map((version) => {
      const result = load(view, agent.tool, version, visit);
      return result.files
        .filter(({ condition }) => condition === 'always' || (alsoScoped && condition !== 'manual'))
        .flatMap((loaded) => receivedText(result, loaded).match(/K_\w+(?=\s)/g) ?? []);
    });
  }
}
