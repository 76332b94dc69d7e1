// Saves the bytecode that src/cli/boot.ts may not be allowed to save once the package is installed, and then trims it.
// Loading every function costs more than compiling the rare ones when needed, so a file that the everyday commands use
// keeps just what a rehearsal of them compiles.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempDisposableSync, readdirSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';

const COMMANDS = ['sync', 'sync', 'sync', 'explain code/shop', 'status', 'check', 'log', 'tools', '--help'];

export async function saveBytecode(dist) {
  execFileSync(process.execPath, [join(dist, 'agentsync.cjs'), '--version'], { env: {} });
  using home = mkdtempDisposableSync(join(tmpdir(), 'agentsync-build-'));
  const at = (path) => join(home.path, path);
  // Git's own folder, so that the rehearsal can run no other program.
  const env = { HOME: home.path, PATH: execFileSync('git', ['--exec-path'], { encoding: 'utf8' }).trim() };
  const rehearse = (program, args, input) =>
    execFileSync(process.execPath, ['--require', join(import.meta.dirname, 'rehearsal.cjs'), program, ...args], {
      cwd: home.path,
      env,
      input,
    });

  for (const folder of ['.config/agentsync', 'bytecode']) mkdirSync(at(folder), { recursive: true });
  writeFileSync(
    at('.config/agentsync/config.json'),
    '{"workspaces": ["~/code"], "tools": ["claude@2.1.271", "gemini"]}',
  );
  execFileSync('git', ['init', '--quiet', at('code/shop')], { env });
  for (const name of ['AGENTS.md', 'AGENTS.local.md']) writeFileSync(at(`code/shop/${name}`), `Mind ${name}.\n`);
  for (const command of COMMANDS) {
    // A pass is cached only once the files are a clock tick old.
    await pause(command === 'sync' ? 40 : 0);
    rehearse(join(dist, 'agentsync.cjs'), command.split(' '));
  }
  const start = { hook_event_name: 'SessionStart', source: 'startup', session_id: 'rehearsal', cwd: at('code/shop') };
  rehearse(join(dist, 'hook.cjs'), ['codex'], JSON.stringify(start));
  for (const saved of readdirSync(join(dist, 'bytecode')))
    cpSync(at('bytecode'), join(dist, 'bytecode', saved), { recursive: true });
}
