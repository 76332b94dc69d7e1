// Finds and runs the system's own programs.
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { causeOf, Refusal } from '../basics/errors.ts';

export interface Outcome {
  /** Null when it could not be run, or did not finish. */
  status: number | null;
  complaint: string;
}

const TIMEOUT_MS = 60_000;

export function shellFolders(): string[] {
  return (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
}

export function findProgram(name: string): string | undefined {
  return shellFolders()
    .map((folder) => join(folder, name))
    .find((path) => existsSync(path));
}

export function run(program: string, ...args: string[]): Outcome {
  // Required here, because `status` loads this file and seldom runs anything.
  const { spawnSync } = process.getBuiltinModule('node:child_process');
  const { status, stderr, error } = spawnSync(program, args, {
    encoding: 'utf8',
    stdio: ['ignore', 'ignore', 'pipe'],
    timeout: TIMEOUT_MS,
  });
  const said = error ? causeOf(error) : stderr.trim().split('\n', 1)[0] || `exit code ${status}`;
  return { status, complaint: `\`${[program, ...args].join(' ')}\` failed: ${said}` };
}

export function insist({ status, complaint }: Outcome): void {
  if (status !== 0) throw new Refusal(complaint, 1);
}

/** Returns whether `isDone` came true in time. */
export async function pollUntil(isDone: () => boolean | Promise<boolean>, patience: number): Promise<boolean> {
  const deadline = Date.now() + patience;
  while (!(await isDone())) {
    if (Date.now() > deadline) return false;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  return true;
}
