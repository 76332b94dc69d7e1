// Makes a tool's user-level setting, and says beforehand where it would do harm.

import { offeredEdit } from '../model/offer.ts';
import type { Change } from '../plan/change.ts';
import { planProject } from '../plan/plan.ts';
import type { Session } from '../settings/session.ts';
import { View } from '../snapshot/view.ts';
import { siteOf } from '../sync/apply/apply.ts';
import { Journal } from '../sync/apply/journal.ts';
import { personalProject } from '../sync/fleet/fleet.ts';
import { observe } from '../sync/observe/observe.ts';
import { worldAt } from '../sync/observe/worlds.ts';
import { lockProject } from '../sync/pass/whole.ts';
import type { Report } from '../sync/report.ts';
import type { Agent, Tool } from '../tools/tool.ts';
import type { Problem } from '../wording/problem.ts';

export interface Offered {
  change: Change;
  tool: Tool;
  benefit: string;
}

/** The user-level settings that would make a tool's bridges needless. They are made only with consent. */
export function offersFor(view: View, agents: readonly Agent[]): Offered[] {
  return agents.flatMap((agent) => {
    const { tool } = agent;
    const edit = offeredEdit(view, agent);
    if (!edit || !tool.offer) return [];
    const { benefit } = tool.offer;
    return { change: { ...edit, action: 'fix', tool: tool.id, reason: `lets ${tool.name} ${benefit}` }, tool, benefit };
  });
}

export function offersIn(session: Session): Offered[] {
  return offersFor(new View(worldAt(personalProject(session), session.user)), session.agents);
}

/** Whether the setting would give the tool a text twice there, as when its own file imports or copies AGENTS.md. */
export async function wouldRepeat(session: Session, report: Report, { tool, change }: Offered): Promise<boolean> {
  const repeats = (problems: readonly Problem[]): number =>
    problems.filter(({ code, tools }) => code === 'repeated' && tools?.includes(tool.id)).length;
  const { snapshot, questions } = await observe(session, { root: report.path, kind: report.kind }, { readOnly: true });
  const files = new View(snapshot.world);
  files.set(change.path, change.after);
  const plan = await questions.settle(() => planProject({ ...snapshot, world: { ...snapshot.world, files } }));
  return repeats(plan.problems) > repeats(report.problems);
}

/** Returns the edit's id in the log. Each is a step of its own, to be undone alone. */
export async function makeSetting(session: Session, { change }: Offered): Promise<string> {
  const project = personalProject(session);
  using _lock = await lockProject(session, project);
  return new Journal(session.places, project.root, { trigger: 'setup' }).make(siteOf({ project }), change);
}
