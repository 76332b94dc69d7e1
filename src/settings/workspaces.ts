// The configured workspaces. A hook reads them alone, so that it starts quickly and outlasts a fault in another setting.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { orNothing } from '../basics/errors.ts';
import { expandHome } from '../basics/paths.ts';
import { asStrings, valueAt } from '../formats/settings/files.ts';
import { withoutBom } from '../formats/text.ts';
import type { Places } from '../state/places.ts';

export function workspacePaths(home: string, written: readonly string[]): string[] {
  return written.map((folder) => resolve('/', expandHome(home, folder)));
}

export function readWorkspaces({ home, settingsFile }: Places): string[] {
  const settings = orNothing(() => JSON.parse(withoutBom(readFileSync(settingsFile, 'utf8'))));
  return workspacePaths(home, asStrings(valueAt(settings, 'workspaces')) ?? []);
}
