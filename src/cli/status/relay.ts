// A plain `status` has the daemon write its text. The daemon has the code loaded and the projects in hand, so the
// command stays quick whatever the size of the fleet. relay-server.ts is the other end.

import { exchange } from '../../daemon/socket.ts';
import { VERSION } from '../../installation.ts';
import { currentPlaces } from '../../state/places.ts';
import { OWN_SCREEN } from '../output.ts';

/** The text stands between two of these, so that one cut short is not taken for the whole. */
export const TEXT_MARK = '\0';
const PATIENCE_MS = 1000;

/** Undefined if the command has to work it out. */
export async function relayedStatus(): Promise<string | undefined> {
  const places = currentPlaces();
  const asker = { version: VERSION, places, env: process.env, screen: OWN_SCREEN };
  const [, text, end] = (await exchange(places, JSON.stringify(asker), PATIENCE_MS))?.split(TEXT_MARK) ?? [];
  return end === undefined ? undefined : text;
}
