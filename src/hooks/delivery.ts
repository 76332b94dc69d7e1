// Moves a conversation on by one event. Tool calls and Claude Code's openers run in parallel, so each takes its part under a lock.

import { realpathSync } from 'node:fs';
import { unique } from '../basics/collections.ts';
import type { HookedTool } from '../model/hook-state.ts';
import type { Places } from '../state/places.ts';
import { lockInState } from '../state/state-files.ts';
import type { Caller } from './answer.ts';
import { hookedTool } from './client.ts';
import {
  type Conversation,
  newConversation,
  pruneConversations,
  readConversation,
  writeConversation,
} from './conversation.ts';
import { logFailure } from './failures.ts';
import { gapsIn } from './gaps.ts';
import { conversationFile, sourcesAround } from './glance.ts';
import { partsOf, withBacklog } from './parts.ts';
import { type HookEvent, OPENING_EVENTS, replyTo, startsAfresh } from './protocol.ts';
import type { Touch } from './touches.ts';
import { filesSentIn } from './transcript.ts';

interface Call {
  places: Places;
  tool: HookedTool;
  event: HookEvent;
  touches: readonly Touch[];
  opener: number;
}

/** The subagents that Claude Code starts with no instruction files. The others get what their parent started with. */
const UNINSTRUCTED_AGENTS = ['Explore', 'Plan'];
/** Claude Code writes a fork's transcript a moment after its first prompt. */
const TRANSCRIPT_WAIT_MS = 1000;

function startOf({ tool, event }: Call, known: Conversation | undefined): string {
  const { startVariable } = tool.hook;
  return realpathSync.native((startVariable && process.env[startVariable]) || known?.start || event.cwd);
}

function conversationFor(call: Call, stored: Conversation | undefined): Conversation {
  const { places, tool, event, opener } = call;
  if (startsAfresh(event, tool.hook)) {
    // The openers of one start come in any order, and only the first may forget what went before.
    const sameStart = stored?.openers.length && !stored.openers.includes(opener);
    const conversation = sameStart ? stored : newConversation(startOf(call, stored));
    return { ...conversation, openers: [...conversation.openers, opener] };
  }
  if (stored) {
    const startup = event.hook_event_name === 'SessionStart' ? undefined : stored.startup;
    return { ...stored, start: startOf(call, stored), startup, openers: [] };
  }
  if (!event.agent_id) return { ...newConversation(startOf(call, undefined)), inherits: true };
  const parent = readConversation(conversationFile(places, { session_id: event.session_id }));
  if (parent && event.agent_type === 'fork') return parent;
  const startup = UNINSTRUCTED_AGENTS.includes(event.agent_type ?? '') ? [] : parent?.startup;
  return { ...newConversation(startOf(call, parent)), startup };
}

/** A fork names no parent, and a resumed conversation may have been pruned. The transcript tells what either holds. */
function inherit(conversation: Conversation, { event, touches }: Call, isNew: boolean): void {
  const { start, settled, announced, held } = conversation;
  const known = [...settled, ...announced, ...sourcesAround([{ path: start }], [])];
  const matters = !isNew && event.tool_name && sourcesAround(touches, known).length > 0;
  const sent = filesSentIn(event.transcript_path, matters ? TRANSCRIPT_WAIT_MS : 0);
  conversation.held = unique([...held, ...(sent ?? [])]);
  conversation.inherits = !sent && (!isNew || event.source === 'fork');
}

function advance(call: Call, stored: Conversation | undefined): Conversation {
  const conversation = conversationFor(call, stored);
  if (conversation.inherits) inherit(conversation, call, !stored);
  const { places, tool, event, touches } = call;
  const { caps } = tool.hook;
  const gaps = gapsIn(places, tool, conversation, touches);
  return {
    ...conversation,
    startup: gaps.startup,
    settled: unique([...conversation.settled, ...gaps.settled]),
    announced: unique([...conversation.announced, ...gaps.announced]),
    held: gaps.held,
    queue: [
      ...conversation.queue,
      ...partsOf(gaps, OPENING_EVENTS.includes(event.hook_event_name) ? caps?.atStart : caps?.later),
    ],
  };
}

async function nextPart(call: Call): Promise<string | undefined> {
  const { places, tool, event, opener } = call;
  const isFresh = startsAfresh(event, tool.hook);
  const file = conversationFile(places, event);
  try {
    const runsAlone = !tool.hook.openers && !event.tool_name;
    using _lock = runsAlone ? undefined : await lockInState(places, file);
    const stored = readConversation(file);
    if (!stored || (isFresh && opener === 1)) pruneConversations(places);
    const conversation = advance(call, stored);
    const part = conversation.queue.shift();
    writeConversation(file, conversation);
    // The other openers are about to take what is left.
    return part && withBacklog(part, OPENING_EVENTS.includes(event.hook_event_name) ? 0 : conversation.queue.length);
  } catch (error) {
    if (!isFresh) throw error;
    // A fresh start needs no memory, so it is served even when the state folder is full or read-only.
    await logFailure(error);
    return advance(call, undefined).queue[opener - 1];
  }
}

export async function replyFor({ toolId, ...rest }: Omit<Call, 'tool'> & Caller): Promise<string> {
  const tool = hookedTool(toolId);
  const part = await nextPart({ ...rest, tool });
  return part === undefined ? '' : replyTo(rest.event, tool.hook, part);
}

export function wholeStart(places: Places, toolId: string, start: string): string | undefined {
  return partsOf(gapsIn(places, hookedTool(toolId), newConversation(realpathSync.native(start)), []))[0];
}
