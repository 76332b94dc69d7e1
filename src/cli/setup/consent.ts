// The edits outside any repository, which only `setup` makes.

import { makeSetting, type Offered, offersIn, wouldRepeat } from '../../actions/offers.ts';
import { causeOf } from '../../basics/errors.ts';
import { Raced } from '../../files/writer.ts';
import { installHook } from '../../hooks/install.ts';
import { hookState } from '../../hooks/state.ts';
import { IS_THROWAWAY } from '../../service/lifecycle.ts';
import type { Session } from '../../settings/session.ts';
import { passOver } from '../../sync/fleet/fleet.ts';
import { claude } from '../../tools/catalogue/claude.ts';
import { listed } from '../../wording/words.ts';
import { diffLines } from '../diffs.ts';
import { shortPath } from '../output.ts';
import type { Dialogue } from './dialogue.ts';

const DIFF_HEADER_LINES = 3;

/** Returns what to tell the user. */
async function accept(session: Session, offer: Offered): Promise<string> {
  try {
    return `Done. To take it back: agentsync undo ${await makeSetting(session, offer)}`;
  } catch (error) {
    return `The file is left as it was: ${error instanceof Raced ? 'it has just changed' : causeOf(error)}.`;
  }
}

async function placesOfRepeats(session: Session, roots: readonly string[], offer: Offered): Promise<string[]> {
  const options = { mode: 'preview', explicit: true, trigger: 'setup' } as const;
  const places: string[] = [];
  for (const report of await passOver(session, { roots, personal: true }, options))
    if (report.sources.length > 0 && (await wouldRepeat(session, report, offer)))
      places.push(shortPath(session.places.home, report.path));
  return places;
}

export async function offerSettings(session: Session, roots: readonly string[], dialogue: Dialogue): Promise<void> {
  // The core tools are only a guess, and a settings file would make one look installed.
  if (session.toolsFrom === 'core') return;
  const { ask, say, during } = dialogue;
  for (const offer of offersIn(session)) {
    const { tool, benefit, change } = offer;
    const repeating = await during('Trying a setting', () => placesOfRepeats(session, roots, offer));
    const file = shortPath(session.places.home, change.path);
    const diff = diffLines(file, change.before, change.after).slice(DIFF_HEADER_LINES);
    say(
      `Recommended: one setting in ${file} lets ${tool.name} ${benefit}, so that it needs no import or link:`,
      diff.map((line) => `   ${line}`),
    );
    if (repeating.length > 0)
      say(
        `In ${listed(repeating, 5)}, a file of yours already brings it AGENTS.md. With the setting, it gets that text twice until you run \`agentsync fix\` there.`,
      );
    if ((await ask?.confirm('Make this edit?', true)) !== false) say(await accept(session, offer));
  }
}

export async function offerPlugin(session: Session, { ask, say }: Dialogue): Promise<void> {
  const isServed = session.toolsFrom !== 'core' && session.agents.some(({ tool }) => tool === claude);
  if (!ask || !isServed || IS_THROWAWAY) return;
  const state = hookState(session);
  if (state === 'installed') return;
  say(`A plugin can hand ${claude.name} any AGENTS.md that it would miss, even outside the workspaces.`);
  const isBroken = state === 'broken';
  if (!(await ask.confirm(isBroken ? 'Yours is broken. Mend it?' : 'Install the plugin?', isBroken))) return;
  try {
    say(
      `Installed ${shortPath(session.places.home, installHook(session).folder)}. To remove it: agentsync hook uninstall`,
    );
  } catch (error) {
    say(`The plugin was not installed: ${causeOf(error)}`);
  }
}
