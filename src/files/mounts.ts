// The disks that can stop answering: network shares, FUSE, a virtual machine's host, memory sticks. Any call about a
// path on one may block the thread, so they are known from the table of mounts alone.

import { readFileSync } from 'node:fs';
import { orNothing } from '../basics/errors.ts';
import { isWithin } from '../basics/paths.ts';

const SLOW_TYPE =
  /fuse(?!ctl)|^(nfs\d?$|cifs|smb|afp|webdav|9p|virtiofs|drvfs|vboxsf|prl_fs|ceph|afs|lustre|autofs|vfat|exfat|msdos|ntfs)/;
const FRESH_MS = 30_000;

interface Mount {
  point: string;
  isSlow: boolean;
}

let table: { mounts: Mount[]; slow: string[]; readAt: number } | undefined;

/** As Linux lists them, or else as macOS does. Deepest first, and of two at one point the one on top. */
function readMounts(): Mount[] {
  const linux = orNothing(() => readFileSync('/proc/self/mounts', 'utf8'));
  const mac = (): string => {
    const { execFileSync } = process.getBuiltinModule('node:child_process');
    return execFileSync('/sbin/mount', { encoding: 'utf8', timeout: 2000, stdio: ['ignore', 'pipe', 'ignore'] });
  };
  const lines = linux?.matchAll(/^\S+ (\S+) (\S+)/gm) ?? orNothing(mac)?.matchAll(/ on (\/.*) \((\w+)[^(\n]*$/gm) ?? [];
  return Array.from(lines, ([, point = '', type = '']) => ({
    point: point.replace(/\\([0-7]{3})/g, (_, octal: string) => String.fromCharCode(Number.parseInt(octal, 8))),
    isSlow: SLOW_TYPE.test(type),
  }))
    .sort((a, b) => a.point.length - b.point.length)
    .reverse();
}

function currentTable(): NonNullable<typeof table> {
  if (!table || Math.abs(Date.now() - table.readAt) > FRESH_MS) {
    const mounts = readMounts();
    table = { mounts, slow: mounts.filter(({ isSlow }) => isSlow).map(({ point }) => point), readAt: Date.now() };
  }
  return table;
}

/** The mount point of the slow disk that `path` is on. */
export function slowDiskOf(path: string): string | undefined {
  const mount = currentTable().mounts.find(({ point }) => isWithin(point, path));
  return mount?.isSlow ? mount.point : undefined;
}

export function hasSlowDisks(): boolean {
  return currentTable().slow.length > 0;
}

export function slowDisksBelow(folder: string): string[] {
  return currentTable().slow.filter((point) => point !== folder && isWithin(folder, point));
}
