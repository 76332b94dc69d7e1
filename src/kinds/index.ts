import type { Snapshot } from '../snapshot/snapshot.ts';
import { commands } from './commands/commands.ts';
import { instructions } from './instructions/index.ts';
import type { Kind } from './kind.ts';
import { mcp } from './mcp/mcp.ts';
import { rules } from './rules/rules.ts';
import { skills } from './skills/skills.ts';
import { subagents } from './subagents/subagents.ts';

/** In the order they are planned. */
export const KINDS: readonly Kind[] = [instructions, rules, skills, mcp, commands, subagents];

export function kindsOf({ scope }: Snapshot): Kind[] {
  return KINDS.filter(({ scopes }) => scopes.includes(scope));
}
