import { sha256 as scriptedSha256 } from '@noble/hashes/sha2.js';

export const DIGEST_PATTERN = '[0-9a-f]{24}';
const LENGTH = 24;

export function sha256(content: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', content);
}

export function digest(content: string | Uint8Array): string {
  return sha256(content).slice(0, LENGTH);
}

/** The same for a short text. Loading node:crypto would be a third of a command that hashes only such. */
export function digestOfName(name: string): string {
  return scriptedSha256(Buffer.from(name)).toHex().slice(0, LENGTH);
}
