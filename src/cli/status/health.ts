// The daemon's own health, for the head of `status`. While the daemon answers, no process is started.
import { existsSync } from 'node:fs';
import type { Answer, DaemonStatus } from '../../daemon/control.ts';
import { VERSION } from '../../installation.ts';
import { hasCurrentLauncher } from '../../service/job.ts';
import { managerFor } from '../../service/managers.ts';
import { lastComplaint, logFile, readStarts, removalNotice } from '../../service/starts.ts';
import type { Places } from '../../state/places.ts';
import { type Problem, problem } from '../../wording/problem.ts';
import { shortPath } from '../output.ts';
import { progressInWords } from '../progress.ts';

export interface Health {
  state: 'running' | 'starting' | 'not-installed' | 'stopped' | 'crash-looping' | 'hung';
  headline: string;
  problems: Problem[];
}

/** From here on the launcher waits between starts. */
const CRASH_LOOP_STARTS = 3;
const LONGEST_START_MS = 10_000;
const UNWATCHED = 'Nothing is watching your repositories.';
const RESTART_BY_HAND = 'End the `agentsync daemon` process and start it again.';

function unwell(state: Health['state'], headline: string, message: string, remedy: string): Health {
  return { state, headline: `agentsync ${headline}`, problems: [problem(state, message, remedy)] };
}

export function runningHeadline({ version, ready, pid, progress }: DaemonStatus): string {
  const howFar = progress?.total ? `: ${progressInWords(progress)}` : '';
  return `agentsync ${version} is ${ready ? 'running' : 'starting'} (pid ${pid})${howFar}`;
}

function whenAnswering(daemon: DaemonStatus): Health {
  const { version, managed, ready, watchError } = daemon;
  const problems: Problem[] = [];
  if (version !== VERSION) {
    const message = `The daemon is version ${version}; this command is ${VERSION}.`;
    // A restart would not do: the service may run another copy.
    problems.push(problem('old-version', message, managed ? 'agentsync service install' : RESTART_BY_HAND));
  }
  if (watchError) {
    const message = `The system has no more file watches to give (${watchError}), so changes are found only by sweeping, within two minutes.`;
    const remedy =
      process.platform === 'darwin'
        ? 'Add one folder that holds your repositories and worktrees, in place of many: agentsync add DIR'
        : 'Raise fs.inotify.max_user_watches and fs.inotify.max_user_instances with sysctl.';
    problems.push(problem('watch-limit', message, remedy));
  }
  return { state: ready ? 'running' : 'starting', headline: runningHeadline(daemon), problems };
}

/** The one way to start the daemon that every command advises. */
export function startCommand(places: Places): string {
  const manager = managerFor(places);
  if (manager.obstacle()) return 'agentsync daemon';
  return existsSync(manager.file) && hasCurrentLauncher(places)
    ? 'agentsync service start'
    : 'agentsync service install';
}

function whenAbsent(places: Places): Health {
  const manager = managerFor(places);
  if (!existsSync(manager.file)) {
    const remedy = existsSync(places.settingsFile)
      ? startCommand(places)
      : 'Run `agentsync setup`, which asks what to keep in sync.';
    return unwell('not-installed', 'is not running', UNWATCHED, remedy);
  }
  if (!hasCurrentLauncher(places)) {
    const message = `The service's launcher is missing or out of date. ${lastComplaint(places) ?? UNWATCHED}`;
    return unwell('stopped', 'is not running', message, 'agentsync service install');
  }
  const { count, msSinceLatest } = readStarts(places);
  if (count >= CRASH_LOOP_STARTS) {
    const cause = lastComplaint(places) ?? 'It gave no reason, so something may be killing it.';
    const remedy = `Mend the cause (see ${shortPath(places.home, logFile(places))}), then run \`agentsync service install\`.`;
    return unwell('crash-looping', 'keeps failing', `Its last ${count} starts failed. ${cause}`, remedy);
  }
  if (msSinceLatest < LONGEST_START_MS) return { state: 'starting', headline: 'agentsync is starting', problems: [] };
  const removal = removalNotice(places);
  if (removal) return unwell('stopped', 'is not running', removal, 'agentsync service install');
  return unwell('stopped', 'is not running', `The service is stopped. ${UNWATCHED}`, startCommand(places));
}

export function healthOf(places: Places, answer: Answer): Health {
  if (answer === 'absent') return whenAbsent(places);
  if (answer !== 'hung') return whenAnswering(answer);
  const remedy = existsSync(managerFor(places).file) ? 'agentsync service restart' : RESTART_BY_HAND;
  return unwell('hung', 'does not answer', 'The daemon is there, but has not answered in five seconds.', remedy);
}
