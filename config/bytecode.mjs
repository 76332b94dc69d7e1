// Saves the bytecode that src/cli/boot.ts starts from. Loading it all costs more than compiling the rare parts when
// needed, so it holds just what a rehearsal of the everyday commands compiles. The build runs this in a scratch HOME.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { Script } from 'node:vm';

const [, , filename] = process.argv;
const script = new Script(readFileSync(filename, 'utf8'));
const main = script.runInThisContext();

mkdirSync('.config/agentsync', { recursive: true });
writeFileSync('.config/agentsync/config.json', '{"workspaces": ["~/code"], "tools": ["claude@2.1.271", "gemini"]}');
execFileSync('git', ['init', '--quiet', 'code/shop']);
writeFileSync('code/shop/AGENTS.md', 'Be brief.\n');

for (const command of ['sync', 'sync', 'sync', 'explain code/shop', 'status', 'check', 'log']) {
  // A pass is cached only once the files are a clock tick old.
  await pause(40);
  process.argv.splice(2, Number.POSITIVE_INFINITY, ...command.split(' '));
  main(createRequire(filename), dirname(filename));
  await once(process, 'beforeExit');
}
writeFileSync(filename.replace(/cjs$/, 'bytecode'), script.createCachedData());
