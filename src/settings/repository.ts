// A repository's own settings, which the team shares.

import { Refusal } from '../basics/errors.ts';
import { child } from '../basics/paths.ts';
import { REPOSITORY_SETTINGS } from '../scopes/repository.ts';
import type { Files } from '../snapshot/world.ts';
import { type RepositorySettings, repositorySchema, validated } from './schema.ts';
import { parseJson } from './settings.ts';

function parseRepositorySettings(text: string): RepositorySettings {
  const settings = validated(repositorySchema, REPOSITORY_SETTINGS, parseJson(REPOSITORY_SETTINGS, text));
  if (settings.commit && !settings.tools?.length)
    throw new Refusal(`${REPOSITORY_SETTINGS}: "commit" needs a "tools" list, such as ["claude", "gemini"].`);
  return settings;
}

export function repositorySettings(disk: Files, root: string): RepositorySettings {
  const entry = disk.entry(child(root, REPOSITORY_SETTINGS));
  if (entry.kind === 'absent' || disk.list(root).length === 0) return {};
  if (entry.kind === 'file' && !entry.bytes) return parseRepositorySettings(entry.text);
  throw new Refusal(`${REPOSITORY_SETTINGS} is not a regular UTF-8 file.`);
}
