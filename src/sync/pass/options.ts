import type { Session } from '../../settings/session.ts';
import { isPaused } from '../../state/pause.ts';
import type { Cause } from '../apply/journal.ts';
import type { Focus } from './narrow.ts';

export interface PassOptions extends Cause {
  /** `preview` and `check` write nothing. `check` also overlooks `clean`, `undo` and a git operation under way. */
  mode: 'sync' | 'clean' | 'preview' | 'check';
  /** Asked for by a person: it takes up what `clean` and `undo` set aside, and adds and removes committed bridges. */
  explicit?: boolean;
  /** The daemon's: while agentsync is paused, it only previews. */
  heedsPause?: boolean;
  /** Takes the last folder index as it is, when the caller knows that only a file's text changed. */
  sameFolders?: boolean;
  /** For the passes of one command, which look for the same files above them: those not there since the last write. */
  absent?: Set<string>;
  /** Set when all that is known to have changed is the text of a few files, in a project with many folders. */
  focus?: Focus;
}

/** Asked again just before writing, with nothing awaited in between. */
export function isCalledOff({ places }: Session, { heedsPause }: PassOptions): boolean {
  return heedsPause === true && isPaused(places);
}
