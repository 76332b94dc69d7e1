import { nudge } from '../../daemon/control.ts';
import { projectAt, rootNamed } from '../../repo/project.ts';
import { openSession } from '../../sync/session.ts';
import { undo as takeBack } from '../../sync/undo.ts';
import { printPasses, type ReportingOptions } from '../reports.ts';

export async function undo(id: string | undefined, options: ReportingOptions): Promise<number> {
  const session = openSession();
  const { places } = session;
  const here = projectAt(places, rootNamed(places, '.'));
  const report = takeBack(session, id, here.kind === 'workspace' ? undefined : here.root);
  await nudge(places);
  return printPasses(session, [report], options);
}
