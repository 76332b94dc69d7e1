// Helpers for absolute, normalised paths. They skip node:path's normalising, which dominates hot loops.

export function child(folder: string, name: string): string {
  return folder === '/' ? `/${name}` : `${folder}/${name}`;
}

export function parentOf(path: string): string {
  return path.slice(0, path.lastIndexOf('/')) || '/';
}

export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** True for the folder itself too. */
export function isWithin(folder: string, path: string): boolean {
  return path.startsWith(folder) && (folder === '/' || path.length === folder.length || path[folder.length] === '/');
}

/** `path` as seen from `folder`: relative when inside it, otherwise unchanged. */
export function inside(folder: string, path: string): string {
  if (path === folder) return '.';
  return isWithin(folder, path) ? path.slice(folder === '/' ? 1 : folder.length + 1) : path;
}

/** The reverse of `inside`. */
export function absoluteIn(folder: string, name: string): string {
  return name.startsWith('/') ? name : child(folder, name);
}

/** Every folder from `top` down to `bottom`, both included. */
export function chain(top: string, bottom: string): string[] {
  const folders = [bottom];
  for (let folder = bottom; folder !== top && folder !== '/';) {
    folder = parentOf(folder);
    folders.push(folder);
  }
  return folders.reverse();
}

/** At most `amount` of these folders, those nearest the top. */
export function shallowest(folders: readonly string[], amount: number): string[] {
  const byDepth = Map.groupBy(folders, (folder) => folder.split('/').length);
  return [...byDepth]
    .sort(([a], [b]) => a - b)
    .flatMap(([, level]) => level)
    .slice(0, amount);
}

export function expandHome(home: string, path: string): string {
  return path === '~' || path.startsWith('~/') ? home + path.slice(1) : path;
}

export function firstSegment(path: string): string {
  return path.includes('/') ? path.slice(0, path.indexOf('/')) : path;
}
