#!/usr/bin/env node
// Runs the bundle from the bytecode that the build made, which spares every command a third of its time.
// Another version of V8 rejects that bytecode and compiles the source as usual.
import { readFileSync } from 'node:fs';
import { Script } from 'node:vm';

const filename = `${import.meta.dirname}/main.cjs`;
const cachedData = readFileSync(`${import.meta.dirname}/main.bytecode`);
const main = new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext();
main(require, import.meta.dirname);
