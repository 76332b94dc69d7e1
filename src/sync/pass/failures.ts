// Turns an error into a problem with a remedy.

import { causeOf, codeOf, Refusal } from '../../basics/errors.ts';
import { inside } from '../../basics/paths.ts';
import { whyUnreadable } from '../../files/cloud.ts';
import { GitFailure } from '../../git/run.ts';
import { type Problem, problem } from '../../wording/problem.ts';
import { unreadable } from '../../wording/unreadable.ts';
import { shellWord } from '../../wording/words.ts';
import type { Project } from '../project.ts';
import { blankReport, type Report } from '../report.ts';

export function unreadableFolder(subject: string, cause: string): Problem {
  return unreadable(subject, cause, 'Make it readable, or add it to the "exclude" setting.');
}

export function writeFailure(path: string, error: unknown): Problem {
  const isFull = codeOf(error) === 'ENOSPC' || codeOf(error) === 'EDQUOT';
  const remedy = isFull ? 'Free some disk space.' : 'Make the file and its folder writable.';
  return problem('write-failed', `${path} could not be written: ${causeOf(error)}. It is as it was.`, remedy, { path });
}

function failureOf(root: string, error: unknown): Problem {
  const { syscall, path } = error as NodeJS.ErrnoException;
  if (error instanceof GitFailure) {
    const remedy = error.message.includes('dubious ownership')
      ? `git config --global --add safe.directory ${shellWord(root)}`
      : `Mend what \`git -C ${shellWord(root)} status\` complains of.`;
    return problem('unreadable', `Nothing is written here, because ${error.message}.`, remedy);
  }
  if (error instanceof Refusal && error.exitCode === 2)
    return problem('settings', error.message, 'Mend it; until then the repository is left as it is.');
  if (error instanceof Refusal) return problem('write-failed', error.message, 'Try again.');
  if (syscall && !/scandir|stat|realpath/.test(syscall)) return writeFailure(inside(root, path ?? 'A file'), error);
  return unreadableFolder('It', whyUnreadable(error));
}

export function absentReport(root: string): Report {
  const remedy = `Plug its disk back in, or: agentsync remove ${shellWord(root)}`;
  return blankReport({ root, kind: 'workspace' }, 'unreadable', [
    problem('unavailable', 'The folder is not there.', remedy),
  ]);
}

export function silentDiskReport(root: string, disk: string): Report {
  return blankReport({ root, kind: 'workspace' }, 'unreadable', [
    problem('unreadable', `The disk at ${disk} does not answer.`, 'Connect it again, or unmount it.'),
  ]);
}

export function failureReport(project: Project, error: unknown): Report {
  const failure = failureOf(project.root, error);
  const report = blankReport(project, ['unreadable', 'denied'].includes(failure.code) ? 'unreadable' : 'attention', [
    failure,
  ]);
  return { ...report, watch: { files: [], folders: project.kind === 'personal' ? [] : [project.root] } };
}
