// All that `status` has to say.

import { type Advice, advise } from '../../advice/advice.ts';
import type { Answer, DaemonStatus } from '../../daemon/control.ts';
import { type HookState, hookProblems, hookState } from '../../hooks/state.ts';
import type { Served, Session } from '../../settings/session.ts';
import { isPaused } from '../../state/pause.ts';
import { configuredRoots } from '../../sync/fleet/fleet.ts';
import { type Problem, problem } from '../../wording/problem.ts';
import { type Health, healthOf } from './health.ts';

/** How agentsync itself is doing. `problems` has those of the pause, the settings and the hooks too. */
export interface OwnStanding extends Health {
  running: boolean;
  paused: boolean;
  hook: HookState;
}

export interface Standing extends OwnStanding {
  served: Served;
  /** With broken settings and no daemon, nothing is known of the projects. */
  advice?: Advice;
}

function ownProblems(paused: boolean, settingsError: string | undefined, running: boolean): Problem[] {
  const meanwhile = running ? ' The daemon keeps its last good settings meanwhile.' : '';
  return [
    ...(paused ? [problem('paused', 'agentsync is paused, so it writes nothing.', 'agentsync resume')] : []),
    ...(settingsError
      ? [problem('settings', settingsError + meanwhile, 'Mend the file: `agentsync config edit` opens it.')]
      : []),
  ];
}

export function ownStanding(session: Session, answer: Answer, settingsError?: string): OwnStanding {
  const { places } = session;
  const [health, paused, running] = [healthOf(places, answer), isPaused(places), typeof answer === 'object'];
  const problems = [...health.problems, ...ownProblems(paused, settingsError, running), ...hookProblems(session)];
  return { ...health, problems, running, paused, hook: hookState(session) };
}

export function unwatchedRoots(session: Session, { roots }: DaemonStatus): string[] {
  return configuredRoots(session, roots).filter((root) => !roots.includes(root));
}

/** A daemon has planned its own projects, and tries their remedies by itself. */
export function daemonsAdvice(session: Session, { repos, ready }: DaemonStatus): Advice {
  return advise(session, { repos, others: ready ? [] : undefined });
}
