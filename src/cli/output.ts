// All that the commands print goes through here. `paint` and `paragraph` make any text safe for a terminal.
import { fstatSync, writeSync } from 'node:fs';
import { styleText } from 'node:util';
import { codeOf } from '../basics/errors.ts';
import { isWithin } from '../basics/paths.ts';
import { sleep } from '../basics/sleep.ts';
import { printable, wrapped } from '../wording/printable.ts';

export type Colour = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'cyan';

// Opening process.stdout loads Node's networking, which output to a pipe or a file can do without.
export const isTerminal: boolean = fstatSync(1).isCharacterDevice() && process.stdout.isTTY === true;
const { NO_COLOR, FORCE_COLOR, TERM, COLUMNS } = process.env;

export interface Screen {
  colourful: boolean;
  /** Piped output has none, and is not wrapped, so that it can be searched. */
  columns?: number;
}

export const OWN_SCREEN: Screen = {
  colourful: !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTerminal && TERM !== 'dumb'),
  get columns(): number | undefined {
    return Number(COLUMNS) || (isTerminal && process.stdout.columns) || undefined;
  },
};

let screen = OWN_SCREEN;

/** Lays text out for another process's terminal. */
export function forScreen<T>(other: Screen, layOut: () => T): T {
  screen = other;
  try {
    return layOut();
  } finally {
    screen = OWN_SCREEN;
  }
}

/** Synchronous, so that nothing is lost at exit. A closed pipe ends the command quietly. */
function emit(descriptor: 1 | 2, text: string): void {
  for (let rest: Buffer = Buffer.from(text); rest.length > 0;) {
    try {
      rest = rest.subarray(writeSync(descriptor, rest));
    } catch (error) {
      if (codeOf(error) === 'EAGAIN') sleep(1);
      else if (codeOf(error) === 'EPIPE' && descriptor === 1 && endsWithPipe) process.exit();
      else return;
    }
  }
}

let endsWithPipe = true;

/** For a command whose work matters more than its output. */
export function outliveClosedPipe(): void {
  endsWithPipe = false;
}

export function writeOut(text: string): void {
  emit(1, text);
}

export function print(...lines: readonly string[]): void {
  if (lines.length > 0) emit(1, `${lines.join('\n')}\n`);
}

export function printError(message: string): void {
  emit(2, `agentsync: ${printable(message)}\n`);
}

export function jsonLine(value: unknown): string {
  return printable(JSON.stringify(value));
}

export function printJson(value: unknown): void {
  print(JSON.stringify(value, undefined, 2).split('\n').map(printable).join('\n'));
}

export function paint(colour: Colour | undefined, text: string): string {
  return colour && screen.colourful ? styleText(colour, printable(text), { validateStream: false }) : printable(text);
}

export function width(): number {
  return screen.columns ?? Number.POSITIVE_INFINITY;
}

/** Wrapped to the terminal. `lead`, already painted, stands in the indent of the first line. */
export function paragraph(text: string, indent = 0, colour?: Colour, lead: string = ' '.repeat(indent)): string[] {
  return wrapped(printable(text), Math.max(20, width() - indent)).map(
    (line, index) => (index === 0 ? lead : ' '.repeat(indent)) + paint(colour, line),
  );
}

export function shortPath(home: string, path: string): string {
  return home !== '/' && isWithin(home, path) ? `~${path.slice(home.length)}` : path;
}
