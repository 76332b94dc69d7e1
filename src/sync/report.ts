import * as z from 'zod/mini';
import { inside } from '../basics/paths.ts';
import { ACTIONS, type Change } from '../plan/change.ts';
import { outlineSchema } from '../plan/narrow.ts';
import { strategySchema } from '../tools/schema.ts';
import { isProblem, type Problem, problemSchema } from '../wording/problem.ts';
import type { Project } from './project.ts';

const [text, texts] = [z.string(), z.array(z.string())];

const changeSchema = z.object({
  /** Its id in the log, once it has been made. */
  id: z.optional(text),
  action: z.enum(ACTIONS),
  /** Relative to the project. */
  path: text,
  tool: z.optional(text),
  strategy: z.optional(strategySchema),
  reason: text,
  committed: z.optional(z.boolean()),
});

const outcome = {
  path: text,
  kind: z.enum(['git', 'plain', 'workspace', 'personal']),
  state: z.enum(['synced', 'pending', 'attention', 'busy', 'cleaned', 'disabled', 'empty', 'unreadable']),
  problems: z.array(problemSchema),
  /** Of a worktree: its main checkout, or bare repository. */
  repository: z.optional(text),
  /** A digest of all that its plan rests on. */
  basis: z.optional(text),
  /** The tool that loads the most when started at the root, by name. */
  heaviest: z.optional(z.object({ tool: text, bytes: z.number(), tokens: z.number() })),
};

/** The outcome of one pass over one project. */
export const reportSchema = z.object({
  ...outcome,
  sources: z.array(z.object({ folder: text, path: text })),
  bridges: z.array(
    z.object({ path: text, folder: text, source: text, strategy: strategySchema, tool: text, reason: text }),
  ),
  /** Made, or in a dry run only planned. */
  changes: z.array(changeSchema),
  /** The projects found inside it, and its worktrees. */
  nested: texts,
  /** Other worktrees whose bridges this pass has uncovered. */
  disturbed: texts,
  /** The files the answer was read from, and the folders where one would matter. */
  watch: z.object({ files: texts, folders: texts, gitDir: z.optional(text) }),
  /** Only a project with many folders has one. */
  outline: z.optional(outlineSchema),
  /** From a narrow pass, which tells nothing but its changes. */
  isPartial: z.optional(z.boolean()),
});

export type Report = z.infer<typeof reportSchema>;
export type ChangeSummary = z.infer<typeof changeSchema>;

export function blankReport({ root, kind }: Project, state: Report['state'], problems: Problem[] = []): Report {
  return {
    path: root,
    kind,
    state,
    problems,
    sources: [],
    bridges: [],
    changes: [],
    nested: [],
    disturbed: [],
    watch: { files: [], folders: [] },
  };
}

export function summaryOf(
  root: string,
  { action, path, tool, strategy, reason, committed, id }: Change & { id?: string },
): ChangeSummary {
  return { id, action, path: inside(root, path), tool, strategy, reason, committed };
}

/** 2 for a broken `.agentsync.json`, 1 for a write that failed. Other problems are the user's to mend, and no failure. */
export function exitCodeFor(reports: readonly Pick<Report, 'problems'>[]): number {
  const has = (code: string): boolean => reports.some(({ problems }) => problems.some((each) => each.code === code));
  return has('settings') ? 2 : has('write-failed') ? 1 : 0;
}

export function needsAttention({ problems }: Pick<Report, 'problems'>): boolean {
  return problems.some(isProblem);
}

/** A workspace is only a way to the projects, and having no personal instructions is not news. */
export function isWorthShowing({ kind, state, problems, changes }: Report): boolean {
  return (
    kind === 'git' ||
    kind === 'plain' ||
    problems.length + changes.length > 0 ||
    (kind === 'personal' && state === 'synced')
  );
}

/** What `status` shows of a report. */
export const statusSchema = z.object({
  ...outcome,
  sources: z.number(),
  bridges: z.number(),
  /** Changes that the next sync will make. */
  pending: z.number(),
});

export type RepositoryStatus = z.infer<typeof statusSchema>;

export function statusOf(report: Report): RepositoryStatus {
  const { path, kind, state, problems, repository, basis, heaviest, sources, bridges, changes } = report;
  return {
    path,
    kind,
    state,
    problems,
    repository,
    basis,
    heaviest,
    sources: sources.length,
    bridges: bridges.length,
    pending: changes.filter(({ id }) => id === undefined).length,
  };
}
