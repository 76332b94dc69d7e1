import type { Command } from 'commander';
import { undo as takeBack } from '../../actions/undo.ts';
import { nudge } from '../../daemon/control.ts';
import { openSession } from '../../settings/session.ts';
import { projectAt, rootNamed } from '../../sync/project.ts';
import { exitingWith, reporting, withExamples } from '../declare.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

async function undo(id: string | undefined, options: ReportingOptions): Promise<number> {
  const session = openSession();
  const { places } = session;
  const here = projectAt(places, rootNamed(places, '.'));
  const reports = await takeBack(session, id, here.kind === 'workspace' ? undefined : here.root);
  await nudge(places);
  return printPasses(session, reports, options);
}

export function declare(command: Command): void {
  reporting(withExamples(command, ['undo', 'undo 3f9a1c07be'])).action(exitingWith(undo));
}
