// Loads the files of dist/lib from saved bytecode, each when it is first needed.
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { Script } from 'node:vm';
import { causeOf, orNothing } from '../basics/errors.ts';

/** Tells this release's bytecode from any that an earlier one left. Set by the build. */
declare const BUILD: string;

const dist = import.meta.dirname;

/** Not an exception: a parser that is missing would pass for a file that it cannot parse. Any pass is safe to interrupt. */
function sourceOf(name: string): string {
  try {
    return readFileSync(`${dist}/lib/${name}`, 'utf8');
  } catch (error) {
    console.error(`agentsync: ${dist}/lib/${name}: ${causeOf(error)}. Start agentsync again, or install it again.`);
    return process.exit(1);
  }
}

function scriptOf(name: string, filename: string, cachedData?: Buffer): Script {
  const wrapped = `(function (exports, require, module, __filename, __dirname) {${sourceOf(name)}\n})`;
  return new Script(wrapped, { filename, cachedData });
}

function compileEveryFunction(name: string): Buffer {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-lazy');
  // Under the file's own path, V8 would hand back what it has already compiled.
  const whole = scriptOf(name, name);
  setFlagsFromString('--lazy');
  return whole.createCachedData();
}

function saveBytecode(folder: string, program: string): void {
  // Bytecode made under V8 flags serves only runs with the same flags.
  if (process.env.NODE_OPTIONS || process.execArgv.length > 0) return;
  mkdirSync(folder, { recursive: true });
  accessSync(folder, constants.W_OK);
  const staged = `${folder}/${process.pid}.tmp`;
  const others = readdirSync(`${dist}/lib`).filter((name) => name.endsWith('.cjs') && name !== program);
  try {
    // The program's own goes last, since it stands for them all.
    for (const name of [...others, program]) {
      writeFileSync(staged, compileEveryFunction(name), { flush: true });
      renameSync(staged, `${folder}/${name}.bytecode`);
    }
  } finally {
    rmSync(staged, { force: true });
  }
}

export function boot(program: string): void {
  // V8 accepts bytecode from another build of Node and may then crash, so each build has a folder of its own.
  const { size, mtimeMs } = statSync(process.execPath);
  const saved = `${dist}/bytecode/${BUILD}-${process.version}-${size}-${Math.trunc(mtimeMs)}`;
  const modules = new Map<string, { exports: unknown }>();

  const load = (request: string): unknown => {
    if (!request.startsWith('./')) return process.getBuiltinModule(request);
    const name = request.slice(2);
    const known = modules.get(name);
    if (known) return known.exports;
    const bytecode = orNothing(() => readFileSync(`${saved}/${name}.bytecode`));
    const filename = `${dist}/lib/${name}`;
    const script = scriptOf(name, filename, bytecode);
    if (name === program && script.cachedDataRejected !== false) orNothing(() => saveBytecode(saved, program));
    const module = { exports: {} };
    modules.set(name, module);
    script.runInThisContext()(module.exports, load, module, filename, dist);
    return module.exports;
  };
  load(`./${program}`);
}
