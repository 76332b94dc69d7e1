// Only git reads `info/exclude`. This says what the repository's other programs would make of a bridge.

import { posix } from 'node:path';
import { chain, child, inside, isWithin, nameOf, parentOf } from '../../basics/paths.ts';
import { valueAt } from '../../formats/settings/files.ts';
import type { Bridge, Harm } from '../../kinds/kind.ts';
import { intendedImports } from '../../model/imports.ts';
import { mayCopy } from '../../scopes/audience.ts';
import { markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { View } from '../../snapshot/view.ts';
import { LINTERS } from './linters.ts';
import { PACKAGERS } from './packagers.ts';
import { SITE_BUILDERS } from './sites.ts';
import { type Form, Home, type Intake, type Toolchain } from './toolchain.ts';

const TOOLCHAINS: readonly Toolchain[] = [...PACKAGERS, ...SITE_BUILDERS, ...LINTERS];
const ANY_MARKER = new RegExp(TOOLCHAINS.map(({ marker }) => marker.source).join('|'));

/** A site in one of these often takes its pages from beside it. */
const SITE_FOLDERS = ['site', 'website'];

export type Proposal = Pick<Bridge, 'path' | 'entry' | 'source'>;

/** An intake as one repository has it. */
interface Consumer extends Intake {
  toolchain: string;
  folder: string;
}

export interface Objection extends Harm {
  /** The ignore file that would settle it, and the folder that it must lie below. */
  shield?: { name: string; below: string };
}

function consumersAt(view: View, folder: string): Consumer[] {
  const markers = view.list(folder).filter((name) => ANY_MARKER.test(name));
  if (markers.length === 0) return [];
  const home = new Home(view, folder);
  const dependencies = ['dependencies', 'devDependencies'].flatMap((key) =>
    markers.includes('package.json') ? Object.keys(valueAt(home.data('package.json'), key) ?? {}) : [],
  );
  return TOOLCHAINS.flatMap(({ name: toolchain, marker, dependency, intakes }) => {
    const found = markers.find((name) => marker.test(name)) ?? dependencies.find((name) => dependency?.test(name));
    return (found ? intakes(home, found) : []).map((intake) => ({
      ...intake,
      toolchain,
      folder: posix.resolve(folder, intake.under ?? '.'),
    }));
  });
}

/** The files whose text a bridge holds or leads to. */
function textsOf(snapshot: Snapshot, view: View, { path, entry, source }: Proposal): readonly string[] {
  const mark = markOf(entry);
  if (mark?.strategy === 'import' || mark?.strategy === 'config') return [];
  const doc = view.openPath(source);
  if (!doc) return view.filesUnder(source).filter((file) => entry.kind === 'link' || nameOf(file) === nameOf(path));
  const inlined =
    mark?.strategy === 'copy' ? intendedImports(view, doc).filter(({ real }) => mayCopy(snapshot, real)) : [];
  return [doc, ...inlined].map(({ real }) => real);
}

function objectionOf(snapshot: Snapshot, view: View, bridge: Proposal, consumer: Consumer): Objection | undefined {
  const { toolchain, folder, into, takes, shield } = consumer;
  const { path, entry, source } = bridge;
  const isTaken = (each: string, form: Form): boolean =>
    each !== folder && isWithin(folder, each) && takes(inside(folder, each), form, entry);
  const isFolderLink = entry.kind === 'link' && view.resolve(source).entry.kind === 'folder';
  const isSeen = isFolderLink
    ? view.filesUnder(source).some((file) => isTaken(child(path, inside(source, file)), 'folder-link'))
    : isTaken(path, entry.kind === 'link' ? 'link' : 'file');
  if (!isSeen) return undefined;

  const shown = (each: string): string => inside(view.world.root, each);
  if (into === 'failure') return { toolchain, cause: `${toolchain} would fail on ${shown(path)}` };
  if (into === 'site') return { toolchain, cause: `${toolchain} would take ${shown(path)} for part of the site` };
  const leftOut = textsOf(snapshot, view, bridge).find((text) => !isTaken(text, 'file'));
  if (!leftOut) return undefined;
  const cause = `${toolchain} leaves out ${shown(leftOut)}, but would ship ${shown(path)}`;
  return { toolchain, cause, shield: shield === undefined ? undefined : { name: shield, below: folder } };
}

/** The toolchains that would put a file of the user's in a package or on a site. */
export function publishersOf(view: View, path: string): string[] {
  const consumers = chain(view.world.root, parentOf(path)).flatMap((folder) => consumersAt(view, folder));
  const publishes = ({ into, folder, takes }: Consumer): boolean =>
    into !== 'failure' && isWithin(folder, path) && takes(inside(folder, path), 'file', view.entry(path));
  return [...new Set(consumers.filter(publishes).map(({ toolchain }) => toolchain))];
}

/** A repository with no marker costs only listings that have been read already. */
export function objectionsIn(snapshot: Snapshot, view: View): (bridge: Proposal) => Objection[] {
  const { root } = view.world;
  const known = new Map<string, Consumer[]>();
  return (bridge) => {
    // What a team has committed, it can see and has dealt with.
    if (snapshot.scope === 'personal' || snapshot.git.tracked(bridge.path)) return [];
    const sites = SITE_FOLDERS.map((name) => child(root, name));
    return [...new Set([...chain(root, parentOf(bridge.path)), ...sites])]
      .flatMap((folder) => known.getOrInsertComputed(folder, () => consumersAt(view, folder)))
      .flatMap((consumer) => objectionOf(snapshot, view, bridge, consumer) ?? []);
  };
}
