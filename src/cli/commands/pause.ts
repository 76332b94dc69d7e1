import type { Command } from 'commander';
import { Refusal } from '../../basics/errors.ts';
import { ask } from '../../daemon/control.ts';
import { setPaused } from '../../state/pause.ts';
import { currentPlaces } from '../../state/places.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { print, printJson } from '../output.ts';

async function pause({ json }: { json?: boolean }): Promise<number> {
  const places = currentPlaces();
  setPaused(places, true);
  if ((await ask(places, 'refresh')) === 'hung')
    throw new Refusal(
      'The pause is set, but the daemon does not answer, and may yet finish a write that it has begun.',
      1,
    );
  if (json) printJson({ paused: true });
  else print('Paused. The daemon writes nothing until `agentsync resume`.');
  return 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['pause'])).action(exitingWith(pause));
}
