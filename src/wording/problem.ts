import * as z from 'zod/mini';

const [text, texts] = [z.string(), z.array(z.string())];

/** Something that agentsync could do about a finding. It becomes the remedy only once a trial has shown that it helps. */
const cureSchema = z.object({
  /** `fix` edits the person's files, `offer` a tool's own settings, and `setting` ours. */
  by: z.enum(['fix', 'offer', 'setting']),
  /** The code that `fix` is limited to, the tool's id, or the setting's key. */
  of: z.optional(text),
  /** With none, the setting is unset. */
  value: z.optional(z.union([text, z.number(), z.boolean()])),
});

export const problemSchema = z.object({
  code: text,
  /** A note is worth knowing, but does not fail `check`. */
  severity: z.enum(['problem', 'note']),
  message: text,
  /** A whole command, or else what to do by hand. */
  remedy: text,
  /** Relative to the repository. */
  path: z.optional(text),
  /** Every file that it is about, when that is more than `path`. */
  paths: z.optional(texts),
  tools: z.optional(texts),
  /** An estimate of the text that is missed or wasted. */
  tokens: z.optional(z.number()),
  /** What tells it from another of its code, in words that no size or file count changes. By default, its message does. */
  causes: z.optional(texts),
  /** Best first. */
  cures: z.optional(z.array(cureSchema)),
});

export type Problem = z.infer<typeof problemSchema>;
export type Cure = z.infer<typeof cureSchema>;

/** The code of the findings that a hook would mend. They are about one person's machine, not about the repository. */
export const NEEDS_HOOK = 'needs-hook';

export function problem(
  code: string,
  message: string,
  remedy: string,
  about: Omit<Problem, 'code' | 'severity' | 'message' | 'remedy'> = {},
): Problem {
  return { code, severity: 'problem', message, remedy, ...about };
}

export function note(...parts: Parameters<typeof problem>): Problem {
  return { ...problem(...parts), severity: 'note' };
}

export function isProblem({ severity }: Pick<Problem, 'severity'>): boolean {
  return severity === 'problem';
}

/** The edits that answer one code, or failing that all of them. */
export function byFixing(code: string): Cure[] {
  return [{ by: 'fix', of: code }, { by: 'fix' }];
}
