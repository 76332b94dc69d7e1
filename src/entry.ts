#!/usr/bin/env node
// Where the command and the hook both start. An old Node must be able to run this file, so the build lowers it to ES2015.
import { engines } from '../package.json';
import { boot } from './cli/boot.ts';

/** The file of the program, set by the build. */
declare const PROGRAM: string;

if (Number(process.versions.node.split('.')[0]) < Number(engines.node.slice(2))) {
  console.error(
    `agentsync: Node ${engines.node.slice(2)} or later is needed, but ${process.execPath} is ${process.version}.`,
  );
  process.exit(1);
}
boot(PROGRAM);
