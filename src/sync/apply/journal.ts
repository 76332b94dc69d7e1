// Makes changes through the writer, and sees that each is in the log and its old version in history.

import type { Logger } from 'pino';
import { newId } from '../../basics/ids.ts';
import { inside } from '../../basics/paths.ts';
import { type EntryWrite, writeEntry } from '../../files/entry-writer.ts';
import { type Site, write } from '../../files/writer.ts';
import { holdsSecret } from '../../formats/settings/secrets.ts';
import { type Change, editsUsersFile } from '../../plan/change.ts';
import { markOf } from '../../snapshot/marks.ts';
import { type Entry, fileOf } from '../../snapshot/world.ts';
import { noteFootprint } from '../../state/footprint.ts';
import { entryFromHistory, keep, type Version, versionOf } from '../../state/history.ts';
import type { LogEntry } from '../../state/log.ts';
import { changeLog } from '../../state/loggers.ts';
import type { Places } from '../../state/places.ts';

/** What set off some changes. Those of one command, or of one pass of the daemon's, share a `step`. */
export interface Cause {
  trigger: string;
  step?: string;
}

/** The changes of one step in one project. */
export class Journal {
  private readonly places: Places;
  private readonly root: string;
  private readonly cause: Cause;
  private logger: Logger | undefined;

  constructor(places: Places, root: string, cause: Cause) {
    this.places = places;
    this.root = root;
    this.cause = cause;
  }

  /** Returns the change's id in the log. */
  make(site: Site, change: Change): string {
    const { path, before, after, key } = change;
    if (key || site.top === '/') noteFootprint(this.places, change);
    if (key) return this.makeEntry(site, { ...change, key });
    const holdsTheirText = editsUsersFile(change) || markOf(before)?.intact === false;
    const mark = markOf(after);
    // The base of any later merge.
    if (mark?.strategy === 'copy') keep(this.places, fileOf(mark.text));
    if (after.kind === 'file') keep(this.places, after);

    let id: string | undefined;
    const log = (): string =>
      this.log(
        { ...change, mode: before.kind === 'file' ? before.mode : undefined },
        versionOf(before),
        versionOf(after),
      );
    write(
      site,
      { ...change, durable: editsUsersFile(change) },
      {
        replacing: () => {
          keep(this.places, before, holdsTheirText);
          id = log();
        },
        rescued: (entry) =>
          markOf(before)?.strategy === 'servers' ||
          this.note('release', path, versionOf(before), entry, 'it was written to while being replaced'),
      },
    );
    return id ?? log();
  }

  /** History gets the entry and none of the file around it, and not even the entry if that holds a secret. */
  private makeEntry(site: Site, change: Change & EntryWrite): string {
    const { before, after } = change;
    for (const entry of [before, after])
      if (entry.kind === 'file' && !holdsSecret(entry.text)) keep(this.places, entry, true);
    writeEntry(site, change);
    return this.log(change, versionOf(before), versionOf(after));
  }

  /** Records what someone else did. Returns its id in the log. */
  note(action: 'see' | 'edit' | 'release', path: string, before: Version, after: Entry, reason: string): string {
    // History is pruned by last use, and what has just gone may have been there unchanged for a year.
    if (after.kind === 'absent') keep(this.places, entryFromHistory(this.places, before) ?? after);
    keep(this.places, after);
    return this.log({ action, path, reason }, before, versionOf(after));
  }

  private log(
    change: Pick<Change, 'path' | 'tool' | 'strategy' | 'reason' | 'key' | 'scaffold'> &
      Pick<LogEntry, 'action' | 'mode'>,
    before: Version,
    after: Version,
  ): string {
    const { action, path, tool = null, strategy = null, reason, mode, key, scaffold } = change;
    const { trigger, step = newId() } = this.cause;
    this.logger ??= changeLog(this.places).child({ step, repo: this.root, trigger });
    const id = newId();
    this.logger.info({
      id,
      action,
      path: inside(this.root, path),
      tool,
      strategy,
      reason,
      before,
      after,
      mode,
      key,
      scaffold,
    });
    return id;
  }
}
