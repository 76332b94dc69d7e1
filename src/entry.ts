#!/usr/bin/env node
// Where the command and the hook both start. Node 4 must be able to run this file, so it has no declarations.
import { engines } from '../package.json';

/** The file of the program, set by the build. */
declare const PROGRAM: string;

if (Number(process.versions.node.split('.')[0]) < Number(engines.node.slice(2))) {
  console.error(
    `agentsync: Node ${engines.node.slice(2)} or later is needed, but ${process.execPath} is ${process.version}.`,
  );
  process.exit(1);
}
require('./boot.cjs').boot(PROGRAM);
