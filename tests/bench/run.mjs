// npm run bench -- [SUITE...] [--seed N] [--fleet DIR] [--peer COMMAND] [--parcel DIR] [--edits N] [--idle SECONDS]
// docs/performance.md explains the suites and the options. Linux only, since it reads /proc.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { addEveryKind, addTwins, generator, git, makeFleet, makeRepository, writePackages } from './fleet.mjs';
import { COMMAND, Machine, median, pause, percentile, row, until } from './measure.mjs';

const text = { type: 'string' };
const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    seed: { ...text, default: '1' },
    edits: { ...text, default: '1000' },
    idle: { ...text, default: '900' },
    fleet: text,
    peer: text,
    parcel: text,
  },
});
const seed = Number(options.seed);
const TOOLS = ['claude@2.1.271', 'gemini'];
const PARCEL_IGNORES = ['**/.git/**', '**/node_modules/**'];
const PEER_CONFIG = `source_dir = "."\n${['CLAUDE', 'GEMINI'].map((name) => `[agents.${name.toLowerCase()}.targets.nested]\nsource = "."\npattern = "**/AGENTS.md"\nexclude = ["**/.git/**", "**/node_modules/**"]\ndestination = "{relative_path}/${name}.md"\ntype = "nested-glob"\n`).join('')}`;

const findIn = (folder) => [
  'find',
  folder,
  '(',
  '-name',
  '.git',
  '-o',
  '-name',
  'node_modules',
  ')',
  '-prune',
  '-o',
  '-name',
  'AGENTS.md',
  '-print',
];
const repositoriesIn = (fleet) =>
  fs
    .readdirSync(fleet)
    .flatMap((team) => fs.readdirSync(path.join(fleet, team)).map((name) => path.join(fleet, team, name)));
const bySize = (repositories) =>
  repositories.toSorted((a, b) => fs.statSync(`${a}/.git/index`).size - fs.statSync(`${b}/.git/index`).size);
const ms = (value) => `${value.toFixed(0)} ms`;

function fleetOn(machine, name = 'code') {
  const fleet = path.join(machine.home, name);
  if (options.fleet) execFileSync('cp', ['-a', options.fleet, fleet]);
  else makeFleet(fleet, { repositories: 200, seed });
  return fleet;
}

function syncRows(machine, folder, rival) {
  execFileSync('sync');
  const [find] = machine.race(3, [findIn(folder)]);
  for (const label of ['first sync', 'second sync']) {
    const time = machine.time(['agentsync', 'sync']);
    row(label, ms(time), `${(time / find).toFixed(2)} x find`);
  }
  const [own, finding, peer] = machine.race(11, [['agentsync', 'sync'], findIn(folder), ...(rival ? [rival] : [])]);
  row(
    'sync with nothing to do',
    ms(own),
    `${(own / finding).toFixed(2)} x find${peer ? `, ${(peer / own).toFixed(1)} times the peer's speed (${ms(peer)})` : ''}`,
  );
}

function peerLoop(machine) {
  const fleet = fleetOn(machine, 'peer');
  for (const repository of repositoriesIn(fleet)) {
    fs.mkdirSync(path.join(repository, '.agents'));
    fs.writeFileSync(path.join(repository, '.agents/agentsync.toml'), PEER_CONFIG);
  }
  const loop = [
    'sh',
    '-ec',
    `for each in "$0"/*/*; do cd "$each"; AGENTSYNC_NO_UPDATE_CHECK=1 ${options.peer} apply; done`,
    fleet,
  ];
  machine.time(loop);
  return loop;
}

/** Edits `source`, and returns how long that takes to show in the file beside it named `follower`. */
function timeEdit(source, follower, n) {
  fs.writeFileSync(source, `${fs.readFileSync(source, 'utf8').replace(/^Edit .*\n/m, '')}Edit ${n}.\n`);
  return until(() => fs.readFileSync(path.join(path.dirname(source), follower), 'utf8').includes(`Edit ${n}.`));
}

