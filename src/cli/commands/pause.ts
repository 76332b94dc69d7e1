import { nudge } from '../../daemon/control.ts';
import { setPaused } from '../../store/pause.ts';
import { currentPlaces } from '../../store/places.ts';
import { print, printJson } from '../output.ts';

async function announce(paused: boolean, { json }: { json?: boolean }): Promise<number> {
  const places = currentPlaces();
  setPaused(places, paused);
  // The answer also means that any pass under way has finished.
  await nudge(places);
  if (json) printJson({ paused });
  else print(paused ? 'Paused. The daemon writes nothing until `agentsync resume`.' : 'Resumed.');
  return 0;
}

export function pause(options: { json?: boolean }): Promise<number> {
  return announce(true, options);
}

export function resume(options: { json?: boolean }): Promise<number> {
  return announce(false, options);
}
