// Shares each skill with the tools that do not look where it is: by a link to its folder, or else file by file.

import { groupBy, unique } from '../../basics/collections.ts';
import { child, firstSegment, inside, nameOf } from '../../basics/paths.ts';
import { POLICY_FILE, SKILL_FILE, withoutManualHeader } from '../../formats/skill-files.ts';
import { tidy } from '../../formats/text.ts';
import { pastLinkedFolders } from '../../scopes/personal.ts';
import type { Entry } from '../../snapshot/world.ts';
import type { Agent } from '../../tools/tool.ts';
import { note, type Problem } from '../../wording/problem.ts';
import { listed } from '../../wording/words.ts';
import { Allowance } from '../allowance.ts';
import { copyOfFolder, filesToCopy } from '../folder-copy.ts';
import { type HeldBack, heldBackNotes, MOST_NAMED, type Refusal, tooLarge } from '../held-back.ts';
import { type Kind, type Planning, place } from '../kind.ts';
import { linkTo } from '../render.ts';
import { adapted, breaksAsLink, missingSwitches } from './adapt.ts';
import {
  COMMON_FOLDER,
  commandBehind,
  finds,
  isManual,
  listingSize,
  personalFoldersOf,
  personalShelvesOf,
  personalSkillsOf,
  type Skill,
  shelvesOf,
  skillsOf,
  skillsOn,
} from './find.ts';

/** The skills folders of one place: the root, a package, or the home folder. */
interface Site {
  planning: Planning;
  allowance: Allowance;
  folder: string;
  shelves: ReadonlyMap<Agent, readonly string[]>;
}

const BY_HAND = "Put the skill in that tool's own skills folder yourself if you want it there.";

function refusal(cause: string): Refusal {
  return { cause, remedy: BY_HAND };
}

/** The link or the copy that would give `skill` to `gainers` at `path`. `keepers` read that folder but have it already. */
function entriesFor(
  planning: Planning,
  skill: Skill,
  path: string,
  gainers: readonly Agent[],
  keepers: readonly Agent[],
): [string, Entry][] | Refusal {
  const readers = [...gainers, ...keepers];
  const switches = missingSwitches(skill, readers);
  const canLink = planning.symlinks && gainers.every(({ tool }) => tool.skills?.links);
  if (canLink && switches.length === 0 && !breaksAsLink(skill, path)) return [[path, linkTo(path, skill.real)]];
  const repeater = keepers.find(({ tool }) => tool.skills?.repeats);
  if (repeater) return refusal(`a copy would reach ${repeater.tool.name} a second time`);
  const files = filesToCopy(planning, skill.real);
  if (typeof files === 'string') return refusal(`it would have to be copied, and ${files}`);
  if (!files.has(SKILL_FILE)) return refusal('it would have to be copied, and git ignores it');
  const changed = adapted(skill, files, path, switches);
  return changed ? copyOfFolder(skill.real, path, changed) : refusal('it is manual only, and a copy could not say so');
}

/** Places the skill on one shelf, and adds those that gain it to `served`. */
function shelve(site: Site, skill: Skill, agent: Agent, shelf: string, served: Set<Agent>): Refusal | undefined {
  const { planning, allowance, folder, shelves } = site;
  const { view, scope, isFree } = planning;
  const readers = [...shelves].flatMap(([reader, own]) => (own.includes(shelf) ? reader : []));
  const gainers = readers.filter((reader) => !served.has(reader));
  const heedless = isManual(skill) ? gainers.filter(({ tool }) => !tool.skills?.manual) : [];
  if (heedless.length > 0) {
    const who = heedless.includes(agent) ? 'the model' : listed(heedless.map(({ tool }) => tool.name));
    return refusal(`it is manual only, and ${who} could then start it unasked`);
  }
  const names = unique([nameOf(skill.path), ...(/^\w[\w.-]*$/.test(skill.name) ? [skill.name] : [])]);
  const isTaken = (path: string): boolean => view.filesUnder(path).length > 0;
  const path = names.map((name) => child(shelf, name)).find((each) => !isTaken(each));
  const noRoom = refusal(
    `${scope.shown(view, shelf)} has no room for it: its name is taken, the folder is a link, or git would show it`,
  );
  if (!path) return noRoom;

  const keepers = readers.filter((reader) => served.has(reader));
  const entries = entriesFor(planning, skill, path, gainers, keepers);
  if (!Array.isArray(entries)) return entries;
  // A copy that is being replaced by a link has to go first; the next pass makes the link.
  if (!entries.every(([each]) => isFree(each))) return noRoom;
  const source = skill.real;
  for (const [each, entry] of entries) {
    const harm = planning.harmOf({ path: each, entry, source });
    if (harm) return refusal(harm.cause);
  }
  if (!allowance.spend(gainers, folder, listingSize(skill))) return tooLarge(listingSize(skill));

  const reason = `it does not look in ${scope.shown(view, skill.path)}`;
  for (const [each, entry] of entries) {
    const strategy = entry.kind === 'link' ? 'symlink' : 'copy';
    place(planning, { path: each, entry, strategy, tool: agent.tool.id, source, folder, reason });
  }
  for (const gainer of gainers) served.add(gainer);
  return undefined;
}