async function editRows(daemon, repositories, edits) {
  const times = [];
  const before = daemon.mebibytes();
  daemon.resetPeak();
  for (let n = 0; n < edits; n++)
    times.push(await timeEdit(path.join(repositories[n % repositories.length], 'AGENTS.md'), 'GEMINI.md', n));
  row(`edit to updated copy, ${edits} edits`, ms(median(times)), `99th percentile ${ms(percentile(times, 0.99))}`);
  await memoryRows(daemon, before);
}

async function memoryRows(daemon, before) {
  row(
    'memory under those edits, at its peak',
    `${daemon.mebibytes('VmHWM').toFixed(0)} MiB`,
    `from ${before.toFixed(0)}`,
  );
  await pause(30_000);
  row('memory, settled again', `${daemon.mebibytes().toFixed(0)} MiB`, `peak ${daemon.mebibytes('VmHWM').toFixed(0)}`);
}

/** Each edit in the large repository is followed by the same in the small one. */
async function scalingRows(daemon, small, { copied, twinned }) {
  const before = daemon.mebibytes();
  daemon.resetPeak();
  let n = 0;
  for (const [label, sources, follower] of [
    ['the root source to its copy', copied.slice(0, 1), 'GEMINI.md'],
    ['a nested source to its copy', copied.slice(1), 'GEMINI.md'],
    ['a nested source to its twin', twinned, 'CLAUDE.md'],
  ]) {
    const times = [[], []];
    for (let round = 0; round < 30; round++) {
      for (const [index, source] of [sources[(round * 37) % sources.length], `${small}/AGENTS.md`].entries()) {
        times[index].push(await timeEdit(source, follower, n++));
        await pause(150);
      }
    }
    const [own, base] = times.map(median);
    row(
      `edit of ${label}`,
      ms(own),
      `${(own / base).toFixed(1)} x a small repository; slowest ${ms(Math.max(...times[0]))}`,
    );
  }
  await memoryRows(daemon, before);
}

async function idleRow(label, daemon, seconds) {
  const [cpu, started] = [daemon.cpuMs(), performance.now()];
  await pause(seconds * 1000);
  const share = (100 * (daemon.cpuMs() - cpu)) / (performance.now() - started);
  row(
    `idle CPU, ${label}`,
    `${share.toFixed(2)} %`,
    `over ${seconds} s; ${daemon.mebibytes().toFixed(0)} MiB, ${daemon.watches()} watches`,
  );
}

/** Starts each program five times, in turns. */
async function restartRows(machine, folder) {
  const parcel = (ignore) => () => {
    const script = `require(process.argv[1]).subscribe(process.argv[2], () => {}, ${JSON.stringify({ backend: 'inotify', ignore })}).then(() => console.log('ready'))`;
    return machine.start(['-e', script, path.resolve(options.parcel), folder], /ready/);
  };
  const starts = [() => machine.daemon(), ...(options.parcel && folder ? [PARCEL_IGNORES, []].map(parcel) : [])];
  const times = starts.map(() => []);
  for (let round = 0; round < 5; round++) {
    for (const [index, start] of starts.entries()) {
      const started = await start();
      times[index].push(started.readyMs);
      await started.stop();
    }
  }
  const [own, ...others] = times.map(median);
  row('daemon restart to ready', ms(own));
  for (const [index, time] of others.entries()) {
    const label = `@parcel/watcher to ready, ${index === 0 ? 'the same folders' : 'ignoring nothing'}`;
    row(label, ms(time), `ours is ${(own / time).toFixed(2)} x`);
  }
}

async function daemonRows(machine, folder) {
  await (await machine.daemon()).stop();
  await restartRows(machine, folder);
  const daemon = await machine.daemon();
  await pause(15_000);
  const bare = await machine.start(['-e', "console.log('ready'); setInterval(() => {}, 1e6)"], /ready/);
  row(
    'daemon memory, settled',
    `${daemon.mebibytes().toFixed(0)} MiB`,
    `${daemon.watches()} inotify watches; an idle Node takes ${bare.mebibytes().toFixed(0)}`,
  );
  await bare.stop();
  machine.againstNode('status, daemon up', ['agentsync', 'status']);
  return daemon;
}

