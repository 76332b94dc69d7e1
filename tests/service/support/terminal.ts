import { stripVTControlCharacters } from 'node:util';
import { expect } from 'vitest';
import { eventually } from '../../support/sandbox.ts';

/** Node cannot open a terminal by itself, so the command is told that its pipes are one. */
const PRETEND = `
  require('node:tty').isatty = require('node:fs').Stats.prototype.isCharacterDevice = () => true;
  process.stdout.isTTY = true;`;

/** Starts agentsync as if a person were at the keys. */
export function converse(box, ...args) {
  box.base.write({ 'terminal.cjs': PRETEND });
  const { env } = box;
  box.env = { ...env, NODE_OPTIONS: `--require ${JSON.stringify(box.base.path('terminal.cjs'))}` };
  const child = box.spawn(...args);
  box.env = env;
  const screen = () => stripVTControlCharacters(child.output);
  let seen = 0;
  return {
    screen,
    async answer(question, keys) {
      await eventually(() => expect(screen().slice(seen)).toContain(question));
      seen = screen().length;
      child.stdin.write(keys);
    },
    exitCode() {
      // Unlike a terminal, an open pipe keeps a process alive.
      child.stdin.end();
      return child.exited;
    },
  };
}
