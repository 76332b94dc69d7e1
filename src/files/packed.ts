// The caches' long lists of paths and their stamps. As two short strings they are far quicker to parse and to check than
// their items, and a sweep holds only one path at a time.

import * as z from 'zod/mini';

export const packedSchema = z.object({
  /** Of each path, what it does not share with the one before. */
  endings: z.string(),
  /** In base64, for each path: its stamp, the length of what it shares, and that of its ending. */
  numbers: z.string(),
});

export type Packed = z.infer<typeof packedSchema>;

const [STAMP, SHARED, ENDING, ENTRY_BYTES] = [0, 8, 10, 12];

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

export function pack(stamps: ReadonlyMap<string, number>): Packed {
  const numbers = new DataView(new ArrayBuffer(stamps.size * ENTRY_BYTES));
  let previous = '';
  const endings = Array.from(stamps, ([path, stamp], index) => {
    const [at, shared] = [index * ENTRY_BYTES, sharedLength(previous, path)];
    numbers.setFloat64(at + STAMP, stamp);
    numbers.setUint16(at + SHARED, shared);
    numbers.setUint16(at + ENDING, path.length - shared);
    previous = path;
    return path.slice(shared);
  });
  return { endings: endings.join(''), numbers: Buffer.from(numbers.buffer).toString('base64') };
}

/** Each path is given with `prefix` before it. */
export function everyPacked(packed: Packed, test: (path: string, stamp: number) => boolean, prefix = ''): boolean {
  const { buffer, byteOffset, length } = Buffer.from(packed.numbers, 'base64');
  const numbers = new DataView(buffer, byteOffset, length);
  let [path, start] = [prefix, 0];
  for (let at = 0; at + ENTRY_BYTES <= length; at += ENTRY_BYTES) {
    const end = start + numbers.getUint16(at + ENDING);
    path = path.slice(0, prefix.length + numbers.getUint16(at + SHARED)) + packed.endings.slice(start, end);
    if (!test(path, numbers.getFloat64(at + STAMP))) return false;
    start = end;
  }
  // One that was cut short must not pass for a shorter list.
  return start === packed.endings.length;
}

/** Empty if it is damaged. */
export function unpack(packed: Packed): Map<string, number> {
  const stamps = new Map<string, number>();
  return everyPacked(packed, (path, stamp) => Boolean(stamps.set(path, stamp))) ? stamps : new Map();
}