async function newSourceRow(label, repository, depth) {
  const files = execFileSync('git', ['ls-files'], { cwd: repository, encoding: 'utf8', maxBuffer: 2 ** 28 }).split(
    '\n',
  );
  const folders = files.map((file) => path.join(repository, path.dirname(file))).sort((a, b) => b.length - a.length);
  const isAtDepth = (each) => !depth || path.relative(repository, each).split('/').length === depth;
  const folder = folders.find((each) => isAtDepth(each) && !fs.existsSync(path.join(each, 'GEMINI.md')));
  fs.writeFileSync(path.join(folder, 'AGENTS.md'), 'New.\n');
  row(label, ms(await until(() => fs.existsSync(path.join(folder, 'GEMINI.md')), 20)));
}

const SUITES = {
  async sync(machine) {
    const fleet = fleetOn(machine);
    syncRows(machine, fleet, options.peer && peerLoop(machine));
    const repositories = bySize(repositoriesIn(fleet));
    const cwd = repositories[repositories.length >> 1];
    for (const args of [
      ['sync', '.'],
      ['explain'],
      ['check'],
      ['status', '.'],
      ['fix', '.', '--dry-run'],
      ['log'],
      ['tools'],
      ['config', 'get'],
      ['--help'],
    ]) {
      machine.againstNode(`${args.join(' ')}, median repository`, ['agentsync', ...args], { cwd });
    }
    machine.againstNode('explain, largest repository', ['agentsync', 'explain'], { cwd: repositories.at(-1) });

    machine.time(['agentsync', 'hook', 'install']);
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      session_id: 'bench',
      cwd,
      tool_name: 'Read',
      tool_input: { file_path: `${cwd}/.gitignore` },
    });
    const plugin = path.join(machine.home, '.claude/skills/agentsync-hook');
    const hook = JSON.parse(fs.readFileSync(`${plugin}/hooks/hooks.json`, 'utf8')).hooks.PreToolUse[0].hooks[0].command;
    machine.againstNode(
      'hook with nothing to add',
      ['sh', '-c', hook],
      { cwd, input, env: { ...machine.env, CLAUDE_PLUGIN_ROOT: plugin } },
      41,
    );
    machine.time(['agentsync', 'hook', 'install', '--tool', 'codex']);
    const [{ command }] = JSON.parse(fs.readFileSync(`${machine.home}/.codex/hooks.json`, 'utf8')).hooks.SessionStart[0]
      .hooks;
    const start = JSON.stringify({ hook_event_name: 'SessionStart', source: 'startup', session_id: 'bench', cwd });
    machine.againstNode('hook at a start, nothing to add', ['sh', '-c', command], { cwd, input: start }, 41);
    fs.writeFileSync(`${cwd}/AGENTS.local.md`, 'My database is on port 5544.\n');
    machine.againstNode('hook at a start, private text', ['sh', '-c', command], { cwd, input: start }, 41);
    fs.rmSync(`${cwd}/AGENTS.local.md`);
    if (fs.existsSync(`${machine.state}/log/hook.jsonl`)) throw new Error('the hook failed');
    for (const args of [['check', fleet], ['clean']])
      row(`${args[0]}, whole fleet`, ms(machine.time(['agentsync', ...args])));
  },

  async daemon(machine) {
    const fleet = fleetOn(machine);
    const all = bySize(repositoriesIn(fleet));
    const repositories = all.slice(all.length >> 1);
    for (const repository of all) fs.utimesSync(`${repository}/.git/index`, 1, 1);
    machine.configure({ strategies: { gemini: 'copy' } });
    machine.time(['agentsync', 'sync']);
    const daemon = await daemonRows(machine, fleet);

    await idleRow('none used for a day', daemon, Number(options.idle));
    // Of every size.
    for (let n = 0; n < 8; n++)
      git(all[Math.floor(((n + 0.5) * all.length) / 8)], 'commit', '--quiet', '--allow-empty', '--message=work');
    await pause(15_000);
    await idleRow('eight in use', daemon, Math.min(200, Number(options.idle)));
    await editRows(daemon, repositories.slice(0, 20), Number(options.edits));
    git(repositories[5], 'commit', '--quiet', '--all', '--message=work');
    await pause(1500);
    await newSourceRow('new deep source, repository in use', repositories[5]);

    const before = daemon.cpuMs();
    writePackages(repositories[1], 20_000);
    await pause(1000);
    row("daemon's CPU during an install of 20,000 packages", ms(daemon.cpuMs() - before));
    await daemon.stop();
  },

  async 'all-tools'(machine) {
    const { tools } = JSON.parse(execFileSync(process.execPath, [COMMAND, 'tools', '--json'], { env: machine.env }));
    machine.configure({ tools: tools.map(({ id }) => id) });
    const fleet = fleetOn(machine);
    syncRows(machine, fleet);
    machine.againstNode('explain', ['agentsync', 'explain'], { cwd: repositoriesIn(fleet)[0] });
    await (await daemonRows(machine)).stop();
  },

  async 'all-kinds'(machine) {
    const tools = ['claude@2.1.358', 'codex', 'gemini', 'copilot', 'opencode'];
    machine.configure({ tools, skills: true, mcp: true, commands: true, subagents: true });
    const fleet = fleetOn(machine);
    const repositories = bySize(repositoriesIn(fleet));
    repositories.forEach(addEveryKind);
    syncRows(machine, fleet);
    row('approve, whole fleet', ms(machine.time(['agentsync', 'approve', fleet, '--yes'])));
    for (const repository of repositories) fs.accessSync(`${repository}/.codex/config.toml`);
    machine.againstNode('explain, median repository', ['agentsync', 'explain'], {
      cwd: repositories[repositories.length >> 1],
    });
    await (await daemonRows(machine)).stop();
  },

  async many(machine) {
    makeFleet(`${machine.home}/code`, { repositories: 2000, seed, medianFolders: 7 });
    syncRows(machine, `${machine.home}/code`);
    await (await daemonRows(machine)).stop();
  },

  async large(machine) {
    const [cwd, small] = ['large', 'small'].map((name) => `${machine.home}/code/${name}`);
    const sources = makeRepository(cwd, generator(seed), { folders: 50_000, sources: 500 });
    const twinned = sources.filter((_, index) => index % 10 === 9);
    addTwins(cwd, twinned);
    addTwins(small, makeRepository(small, generator(seed), { folders: 70, sources: 1 }));
    machine.configure({ strategies: { gemini: 'copy' } });
    syncRows(machine, cwd);
    machine.againstNode('explain', ['agentsync', 'explain'], { cwd }, 3);
    const daemon = await daemonRows(machine);
    await scalingRows(daemon, small, { copied: sources.filter((each) => !twinned.includes(each)), twinned });
    await newSourceRow('new source three folders down, repository in use', cwd, 3);
    await pause(10_000);
    await newSourceRow('new deep source, repository in use', cwd);
    git(cwd, 'commit', '--quiet', '--all', '--message=work');
    git(cwd, 'switch', '--quiet', '--orphan', 'empty');
    await until(() => !fs.existsSync(`${cwd}/GEMINI.md`), 20);
    const before = daemon.cpuMs();
    git(cwd, 'switch', '--quiet', 'main');
    row(
      'checkout of 150,000 files to bridges in place',
      ms(await until(() => fs.existsSync(`${cwd}/GEMINI.md`), 20)),
      `${ms(daemon.cpuMs() - before)} of CPU`,
    );
    await daemon.stop();
  },

  async log(machine) {
    makeRepository(`${machine.home}/code`, generator(seed), { folders: 1, sources: 1 });
    machine.time(['agentsync', 'sync']);
    const file = `${machine.state}/log/changes.jsonl`;
    const old = `${fs
      .readFileSync(file, 'utf8')
      .split('\n')[0]
      .replace(/"time":"\d{4}/, '"time":"2020')}\n`.repeat(10_000);
    for (let n = 0; n < 100; n++) fs.appendFileSync(file.replace('.jsonl', `.${1000 + (n >> 2)}.jsonl`), old);
    for (const args of [[], ['--since', '1h'], ['--repo', 'elsewhere'], ['--json']])
      machine.againstNode(`log ${args.join(' ')}, a million lines`, ['agentsync', 'log', ...args], {}, 3);
  },
};

for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  console.log(`\n${name}`);
  const machine = new Machine({ tools: TOOLS, workspaces: ['~/code'] });
  try {
    await SUITES[name](machine);
  } finally {
    machine.dispose();
  }
}
