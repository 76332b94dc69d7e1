// The edit of a tool's user-level settings that would make its bridges needless.

import { orNothing } from '../basics/errors.ts';
import { parseSettings, valueAt } from '../formats/settings/files.ts';
import { withJsonKey } from '../formats/settings/json-edit.ts';
import type { View } from '../snapshot/view.ts';
import { type Agent, atLeast, editionsOf, type Offer } from '../tools/tool.ts';
import { behaviourOf, personalPath } from './behaviour.ts';
import { type SettingsEdit, settingsEdit } from './settings-edit.ts';

function withOffer(json: string, settings: unknown, { key, value }: Offer): string {
  const wanted = value(valueAt(settings, ...key), settings);
  return wanted === undefined ? json : withJsonKey(json, key, wanted);
}

/** Undefined when the file is not JSON of a shape that can hold the key, or its owner has chosen otherwise. */
export function offeredEdit(view: View, agent: Agent): SettingsEdit | undefined {
  const { tool } = agent;
  const { offer } = tool;
  const named = offer && personalPath(view, tool, offer.file);
  const edit =
    named && orNothing(() => settingsEdit(view, named, (json, settings) => withOffer(json, settings, offer)));
  if (!offer || !edit) return undefined;

  // The model knows every way in which the key can be set already, or overruled.
  const versions = editionsOf(agent).filter((version) => !version || !offer.since || atLeast(version, offer.since));
  const reads = (): string =>
    JSON.stringify(versions.map((version) => behaviourOf(view, tool, version, view.world.root).reads));
  if (edit.after.kind !== 'file' || reads() === view.supposing([[edit.path, edit.after]], reads)) return undefined;
  return { ...edit, sets: { key: offer.key, value: valueAt(parseSettings(named, edit.after.text), ...offer.key) } };
}
