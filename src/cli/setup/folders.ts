// Which folders `setup` makes workspaces of.

import { unique } from '../../basics/collections.ts';
import { causeOf, Refusal } from '../../basics/errors.ts';
import { isWithin } from '../../basics/paths.ts';
import type { Session } from '../../settings/session.ts';
import { configuredRoots } from '../../sync/fleet/fleet.ts';
import { observe } from '../../sync/observe/observe.ts';
import { projectAt, rootNamed } from '../../sync/project.ts';
import { count } from '../../wording/words.ts';
import { shortPath } from '../output.ts';
import type { Choice, Questions } from './dialogue.ts';

const USUAL_NAMES = ['code', 'src', 'dev', 'projects', 'repos', 'git', 'github', 'work', 'workspace', 'sites'];
const USUAL_FOLDERS = [
  ...USUAL_NAMES.flatMap((name) => [name, name.charAt(0).toUpperCase() + name.slice(1)]),
  'Developer',
  'Documents/GitHub',
  'IdeaProjects',
  'ghq',
].map((name) => `~/${name}`);
const ANOTHER = 'another';

/** Nothing for a folder that is missing or unreadable, or holds no repository. */
async function proposalFor(session: Session, folder: string, mayHoldMany: boolean): Promise<Choice[]> {
  try {
    const project = projectAt(session.places, rootNamed(session.places, folder));
    const inner = async (): Promise<number> =>
      mayHoldMany ? (await observe(session, project, { readOnly: true })).nested.length : 0;
    const found = project.kind === 'workspace' ? await inner() : 1;
    const label = shortPath(session.places.home, project.root);
    return found > 0 ? [{ value: project.root, label, hint: count(found, 'repository', 'repositories') }] : [];
  } catch {
    return [];
  }
}

/** The usual code folders and the current repository, where no workspace covers them yet. */
async function proposals(session: Session): Promise<Choice[]> {
  const covered = configuredRoots(session);
  const found = await Promise.all([
    ...USUAL_FOLDERS.map((folder) => proposalFor(session, folder, true)),
    proposalFor(session, '.', false),
  ]);
  return found.flat().filter(({ value }) => !covered.some((root) => isWithin(root, value)) && covered.push(value));
}

async function askForFolder(session: Session, ask: Questions): Promise<string> {
  const objection = (answer: string): string | undefined => {
    try {
      if (answer.trim() === '') return 'Name a folder.';
      rootNamed(session.places, answer.trim());
      return undefined;
    } catch (error) {
      return causeOf(error);
    }
  };
  return rootNamed(session.places, (await ask.text('Which folder holds your repositories?', objection)).trim());
}

/** The folders to add to the workspaces. A second run adds none unasked. */
export async function chooseRoots(session: Session, ask: Questions | undefined): Promise<string[]> {
  const isFirstRun = session.settings.workspaces.length === 0;
  if (!ask && !isFirstRun) return [];
  const choices = await proposals(session);
  const proposed = choices.map(({ value }) => value);
  if (!ask) {
    if (proposed.length > 0) return proposed;
    throw new Refusal('No repositories were found in the usual folders. Name yours: agentsync setup DIR --yes');
  }
  if (choices.length === 0) return isFirstRun ? [await askForFolder(session, ask)] : [];

  const message = `Which ${isFirstRun ? '' : 'other '}folders should be kept in sync?`;
  const another = { value: ANOTHER, label: 'Another folder', hint: 'type its path next' };
  const picked = await ask.pick(message, [...choices, another], isFirstRun ? proposed : []);
  const typed =
    picked.includes(ANOTHER) || (isFirstRun && picked.length === 0) ? [await askForFolder(session, ask)] : [];
  return unique([...picked.filter((value) => value !== ANOTHER), ...typed]);
}
