// An ignore file of ours in a tool's own folder keeps the bridges there out of a package, so none need be held back.

import { chain, child, inside, nameOf, parentOf } from '../../basics/paths.ts';
import { type Harm, type Planning, place } from '../../kinds/kind.ts';
import { vocabularyOf } from '../../kinds/vocabulary.ts';
import { marked } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { View } from '../../snapshot/view.ts';
import { type Entry, fileOf } from '../../snapshot/world.ts';
import type { SlotTest } from '../ownership/slots.ts';
import { type Objection, objectionsIn, type Proposal } from './harm.ts';

export interface Toolchains {
  harmOf(bridge: Proposal): Harm | undefined;
  /** Call once every bridge is placed. */
  placeShields(planning: Planning): void;
}

function shieldAt(path: string, source: string, shielded: readonly string[]): Entry {
  const patterns = [path, ...shielded].map((each) => `/${inside(parentOf(path), each).replace(/[^\w./-]+/g, '*')}\n`);
  return fileOf(marked(path, 'config', source, patterns.join('')));
}

export function toolchainsOf(snapshot: Snapshot, view: View, isFree: SlotTest): Toolchains {
  const objectionsTo = objectionsIn(snapshot, view);
  const slots = new Map<string, boolean>();
  const canHoldShield = (path: string): boolean => {
    const folder = parentOf(path);
    // A tool would take it for a rule, or npm would obey it in place of the user's `.gitignore`.
    if (vocabularyOf(snapshot.catalogue).folders.includes(nameOf(folder))) return false;
    if (view.list(folder).includes('.gitignore')) return false;
    return isFree(path) && objectionsTo({ path, entry: shieldAt(path, path, []), source: path }).length === 0;
  };
  const shieldFor = (path: string, { shield }: Objection): string | undefined => {
    const own = shield && chain(shield.below, parentOf(path)).find((each, depth) => depth && nameOf(each)[0] === '.');
    const slot = own && child(own, shield.name);
    return slot && slots.getOrInsertComputed(slot, canHoldShield) ? slot : undefined;
  };

  return {
    harmOf: (bridge) => objectionsTo(bridge).find((objection) => !shieldFor(bridge.path, objection)),
    placeShields(planning): void {
      const needs = [...planning.bridges.values()].flatMap((bridge) => {
        const [objection] = objectionsTo(bridge);
        return objection ? [{ bridge, objection, slot: shieldFor(bridge.path, objection) }] : [];
      });
      for (const [path, group] of Map.groupBy(needs, ({ slot }) => slot)) {
        const [first] = group;
        if (!path || !first) continue;
        const { tool, source, folder } = first.bridge;
        const entry = shieldAt(path, source, group.map(({ bridge }) => bridge.path).sort());
        place(planning, { path, entry, strategy: 'config', tool, source, folder, reason: first.objection.cause });
      }
    },
  };
}
