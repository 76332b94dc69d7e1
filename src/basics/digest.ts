import { sha256 as scriptedSha256 } from '@noble/hashes/sha2.js';

export const DIGEST_PATTERN = '[0-9a-f]{24}';
const LENGTH = 24;
/** To hash this many in script takes a fraction of what loading node:crypto does. */
const SCRIPTED_NAMES = 16;

let names = 0;

export function sha256(content: string | Uint8Array): string {
  return process.getBuiltinModule('node:crypto').hash('sha256', content);
}

export function digest(content: string | Uint8Array): string {
  return sha256(content).slice(0, LENGTH);
}

/** The same, and quicker in a command that hashes nothing but a few short texts. */
export function digestOfName(name: string): string {
  return ++names > SCRIPTED_NAMES ? digest(name) : scriptedSha256(Buffer.from(name)).toHex().slice(0, LENGTH);
}
