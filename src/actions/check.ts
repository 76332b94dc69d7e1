// What `check` judges: a repository as its team has it, where `.agentsync.json` names the team's tools.

import { isWithin } from '../basics/paths.ts';
import { Disk } from '../files/disk.ts';
import { REPOSITORY_SETTINGS } from '../scopes/repository.ts';
import { repositorySettings } from '../settings/repository.ts';
import type { RepositorySettings } from '../settings/schema.ts';
import type { Session } from '../settings/session.ts';
import { agentsNamed, catalogueOf, DEFAULTS } from '../settings/settings.ts';
import { failureReport } from '../sync/pass/failures.ts';
import { runPass } from '../sync/pass/pass.ts';
import { type Project, projectAt } from '../sync/project.ts';
import type { Report } from '../sync/report.ts';
import { BUILT_IN_TOOLS } from '../tools/index.ts';

export interface Checked {
  report: Report;
  /** The session that it was judged in, if that is the team's. */
  team?: Session;
}

/** Of this machine it keeps only the definitions of in-house tools, which the team may name. */
export function teamSession(session: Session, { tools = [] }: RepositorySettings): Session | undefined {
  if (tools.length === 0) return undefined;
  const customTools = session.settings.customTools.filter(({ id }) => !BUILT_IN_TOOLS.some((tool) => tool.id === id));
  const catalogue = catalogueOf({ customTools });
  const agents = agentsNamed(catalogue, tools, REPOSITORY_SETTINGS);
  return { ...session, settings: DEFAULTS, catalogue, agents, user: undefined, fingerprint: 'team' };
}

/** `own` gives the session for a project whose team has named no tools. */
export type ProjectCheck = (session: Session, project: Project, own: () => Session) => Promise<Checked>;

const checkTree: ProjectCheck = async (session, project, own) => {
  const { root, kind } = project;
  const team = kind === 'workspace' ? undefined : teamSession(session, repositorySettings(new Disk(root), root));
  const chosen = team ?? (kind === 'workspace' ? session : own());
  return { team, report: await runPass(chosen, project, { mode: 'check', trigger: 'check' }) };
};

/**
 * Every project under `roots`. If the user's settings are `broken`, `session` has the defaults, and that is an error
 * only for a project that would go by them.
 */
export async function checkProjects(
  session: Session,
  roots: readonly string[],
  { checkIndex, broken }: { checkIndex?: ProjectCheck; broken?: Error },
): Promise<Checked[]> {
  const own = (): Session => {
    if (broken) throw broken;
    return session;
  };
  const checked: Checked[] = [];
  const found = new Set(roots);
  for (const root of found) {
    const project = projectAt(session.places, root);
    const each = await (checkIndex ?? checkTree)(session, project, own).catch((error: unknown): Checked => {
      if (error === broken) throw error;
      return { report: failureReport(project, error) };
    });
    checked.push(each);
    for (const nested of each.report.nested) if (isWithin(root, nested) && !checkIndex) found.add(nested);
  }
  return checked;
}
