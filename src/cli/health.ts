// The daemon's own health, for the head of `status`.
import type { Answer } from '../daemon/control.ts';
import { VERSION } from '../installation.ts';
import { type Problem, problem } from '../plan/outcome.ts';
import type { Places } from '../store/places.ts';

export interface Health {
  state: string;
  headline: string;
  problems: Problem[];
}

export async function healthOf(_places: Places, answer: Answer): Promise<Health> {
  if (answer === 'absent') {
    return {
      state: 'stopped',
      headline: 'agentsync is not running',
      problems: [problem('stopped', 'Nothing is watching your repositories.', 'agentsync daemon')],
    };
  }
  if (answer === 'hung') {
    return {
      state: 'hung',
      headline: 'agentsync does not answer',
      problems: [problem('hung', 'The daemon is there but does not answer.', 'Stop it and start it again.')],
    };
  }
  const problems: Problem[] = [];
  if (answer.version !== VERSION)
    problems.push(
      problem(
        'old-version',
        `The daemon is version ${answer.version}; this command is ${VERSION}.`,
        'Stop it and start it again.',
      ),
    );
  if (answer.watchError) {
    const message = `The system has no more file watches to give (${answer.watchError}), so changes are found only by sweeping, within two minutes.`;
    problems.push(
      problem(
        'watch-limit',
        message,
        'Raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl.',
      ),
    );
  }
  return {
    state: answer.ready ? 'running' : 'starting',
    headline: `agentsync ${answer.version} is ${answer.ready ? 'running' : 'starting'} (pid ${answer.pid})`,
    problems,
  };
}
