// What a command can ask the daemon.

import * as z from 'zod/mini';
import { orNothing } from '../basics/errors.ts';
import { servedSchema } from '../settings/session.ts';
import type { Places } from '../state/places.ts';
import { statusSchema } from '../sync/report.ts';
import { exchange } from './socket.ts';

const daemonSchema = z.object({
  pid: z.number(),
  version: z.string(),
  /** The first pass is done and the watches are live. */
  ready: z.boolean(),
  startedAt: z.string(),
  /** Started by launchd or systemd. */
  managed: z.boolean(),
  roots: z.array(z.string()),
  served: servedSchema,
  settingsError: z.optional(z.string()),
  watchError: z.optional(z.string()),
  /** Of the first pass over each project, until `ready`. */
  progress: z.optional(z.object({ done: z.number(), total: z.number() })),
  repos: z.array(statusSchema),
});

export type DaemonStatus = z.infer<typeof daemonSchema>;

/** `refresh` makes the daemon look at everything again, without waiting for it. In a pause, the answer means that it has stopped writing. */
export type Request = 'status' | 'refresh' | 'stop';

export type Answer = DaemonStatus | 'absent' | 'hung';

const PATIENCE_MS = 5000;

export async function ask(places: Places, request: Request, patience: number = PATIENCE_MS): Promise<Answer> {
  const reply = await exchange(places, request, patience);
  const status: unknown = orNothing(() => JSON.parse(reply ?? ''));
  if (z.validate(daemonSchema, status)) return status;
  // Something that answers nonsense is there, but of no use.
  return reply === undefined || reply.endsWith('\n') ? 'hung' : 'absent';
}

/** Tells a running daemon that a command has changed something it cannot see by watching. */
export async function nudge(places: Places): Promise<void> {
  await ask(places, 'refresh', 200);
}
