// Where every tool's hook starts: `agentsync hook run` without the command line around it.
import { readFileSync, writeSync } from 'node:fs';
import { orNothing } from '../basics/errors.ts';
import { answer, callerNamed } from './answer.ts';

/** Opening the stream takes a tenth of a run, so it gets only what the pipe has no room for. */
function send(reply: string): void {
  const bytes = Buffer.from(reply);
  const rest = bytes.subarray(orNothing(() => writeSync(1, bytes)));
  // A closed pipe means that the tool has moved on.
  if (rest.length > 0) process.stdout.on('error', () => {}).write(rest);
}

const caller = callerNamed(process.argv[2] ?? '1');
const { toolId } = caller;
const start = process.env.AGENTSYNC_SERVES;
if (start && toolId) void import('./server.ts').then(({ serve }) => serve(toolId, start));
else void answer(() => readFileSync(0, 'utf8'), caller).then(send);
