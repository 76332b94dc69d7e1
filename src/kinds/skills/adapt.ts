// What has to change in a skill for it to mean the same in another folder, to other tools.

import { posix } from 'node:path';
import { child, isWithin, parentOf } from '../../basics/paths.ts';
import { relinked } from '../../formats/markdown/blocks.ts';
import { POLICY_FILE, SKILL_FILE, withManualHeader, withManualPolicy } from '../../formats/skill-files.ts';
import { decodePath } from '../../snapshot/marks.ts';
import { type FileEntry, fileOf } from '../../snapshot/world.ts';
import type { Agent } from '../../tools/tool.ts';
import type { FolderFiles } from '../folder-copy.ts';
import { isManual, type Skill } from './find.ts';

type Switch = keyof Skill['switches'];

/** The switches that a manual skill lacks for these tools. */
export function missingSwitches(skill: Skill, readers: readonly Agent[]): Switch[] {
  const needed = isManual(skill) ? readers.flatMap(({ tool }) => tool.skills?.manual ?? []) : [];
  return needed.filter((each) => !skill.switches[each]);
}

/** The file `name` for the skill at `path`, with the links that leave the skill leading where they did. */
function withLinksMoved({ real }: Skill, path: string, name: string, file: FileEntry): FileEntry {
  if (file.bytes || !name.endsWith('.md') || !file.text.includes('../')) return file;
  const from = parentOf(child(real, name));
  const text = relinked(file.text, from, parentOf(child(path, name)), (written, moved) =>
    isWithin(real, posix.resolve(from, decodePath(written))) ? written : moved,
  );
  return text === file.text ? file : { ...file, text };
}

/** Tools resolve `..` against the path that they know a skill by, so at another depth a link to it will not do. */
export function breaksAsLink(skill: Skill, path: string): boolean {
  const { file } = skill.doc;
  const isAsDeep = path.split('/').length === skill.real.split('/').length;
  return !isAsDeep && withLinksMoved(skill, path, SKILL_FILE, file) !== file;
}

/** Undefined when a switch cannot be added. */
export function adapted(
  skill: Skill,
  files: FolderFiles,
  path: string,
  switches: readonly Switch[],
): FolderFiles | undefined {
  const result = new Map(files.entries().map(([name, file]) => [name, withLinksMoved(skill, path, name, file)]));
  const edits = { header: [SKILL_FILE, withManualHeader], policy: [POLICY_FILE, withManualPolicy] } as const;
  for (const [name, edit] of switches.map((each) => edits[each])) {
    const file = result.get(name) ?? fileOf('');
    const text = file.bytes ? undefined : edit(file.text);
    if (text === undefined) return undefined;
    result.set(name, { ...file, text });
  }
  return result;
}
