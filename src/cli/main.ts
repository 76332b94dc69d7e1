import { causeOf, codeOf, Refusal } from '../basics/errors.ts';
import { printError, writeOut } from './output.ts';

function exitCodeFor(error: unknown): number {
  const { path } = error as NodeJS.ErrnoException;
  if (error instanceof Refusal) printError(error.message);
  else if (codeOf(error) && path) printError(`${path}: ${causeOf(error)}.`);
  else throw error;
  return error instanceof Refusal ? error.exitCode : 1;
}

async function run(args: readonly string[]): Promise<void> {
  const [first] = args;
  if (first === '--side-process' && process.send)
    return (await import('../sync/fleet/side-process-main.ts')).serveParent();
  if (first === '--trials' && process.send) return (await import('../advice/background.ts')).tryForParent();
  const relayed =
    first === 'status' && args.length === 1 && (await (await import('./status/relay.ts')).relayedStatus());
  if (relayed) writeOut(relayed);
  else await (await import('./program.ts')).runProgram(args);
}

run(process.argv.slice(2)).catch((error: unknown) => {
  process.exitCode = exitCodeFor(error);
});
