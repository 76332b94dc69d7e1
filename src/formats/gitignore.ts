import type { Ignore } from 'ignore';

/** Patterns as a .gitignore has them. */
export function ignoreRules(patterns: string | readonly string[], ignorecase = false): Ignore {
  const ignore = require('ignore') as typeof import('ignore');
  return ignore({ ignorecase, allowRelativePaths: true }).add(patterns);
}
