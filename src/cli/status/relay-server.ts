// Writes, in the daemon, what `status` would print for the process that asks.

import * as z from 'zod/mini';
import { orNothing } from '../../basics/errors.ts';
import type { DaemonStatus } from '../../daemon/control.ts';
import { VERSION } from '../../installation.ts';
import { variablesIn } from '../../settings/detection.ts';
import { type Session, selectionIn } from '../../settings/session.ts';
import { readSettings } from '../../settings/settings.ts';
import { forScreen } from '../output.ts';
import { statusLines } from './lines.ts';
import { TEXT_MARK } from './relay.ts';
import { daemonsAdvice, ownStanding, unwatchedRoots } from './standing.ts';

const askerSchema = z.object({
  version: z.literal(VERSION),
  places: z.object({ settingsFile: z.string() }),
  env: z.record(z.string(), z.string()),
  screen: z.object({ colourful: z.boolean(), columns: z.optional(z.number()) }),
});

function textFor(request: string, own: Session, daemon: DaemonStatus): string | undefined {
  const { places, env, screen } = askerSchema.parse(JSON.parse(request));
  if (env.HOME !== process.env.HOME || places.settingsFile !== own.places.settingsFile) return undefined;
  // The settings may have changed a moment ago, and the shell's variables say where the tools' hooks are.
  const machine = { ...own.machine, env: variablesIn(env, own.catalogue) };
  const session = { ...own, settings: readSettings(places.settingsFile), machine };
  // A mistake in the shell's list of tools is for the command to report.
  selectionIn(session.settings, env);
  if (unwatchedRoots(session, daemon).length > 0) return undefined;
  const standing = { ...ownStanding(session, daemon), served: daemon.served, advice: daemonsAdvice(session, daemon) };
  return `${TEXT_MARK}${forScreen(screen, () => statusLines(own.places.home, standing)).join('\n')}\n${TEXT_MARK}`;
}

/** Undefined for any other request, and wherever the command would see more than the daemon does. */
export function statusForAsker(request: string, session: Session, daemon: DaemonStatus): string | undefined {
  return orNothing(() => textFor(request, session, daemon));
}
