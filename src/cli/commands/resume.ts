import type { Command } from 'commander';
import { ask } from '../../daemon/control.ts';
import { setPaused } from '../../state/pause.ts';
import { currentPlaces } from '../../state/places.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { print, printJson } from '../output.ts';

async function resume({ json }: { json?: boolean }): Promise<number> {
  const places = currentPlaces();
  setPaused(places, false);
  await ask(places, 'refresh');
  if (json) printJson({ paused: false });
  else print('Resumed.');
  return 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['resume'])).action(exitingWith(resume));
}
