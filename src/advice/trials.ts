// Tries the steps that advice waits for.

import type { Session } from '../settings/session.ts';
import type { Progress } from '../sync/fleet/fleet.ts';
import type { RepositoryStatus } from '../sync/report.ts';
import { type Advice, advise, type Fleet } from './advice.ts';
import { Outcomes } from './outcomes.ts';
import { commandFor } from './steps.ts';

export interface TrialOptions {
  outcomes?: Outcomes;
  /** Asked for `Fleet.others`, once they matter. */
  findOthers?(): Promise<readonly RepositoryStatus[]>;
  /** The session that the findings came from, if it is not the one that a step would be taken in. */
  judgedIn?: Session;
  onProgress?(progress: Progress): void;
}

/** Advice with no trial left open. */
export async function adviseAfterTrials(session: Session, fleet: Fleet, options: TrialOptions = {}): Promise<Advice> {
  const { outcomes = new Outcomes(session.places), findOthers, judgedIn, onProgress } = options;
  for (let known = fleet; ;) {
    const advice = advise(session, known, outcomes);
    if (advice.wantsAll && findOthers) known = { ...known, others: await findOthers() };
    else if (advice.open.length === 0) return advice;
    const harmful = new Set<string>();
    for (const [done, trial] of advice.open.entries()) {
      const command = commandFor(trial.step);
      if (harmful.has(command) || outcomes.of(trial.repo, command)) continue;
      const outcome = await (await import('./trial.ts')).outcomeOf(session, trial, judgedIn);
      outcomes.add(trial, outcome);
      if (outcome.adds === 'problem') harmful.add(command);
      onProgress?.({ done, total: advice.open.length });
    }
    outcomes.save();
  }
}
