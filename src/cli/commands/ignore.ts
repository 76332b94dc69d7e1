import type { Command } from 'commander';
import { acceptanceKey, acceptedIn, canBeAccepted } from '../../advice/acceptance.ts';
import { unique } from '../../basics/collections.ts';
import { Refusal } from '../../basics/errors.ts';
import { expandHome, isWithin } from '../../basics/paths.ts';
import { openSettings } from '../../settings/editor.ts';
import { openSession, type Session } from '../../settings/session.ts';
import { type Settings, withValueAt } from '../../settings/settings.ts';
import { passOver, territoryOf } from '../../sync/fleet/fleet.ts';
import { projectAt, repositoryOf, rootOrPath } from '../../sync/project.ts';
import { identityOf } from '../../wording/identity.ts';
import { count, didYouMean, listed } from '../../wording/words.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { paragraph, print, printJson } from '../output.ts';

type Ignored = Settings['ignored'];

/** The new setting, and the entries that came or went. */
interface Edit {
  ignored: Ignored;
  changed: Ignored;
}

/** As for `fix`, the home folder stands for the personal files alone. */
async function accept(session: Session, folder: string | undefined, code: string | undefined): Promise<Edit> {
  const { places, settings } = session;
  const territory = territoryOf(session, folder === undefined ? [] : [folder]);
  const roots = territory.roots.filter((root) => folder === undefined || root !== places.home);
  const reports = await passOver(session, { ...territory, roots }, { mode: 'preview', trigger: 'ignore' });
  const codes = unique(reports.flatMap(({ problems }) => problems.filter(canBeAccepted).map((each) => each.code)));
  if (code !== undefined && codes.length > 0 && !codes.includes(code))
    throw new Refusal(
      `There is no finding "${code}" to ignore there.${didYouMean(code, codes) || ` There is ${listed(codes, 10)}.`}`,
    );

  const [ignored, changed]: [Ignored, Ignored] = [{ ...settings.ignored }, {}];
  for (const report of reports) {
    // One at a time, so that a worktree adds only what its repository has not.
    const standing = acceptedIn({ places, settings: { ...settings, ignored } }, report);
    const fresh = report.problems.filter(
      (each) => canBeAccepted(each) && each.code === (code ?? each.code) && standing(each) === 'open',
    );
    if (fresh.length === 0) continue;
    const key = acceptanceKey(session, report);
    for (const list of [ignored, changed]) list[key] = [...(list[key] ?? []), ...fresh.map(identityOf)];
  }
  return { ignored, changed };
}

/** Reads no repository, so that it works for one that has gone. */
function takeBack({ places, settings }: Session, folder: string | undefined, code: string | undefined): Edit {
  const root = folder === undefined ? '/' : repositoryOf(projectAt(places, rootOrPath(places, folder)));
  const edit: Edit = { ignored: {}, changed: {} };
  for (const [key, identities] of Object.entries(settings.ignored)) {
    const path = expandHome(places.home, key).replace(/\/$/, '');
    const isNamed = root === places.home ? path === root : isWithin(root, path);
    const parts = Map.groupBy(identities, (each) =>
      isNamed && each.code === (code ?? each.code) ? 'changed' : 'ignored',
    );
    for (const [part, its] of parts) edit[part][key] = its;
  }
  return edit;
}

async function ignore(
  folder: string | undefined,
  code: string | undefined,
  { undo, json }: { undo?: boolean; json?: boolean },
): Promise<number> {
  const session = openSession({ readOnly: true });
  const { ignored, changed } = await (undo ? takeBack : accept)(session, folder, code);
  const [findings, places] = [Object.values(changed).flat().length, Object.keys(changed).length];
  if (findings > 0) {
    const store = openSettings(session.places.settingsFile);
    store.store = withValueAt({ ...store.store }, ['ignored'], Object.keys(ignored).length > 0 ? ignored : undefined);
  }
  const what = `${count(findings, 'finding')} in ${count(places, 'repository', 'repositories')}`;
  const said = undo
    ? findings > 0
      ? `No longer ignoring ${what}.`
      : 'Nothing was ignored there.'
    : findings > 0
      ? `Ignoring ${what}. A new finding will show; \`agentsync status --all\` lists these.`
      : 'There is nothing new to ignore.';
  if (json) printJson({ undo: Boolean(undo), findings: changed });
  else print(...paragraph(said));
  return 0;
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['ignore ~/code', 'ignore ~/code/shop repeated', 'ignore ~/code/shop --undo']))
    .option('--undo', 'show them again')
    .action(exitingWith(ignore));
}
