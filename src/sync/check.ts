// What `check` judges: a repository as its team has it, where `.agentsync.json` names the team's tools.

import { isWithin } from '../basics/paths.ts';
import { Disk } from '../files/disk.ts';
import { REPOSITORY_SETTINGS } from '../scopes/repository.ts';
import { repositorySettings } from '../settings/repository.ts';
import type { RepositorySettings } from '../settings/schema.ts';
import type { Session } from '../settings/session.ts';
import { agentsNamed, catalogueOf, DEFAULTS } from '../settings/settings.ts';
import { BUILT_IN_TOOLS } from '../tools/index.ts';
import { failureReport } from './failures.ts';
import { runPass } from './pass.ts';
import { type Project, projectAt } from './project.ts';
import type { Report } from './report.ts';

export interface Judged {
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
export type Judge = (session: Session, project: Project, own: () => Session) => Promise<Judged>;

const judgeTree: Judge = async (session, project, own) => {
  const { root, kind } = project;
  const team = kind === 'workspace' ? undefined : teamSession(session, repositorySettings(new Disk(root), root));
  const judging = team ?? (kind === 'workspace' ? session : own());
  return { team, report: await runPass(judging, project, { mode: 'check', trigger: 'check' }) };
};

/**
 * Every project under `roots`. If the user's settings are `broken`, `session` has the defaults, and that is an error
 * only for a project that would go by them.
 */
export async function judge(
  session: Session,
  roots: readonly string[],
  { judgeIndex, broken }: { judgeIndex?: Judge; broken?: Error },
): Promise<Judged[]> {
  const own = (): Session => {
    if (broken) throw broken;
    return session;
  };
  const judged: Judged[] = [];
  const found = new Set(roots);
  for (const root of found) {
    const project = projectAt(session.places, root);
    const each = await (judgeIndex ?? judgeTree)(session, project, own).catch((error: unknown): Judged => {
      if (error === broken) throw error;
      return { report: failureReport(project, error) };
    });
    judged.push(each);
    for (const nested of each.report.nested) if (isWithin(root, nested) && !judgeIndex) found.add(nested);
  }
  return judged;
}
