// The names that matter in a project, drawn from the kinds and the tools' data.

import { groupBy, memoised } from '../basics/collections.ts';
import { firstSegment } from '../basics/paths.ts';
import { PRIVATE_NAMES } from '../scopes/private-names.ts';
import { GENERATOR_FOLDERS, REPOSITORY_SETTINGS, ROOT_SOURCE_NAMES } from '../scopes/repository.ts';
import type { Location } from '../scopes/scope.ts';
import { isRuleRead, type Tool } from '../tools/tool.ts';
import { KINDS } from './index.ts';
import type { KindLocation } from './kind.ts';

export interface Vocabulary {
  /** Where a bridge can be. A path that several tools have in a project stands once. */
  locations: readonly (KindLocation & Location)[];
  /** The paths of those in a project that are one file, and of those that are folders. */
  files: readonly string[];
  folders: readonly string[];
  /** A folder that lists one of these has something to do with instructions. */
  telltales: ReadonlySet<string>;
}

export const vocabularyOf: (tools: readonly Tool[]) => Vocabulary = memoised((tools) => {
  // By kind first, so that a path which two kinds have is looked at whenever the earlier one is.
  const all = KINDS.flatMap((kind) => tools.flatMap((tool) => kind.locations(tool).map((each) => ({ ...each, tool }))));
  const inProject = [
    ...groupBy(
      all.filter(({ only }) => only !== 'user'),
      ({ path }) => path,
    ).values(),
  ].map(([first]) => ({ ...first, only: undefined }));
  const read = tools
    .flatMap(({ reads }) => reads)
    .flatMap((each) => (isRuleRead(each) || each.at.every((at) => at === 'user') ? [] : each.names));
  const paths = [
    ...ROOT_SOURCE_NAMES,
    ...PRIVATE_NAMES,
    REPOSITORY_SETTINGS,
    ...read,
    ...inProject.map(({ path }) => path),
  ];
  return {
    locations: [...inProject, ...all.filter(({ only }) => only === 'user')],
    files: inProject.flatMap(({ path, isFolder }) => (isFolder ? [] : path)),
    folders: inProject.flatMap(({ path, isFolder }) => (isFolder ? path : [])),
    telltales: new Set([...paths.map(firstSegment), ...GENERATOR_FOLDERS]),
  };
});
