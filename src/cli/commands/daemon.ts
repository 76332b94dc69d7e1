import { setFlagsFromString } from 'node:v8';
import { Daemon } from '../../daemon/daemon.ts';
import { realFolder, rootOf } from '../../repo/project.ts';
import { currentPlaces } from '../../store/places.ts';
import { causeOf } from '../../text/errors.ts';
import { outliveClosedPipe, paragraph, print, printError } from '../output.ts';
import { changeLines, repositories, titleOf } from '../reports.ts';

export async function daemon(folders: string[]): Promise<number> {
  // The young generation would otherwise grow to 32 MiB and stay there.
  setFlagsFromString('--semi-space-growth-factor=1');
  outliveClosedPipe();
  const places = currentPlaces();
  const managed = process.env.AGENTSYNC_SERVICE !== undefined;
  const running = new Daemon({
    roots: folders.length > 0 ? folders.map((folder) => rootOf(places, realFolder(places, folder))) : undefined,
    managed,
    onReport(report): void {
      const made = report.changes.filter(({ id }) => id !== undefined);
      if (!managed && made.length > 0) print(titleOf(places.home, report), ...made.flatMap(changeLines));
    },
    onError: (error) => printError(causeOf(error)),
  });

  const signalled = new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, resolve);
  });
  const started = running.start().then(() => {
    const { repos, roots } = running.status();
    const advice = roots.length === 0 ? ' `agentsync add DIR` adds some.' : ' `agentsync status` shows how they are.';
    print(...paragraph(`Watching ${repositories(repos)}.${advice}`));
    return signalled;
  });
  try {
    await Promise.race([started, signalled]);
  } finally {
    await running.stop();
  }
  return 0;
}
