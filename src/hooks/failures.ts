import { currentPlaces } from '../state/places.ts';

/** A hook must not disturb its tool, so what goes wrong is only logged. */
export async function logFailure(error: unknown): Promise<void> {
  const { diagnostics } = await import('../state/loggers.ts');
  diagnostics(currentPlaces(), 'hook').error({ error: String(error) });
}
