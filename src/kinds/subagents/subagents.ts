// Subagents. One that brings hooks or servers of its own is not translated, so none needs approval.

import { unique } from '../../basics/collections.ts';
import { type Power, READING, SUBAGENT_DIALECTS, type Subagent } from '../../formats/definitions/subagents.ts';
import type { Species } from '../definitions/definition.ts';
import { kindOf } from '../definitions/index.ts';
import type { Kind } from '../kind.ts';

/** To search is no more than to read, and beside a shell, to write a file is no more than to edit one. */
function reachOf(powers: readonly Power[]): Power[] {
  const isEditing = (power: Power): boolean => power === 'write' && powers.includes('shell');
  return unique(powers.map((power) => (READING.includes(power) ? 'read' : isEditing(power) ? 'edit' : power)));
}

export const SUBAGENTS: Species<Subagent> = {
  name: 'subagents',
  noun: 'subagent',
  dialects: SUBAGENT_DIALECTS,
  personal: { path: '.agents/agents', format: 'claude' },
  meaningOf: ({ prompt, powers }) => [prompt, powers && reachOf(powers)],
  actionsOf: () => [],
};

export const subagents: Kind = kindOf(SUBAGENTS);
