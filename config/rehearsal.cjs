// Loaded before each command of the rehearsal in bytecode.mjs. It adds what the command compiles to ~/bytecode.
const { existsSync, readFileSync, writeFileSync } = require('node:fs');
const { basename, join } = require('node:path');
const vm = require('node:vm');

vm.Script = class extends vm.Script {
  constructor(source, { filename }) {
    const file = join(process.env.HOME, 'bytecode', `${basename(filename)}.bytecode`);
    super(source, { filename, cachedData: existsSync(file) ? readFileSync(file) : undefined });
    process.on('exit', () => writeFileSync(file, this.createCachedData()));
  }
};
process.setMaxListeners(0);
