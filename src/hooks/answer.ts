// Answers one event. It runs before every tool call, so all but a glance is loaded only when there may be news.
import { currentPlaces } from '../state/places.ts';
import { logFailure } from './failures.ts';
import { hasNoNews, lacksExtras } from './glance.ts';
import { LATER_EVENTS, OPENING_EVENTS, parseEvent } from './protocol.ts';
import { touchesOf } from './touches.ts';

export interface Caller {
  /** Left out for Claude Code, whose plugin alone sends the repository's own files. */
  toolId?: string;
  /** Numbers the processes of one opening event from 1. */
  opener: number;
}

/** From the launcher's one argument. */
export function callerNamed(word: string): Caller {
  return /^\d+$/.test(word) ? { opener: Number(word) } : { toolId: word, opener: 1 };
}

function delivery(): Promise<typeof import('./delivery.ts')> {
  return import('./delivery.ts');
}

/** What to print, which is mostly nothing. Never throws. */
export async function answer(readInput: () => string, caller: Caller): Promise<string> {
  try {
    const event = parseEvent(readInput());
    const places = currentPlaces();
    const touches = touchesOf(event, places.home);
    const name = event.hook_event_name;
    if (LATER_EVENTS.includes(name) ? hasNoNews(places, event, touches) : !OPENING_EVENTS.includes(name)) return '';
    if (caller.toolId && lacksExtras(event.cwd, touches)) return '';
    return await (await delivery()).replyFor({ ...caller, places, event, touches });
  } catch (error) {
    await logFailure(error);
    return '';
  }
}

/** For a tool that asks once and keeps the answer in its system prompt. Never throws. */
export async function textAtStart(toolId: string, start: string): Promise<string | undefined> {
  try {
    return lacksExtras(start, []) ? undefined : (await delivery()).wholeStart(currentPlaces(), toolId, start);
  } catch (error) {
    await logFailure(error);
    return undefined;
  }
}
