import { createHash } from 'node:crypto';

export const DIGEST_PATTERN = '[0-9a-f]{24}';

export function digest(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex').slice(0, 24);
}
