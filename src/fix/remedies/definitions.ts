// Our entries in the tools' own settings files, and the gathering of what each tool has at user level.

import { groupBy } from '../../basics/collections.ts';
import { child, inside } from '../../basics/paths.ts';
import { refuse } from '../../formats/definitions/dialect.ts';
import { withEntry } from '../../formats/settings/entries.ts';
import { holdsSecret } from '../../formats/settings/secrets.ts';
import { COMMANDS } from '../../kinds/commands/commands.ts';
import type { Definition, Species } from '../../kinds/definitions/definition.ts';
import { roomFor } from '../../kinds/definitions/entries.ts';
import { Library, tried } from '../../kinds/definitions/library.ts';
import { isOffered, recordOf } from '../../kinds/definitions/origins.ts';
import { isAlike, translation } from '../../kinds/definitions/translate.ts';
import { SERVERS } from '../../kinds/mcp/mcp.ts';
import { SUBAGENTS } from '../../kinds/subagents/subagents.ts';
import type { Change } from '../../plan/change.ts';
import { hiddenSlots } from '../../plan/ownership/slots.ts';
import { planProject } from '../../plan/plan.ts';
import { mayMove } from '../../scopes/audience.ts';
import { personal } from '../../scopes/personal.ts';
import { markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import { View } from '../../snapshot/view.ts';
import { ABSENT, fileOf } from '../../snapshot/world.ts';
import { listed } from '../../wording/words.ts';
import { type Gathering, leftAlone } from './gathering.ts';
import { gatherSkills } from './skills.ts';

/** The person's own in the tools' user-level places, by name, but for names that `~/.agents` has. */
function strays<T>(library: Library<T>, snapshot: Snapshot): [Definition<T>, ...Definition<T>[]][] {
  const known = new Set(library.at(library.common).map(({ name }) => name));
  if (library.broken.size > 0) return [];
  const found = snapshot.agents
    .flatMap(({ tool }) => library.placesOf(tool))
    .flatMap((place) => library.at(place))
    .filter((each) => isOffered(each) && !known.has(each.name))
    .filter((each) => !markOf(each.doc.file) && !recordOf(snapshot, each)?.madeFor);
  const once = groupBy(found, ({ doc, name }) => `${name} ${doc.real}`).values();
  return [
    ...groupBy(
      once.map(([first]) => first),
      ({ name }) => name,
    ).values(),
  ];
}

/** Lays the changes over the library's view too. Throws Untranslatable. */
function gathered<T>(
  library: Library<T>,
  snapshot: Snapshot,
  namesakes: [Definition<T>, ...Definition<T>[]],
): Change[] {
  const { species, view, common } = library;
  const [origin] = namesakes;
  const { doc, name, place } = origin;
  const shown = (path: string): string => personal.shown(view, path);
  const others = namesakes.filter((each) => !isAlike(species, origin, each));
  if (others.length > 0) refuse(`it differs from the one in ${listed(others.map((each) => shown(each.doc.path)))}`);
  if (place.shelf.expands && holdsSecret(origin.text)) refuse("its tool may have put a variable's value in it");
  const isOwnFormat = place.dialect === common.dialect;
  const text = isOwnFormat ? origin.text : translation(species, origin, common);
  const reason = `gathers the ${species.noun} ${name} from ${shown(doc.path)}`;

  const { table, suffix } = common.dialect;
  if (table) {
    const key = [table, name] as const;
    const room = roomFor({ snapshot, view, scope: personal }, common.path, key, text);
    const file = view.entry(room.path);
    view.set(room.path, fileOf(withEntry(room.path, file.kind === 'file' ? file.text : '', key, text)));
    const scaffold = view.world.files.entry(room.path).kind === 'absent' ? 'file' : room.scaffold;
    return [{ action: 'fix', path: room.path, scaffold, key, before: ABSENT, after: fileOf(text), reason }];
  }
  const folder = view.resolve(common.path);
  const stem = isOwnFormat ? inside(place.path, doc.path) : name + suffix;
  const path = child(folder.entry.kind === 'folder' ? folder.real : common.path, stem);
  if (view.entry(path).kind !== 'absent') refuse(`${shown(path)} is taken`);
  if (!mayMove(snapshot, doc.real, path)) refuse(`it is in no git repository, and ${shown(path)} is`);
  const after = { ...(isOwnFormat ? doc.file : fileOf(text)), mode: doc.file.mode };
  view.set(path, after);
  const copy: Change = { action: 'fix', path, before: ABSENT, after, reason };
  // Only a file that loses nothing by it is moved, and only if a translation can take its place and its name.
  const isReplaceable = view.supposing([[doc.path, ABSENT]], () => hiddenSlots(snapshot, view)(doc.path));
  if (!isOwnFormat || doc.link || place.taken.includes(name) || !isReplaceable) return [copy];
  view.set(doc.path, ABSENT);
  return [copy, { action: 'fix', path: doc.path, before: doc.file, after: ABSENT, reason: `it is now ${shown(path)}` }];
}

function gather<T>(species: Species<T>, snapshot: Snapshot, view: View, fixes: Gathering): void {
  if (snapshot.scope !== 'personal' || snapshot.preferences.kindsOff.includes(species.name)) return;
  const library = new Library(species, view, snapshot.scope);
  for (const namesakes of strays(library, snapshot)) {
    const { value = [], cause } = tried(() => gathered(library, snapshot, namesakes));
    fixes.changes.push(...value);
    if (!cause) continue;
    const [{ name, doc }] = namesakes;
    fixes.refusals.push(leftAlone(view, `${species.noun} ${name}`, doc.path, cause, species.personal.path));
  }
}

export function definitionFixes(snapshot: Snapshot): Gathering {
  const fixes: Gathering = { changes: [], refusals: [] };
  const isNeeded = [SERVERS, COMMANDS, SUBAGENTS].some(({ name }) => !snapshot.preferences.kindsOff.includes(name));
  const files = new View(snapshot.world);
  gatherSkills(snapshot, files, fixes);
  if (!isNeeded && snapshot.entries.length === 0) return fixes;
  gather(SERVERS, snapshot, files, fixes);
  gather(COMMANDS, snapshot, files, fixes);
  gather(SUBAGENTS, snapshot, files, fixes);
  fixes.changes.push(...planProject({ ...snapshot, world: { ...snapshot.world, files } }).entries.changes);
  return fixes;
}
