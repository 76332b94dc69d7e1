// Slash commands. One needs approval when it has shell lines, or sends a file that is not the team's.

import { posix } from 'node:path';
import { COMMAND_DIALECTS, type Command } from '../../formats/definitions/commands.ts';
import { filesOf, shellLinesOf } from '../../formats/definitions/prompts.ts';
import { mayCopy } from '../../scopes/audience.ts';
import type { Species } from '../definitions/definition.ts';
import { kindOf } from '../definitions/index.ts';
import type { Kind } from '../kind.ts';

export const COMMANDS: Species<Command> = {
  name: 'commands',
  noun: 'command',
  dialects: COMMAND_DIALECTS,
  personal: { path: '.agents/commands', format: 'claude' },
  meaningOf: ({ prompt }) => prompt,
  actionsOf({ prompt }, snapshot, view): string[] {
    const isPrivate = (path: string): boolean => {
      const { real, entry } = view.resolve(posix.resolve(view.world.root, path));
      return path.startsWith('~') || entry.kind === 'outside' || !mayCopy(snapshot, real);
    };
    const sent = filesOf(prompt).filter(isPrivate);
    return [...shellLinesOf(prompt).map((line) => `runs ${line}`), ...sent.map((path) => `sends ${path}`)];
  },
  isAmongSkills: true,
  isManual: ({ isManual }) => isManual,
};

export const commands: Kind = kindOf(COMMANDS);