/** `places` are where people put one skill; the first is the one to share. */
function shareSkill(site: Site, places: readonly [Skill, ...Skill[]]): HeldBack[] {
  const { shelves, folder } = site;
  const [skill] = places;
  const has = (agent: Agent): boolean =>
    places.some((each) => shelves.get(agent)?.includes(each.shelf) && finds(agent.tool, each));
  const served = new Set(shelves.keys().filter(has));
  const held: HeldBack[] = [];
  for (const [agent, own] of shelves) {
    if (agent.pin === 'native') continue;
    let worst = own.length === 0 ? refusal('only the skills at the root of a project are looked for') : undefined;
    for (const shelf of own) {
      const next = served.has(agent) ? undefined : shelve(site, skill, agent, shelf, served);
      if (worst?.bytes === undefined) worst = next;
    }
    if (worst) held.push({ agent, path: skill.path, folder, ...worst });
  }
  return held.filter(({ agent }) => !served.has(agent));
}

/** Equal for two skills that differ in no more than line ends and each tool's switch. */
function contentOf(planning: Planning, { real, doc }: Skill): string {
  const files = filesToCopy(planning, real);
  const others =
    typeof files === 'string' ? [] : [...files].filter(([name]) => name !== SKILL_FILE && name !== POLICY_FILE);
  return JSON.stringify([withoutManualHeader(doc.file.text), others.map(([name, { text }]) => [name, tidy(text)])]);
}

function flawsOf({ planning }: Site, places: readonly [Skill, ...Skill[]], wasShared: boolean): Problem[] {
  const { view, scope } = planning;
  const [{ name, header, path }] = places;
  const about = { path: inside(view.world.root, path) };
  const apart = [...groupBy(places, ({ real }) => real).values()].map(([first]) => first);
  const flaws: Problem[] = [];
  if (apart.length > 1 && new Set(apart.map((skill) => contentOf(planning, skill))).size > 1) {
    const paths = listed(
      apart.map((skill) => scope.shown(view, skill.path)),
      MOST_NAMED,
    );
    const message = `The skill ${name} differs between ${paths}, so tools follow different steps.`;
    flaws.push(
      note('skill-differs', message, 'Merge them into the first and delete the rest; it is then shared.', about),
    );
  }
  if (wasShared && !(header.name && header.description)) {
    const message = `The front matter of ${scope.shown(view, path)}/${SKILL_FILE} lacks a name or a description, so most tools pass the skill over.`;
    flaws.push(note('skill-incomplete', message, 'Give it both `name` and `description`.', about));
  }
  return flaws;
}

function sitesOf(planning: Planning, allowance: Allowance): [Site, Skill[]][] {
  const { snapshot, view, checker } = planning;
  const { root } = view.world;
  const users = checker.agents.filter(({ tool }) => tool.skills);
  if (snapshot.scope === 'personal') {
    const shelves = new Map(
      users.map((agent) => [agent, personalShelvesOf(view, agent.tool)] as const).filter(([, own]) => own.length > 0),
    );
    const common = pastLinkedFolders(view, child(root, COMMON_FOLDER));
    const origins = skillsOn(view, common);
    // A skill in one tool's own folder was put there for that tool. It matters only as another of the same name.
    const namesakes = (origins.length > 0 ? unique([...shelves.values()].flat()) : [])
      .flatMap((shelf) => (shelf === common ? [] : skillsOn(view, shelf)))
      .filter(({ name }) => origins.some((origin) => origin.name === name));
    return [[{ planning, allowance, folder: root, shelves }, [...origins, ...namesakes]]];
  }
  const names = unique([COMMON_FOLDER, ...snapshot.catalogue.flatMap(({ skills }) => skills?.folders ?? [])]);
  return snapshot.folders.map((folder) => {
    const shelves = new Map(users.map((agent) => [agent, shelvesOf(view, agent.tool, folder)]));
    const present = names.filter((name) => view.list(folder).includes(firstSegment(name)));
    return [{ planning, allowance, folder, shelves }, present.flatMap((name) => skillsOn(view, child(folder, name)))];
  });
}

function shareSkills(planning: Planning): Problem[] {
  const allowance = new Allowance(planning);
  const held: HeldBack[] = [];
  const flaws: Problem[] = [];
  for (const [site, found] of sitesOf(planning, allowance)) {
    for (const places of groupBy(found, ({ name }) => name).values()) {
      const before = planning.bridges.size;
      held.push(...shareSkill(site, places));
      flaws.push(...flawsOf(site, places, planning.bridges.size > before));
    }
  }
  return [...heldBackNotes(planning, 'skill', held, allowance), ...flaws];
}

export const skills: Kind = {
  name: 'skills',
  scopes: ['repository', 'personal'],
  locations: (tool) => [
    ...(tool.skills?.folders ?? []).map((path) => ({ path, isFolder: true })),
    ...personalFoldersOf(tool).map((path) => ({ path, isFolder: true, only: 'user' as const })),
  ],
  share: shareSkills,
  itemsFor: (view, { tool }, start) =>
    [...skillsOf(view, tool, start), ...personalSkillsOf(view, tool)].flatMap((skill) =>
      commandBehind(view, skill) ? [] : { name: skill.name, path: skill.path },
    ),
};
