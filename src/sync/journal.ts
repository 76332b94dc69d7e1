// Makes changes through the writer, and sees that each is in the log and its old version in history.
import { markOf } from '../model/marks.ts';
import { type Entry, fileOf } from '../model/world.ts';
import { type Change, editsUsersFile } from '../plan/outcome.ts';
import { keep, type Version, versionOf } from '../store/history.ts';
import type { LogEntry } from '../store/log.ts';
import { logChange, newId } from '../store/log-writer.ts';
import type { Places } from '../store/places.ts';
import { inside } from '../text/paths.ts';
import { type Site, write } from './writer.ts';

/** One step: the changes of one pass or one command in one project. */
export class Journal {
  private readonly step = newId();
  private readonly places: Places;
  private readonly root: string;
  private readonly trigger: string;

  constructor(places: Places, root: string, trigger: string) {
    this.places = places;
    this.root = root;
    this.trigger = trigger;
  }

  /** Returns the change's id in the log. */
  make(site: Site, change: Change): string {
    const { path, before, after } = change;
    const holdsTheirText = editsUsersFile(change) || markOf(before)?.intact === false;
    const mark = markOf(after);
    // The base of any later merge.
    if (mark?.strategy === 'copy') keep(this.places, fileOf(mark.text));
    if (after.kind === 'file') keep(this.places, after);

    let id: string | undefined;
    const log = (): string => this.log(change, versionOf(before), versionOf(after));
    write(
      site,
      { ...change, durable: editsUsersFile(change) },
      {
        replacing: () => {
          keep(this.places, before, holdsTheirText);
          id = log();
        },
        rescued: (entry) =>
          this.witness('release', path, versionOf(before), entry, 'it was written to while being replaced'),
      },
    );
    return id ?? log();
  }

  /** Records what someone else did. */
  witness(action: 'see' | 'edit' | 'release', path: string, before: Version, after: Entry, reason: string): void {
    keep(this.places, after);
    this.log({ action, path, reason }, before, versionOf(after));
  }

  private log(
    change: Pick<Change, 'path' | 'tool' | 'strategy' | 'reason'> & Pick<LogEntry, 'action'>,
    before: Version,
    after: Version,
  ): string {
    const { action, path, tool = null, strategy = null, reason } = change;
    const { root, step, trigger } = this;
    return logChange(this.places, {
      step,
      action,
      repo: root,
      path: inside(root, path),
      tool,
      strategy,
      reason,
      trigger,
      before,
      after,
    });
  }
}
