import { sha256 as scriptedSha256 } from '@noble/hashes/sha2.js';

export const DIGEST_PATTERN = '[0-9a-f]{24}';

/** Many commands hash no more than this, which in script takes a fraction of what loading node:crypto does. */
let scriptedBytesLeft = 4096;
const BLOCK_BYTES = 64;

export function sha256(content: string | Uint8Array): string {
  scriptedBytesLeft -= content.length + BLOCK_BYTES;
  return scriptedBytesLeft > 0
    ? scriptedSha256(Buffer.from(content)).toHex()
    : process.getBuiltinModule('node:crypto').hash('sha256', content);
}

export function digest(content: string | Uint8Array): string {
  return sha256(content).slice(0, 24);
}
