import { memoised } from '../basics/collections.ts';
import { digest } from '../basics/digest.ts';
import { readText } from '../files/disk.ts';
import type { Places } from './places.ts';

/** Tells this installation from a container's or another user's, and outlives the loss of its state folder. */
export const installationId: (places: Places) => string = memoised(({ state }) =>
  digest(`${readText('/etc/machine-id')} ${state}`).slice(0, 8),
);
