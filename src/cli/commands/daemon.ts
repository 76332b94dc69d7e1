import type { Command } from 'commander';
import { causeOf } from '../../basics/errors.ts';
import { Daemon } from '../../daemon/daemon.ts';
import { favourSmallHeap } from '../../daemon/memory.ts';
import { watchInstall } from '../../service/install-watch.ts';
import { clearStarts } from '../../service/starts.ts';
import { currentPlaces, type Places } from '../../state/places.ts';
import { planningPasses } from '../../sync/pass/pass.ts';
import { rootsNamed } from '../../sync/project.ts';
import { exitingWith, withExamples } from '../declare.ts';
import { titleOf } from '../findings.ts';
import { outliveClosedPipe, paragraph, print, printError } from '../output.ts';
import { changeLines, repositories } from '../reports.ts';
import { statusForAsker } from '../status/relay-server.ts';

/** Has the manager run the launcher again, which alone decides that the service stays down. */
const RESTART = 75;
/** Up for this long, the daemon is not in a crash loop. */
const STEADY_MS = 30_000;
const LONGEST_GOODBYE_MS = 2000;

/** The unit spells out the default. Taken for the user's choice, it would set the daemon's plans apart from the shell's. */
function dropDefaultConfigHome({ home }: Places): void {
  if (process.env.XDG_CONFIG_HOME === `${home}/.config`) delete process.env.XDG_CONFIG_HOME;
}

function toldToEnd(managed: boolean): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
    watchInstall((change) => {
      // Nobody would start a foreground daemon again.
      const carriesOn = change === 'replaced' && !managed;
      print(`agentsync has been ${change}. ${carriesOn ? 'Restart the daemon to run the new one.' : 'Stopping.'}`);
      if (!carriesOn) resolve();
    });
  });
}

async function daemon(folders: string[]): Promise<number> {
  // Now, since an upgrade takes its files away, and its bytecode is of no use under other flags.
  await planningPasses();
  favourSmallHeap();
  outliveClosedPipe();
  const places = currentPlaces();
  const managed = process.env.AGENTSYNC_SERVICE !== undefined;
  if (managed) dropDefaultConfigHome(places);

  let lastCause: string | undefined;
  const onError = (error: unknown): void => {
    // A lasting fault would otherwise fill the log, a line at each tick.
    if (causeOf(error) !== lastCause) printError(causeOf(error));
    lastCause = causeOf(error);
  };
  const markSteady = (): void => {
    try {
      if (managed) clearStarts(places);
    } catch (error) {
      onError(error);
    }
  };
  const running = new Daemon({
    roots: folders.length > 0 ? rootsNamed(places, folders) : undefined,
    managed,
    onReport(report): void {
      const made = report.changes.filter(({ id }) => id !== undefined);
      if (!managed && made.length > 0) print(titleOf(places.home, report), ...made.flatMap(changeLines));
    },
    onError,
    relay: statusForAsker,
  });

  const exitCode = managed ? RESTART : 0;
  const ended = toldToEnd(managed).then(() => {
    markSteady();
    // A pass that hangs must not keep a deaf daemon alive. Its writes are synchronous, so none is cut short.
    setTimeout(() => process.exit(exitCode), LONGEST_GOODBYE_MS).unref();
  });
  const started = running.start().then(() => {
    const { repos, roots } = running.status();
    const advice = roots.length === 0 ? ' `agentsync add DIR` adds some.' : ' `agentsync status` shows how they are.';
    print(...paragraph(`Watching ${repositories(repos)}.${advice}`));
    setTimeout(markSteady, STEADY_MS).unref();
    return ended;
  });
  try {
    await Promise.race([started, ended]);
  } finally {
    await running.stop();
  }
  return exitCode;
}

export function declare(command: Command): void {
  withExamples(command, ['daemon ~/code']).action(exitingWith(daemon));
}
