// Reads, from Claude Code's own record of a conversation, which files the plugin has sent it.

import { readFileSync } from 'node:fs';
import { ifPresent } from '../basics/errors.ts';
import { sleep } from '../basics/sleep.ts';
import { asStrings, valueAt } from '../formats/settings/files.ts';
import { filesEndedIn } from './parts.ts';

const POLL_MS = 20;
const NEWLINE = 10;

function* linesWith(bytes: Buffer, needle: string): Generator<string> {
  for (let hit = bytes.indexOf(needle); hit >= 0;) {
    const end = bytes.indexOf(NEWLINE, hit);
    if (end < 0) return;
    yield bytes.toString('utf8', bytes.lastIndexOf(NEWLINE, hit) + 1, end);
    hit = bytes.indexOf(needle, end);
  }
}

function hookTextIn(line: string): string[] {
  try {
    return asStrings(valueAt(JSON.parse(line), 'attachment', 'content')) ?? [];
  } catch {
    return [];
  }
}

/** Since the last compaction. Undefined when the transcript holds no message yet. */
export function filesSentIn(transcript: string | undefined, waitMs: number): string[] | undefined {
  if (!transcript) return undefined;
  for (let waited = 0; ; waited += POLL_MS) {
    const bytes = ifPresent(() => readFileSync(transcript));
    if (bytes?.includes('"type":"user"')) {
      const current = bytes.subarray(Math.max(0, bytes.lastIndexOf('"subtype":"compact_boundary"')));
      return [...linesWith(current, '"type":"hook_additional_context"')].flatMap(hookTextIn).flatMap(filesEndedIn);
    }
    if (waited >= waitMs) return undefined;
    sleep(POLL_MS);
  }
}
