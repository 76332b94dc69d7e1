// The paths that a prompt or a tool call names.

import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { expandHome } from '../basics/paths.ts';
import { withoutEndPunctuation } from '../formats/markdown/markdown.ts';
import type { HookEvent } from './protocol.ts';

export interface Touch {
  /** Absolute. It may be a file, a folder, or neither yet. */
  path: string;
  /** Set when the tool reads the path, which is what makes it look for instructions there itself. */
  read?: 'whole' | 'part';
}

const FILE_TOOLS = ['Edit', 'Write', 'MultiEdit', 'NotebookEdit'];

const MAX_WORDS = 200;
const MAX_PATH = 1024;
const MENTION = /(?<!\S)@(?:"([^"\n]+)"|((?:\\ |\S)+))/g;
const SHELL_WORD = /(?:"[^"]*"|'[^']*'|\\.|[^\s"'\\;&|<>()=`])+/g;
const QUOTING = /"([^"]*)"|'([^']*)'|\\(.)/g;

type Locate = (path: unknown, base?: string) => string;

/** `src/*.ts` names `src`. Brackets are left alone: `app/[id]` is a common name for a folder. */
function beforeWildcard(pattern: string): string {
  const wildcard = pattern.search(/[*?{]/);
  return wildcard < 0 ? pattern : pattern.slice(0, pattern.lastIndexOf('/', wildcard) + 1);
}

function mentioned(prompt: string, locate: Locate): Touch[] {
  return [...prompt.matchAll(MENTION)].slice(0, MAX_WORDS).flatMap(([, quoted, bare = '']) => {
    const written = quoted ?? bare.replaceAll('\\ ', ' ');
    const spellings = [written, withoutEndPunctuation(written), written.replace(/#.*/, '')];
    const path = spellings.map((spelling) => locate(spelling)).find((each) => existsSync(each));
    return path ? [{ path, read: written.includes('#') ? 'part' : 'whole' }] : [];
  });
}

/** Takes every word for a path: one that is none leads to no instructions. */
function namedInCommand(command: string, locate: Locate): Touch[] {
  const [beforeHereDocument = ''] = command.split(/\n(?<=<<.{1,200}\n)/, 1);
  const words = (beforeHereDocument.match(SHELL_WORD) ?? [])
    .filter((word) => word.length <= MAX_PATH)
    .slice(0, MAX_WORDS);
  let folder = locate('.');
  const touches = [{ path: folder }];
  for (const [index, word] of words.entries()) {
    const path = locate(beforeWildcard(word.replace(QUOTING, '$1$2$3')), folder);
    if (words[index - 1] === 'cd' || words[index - 1] === 'pushd') folder = path;
    touches.push({ path });
  }
  return touches;
}

export function touchesOf(event: HookEvent, home: string): Touch[] {
  const locate: Locate = (path, base = event.cwd) =>
    resolve(base, typeof path === 'string' ? expandHome(home, path) : '.');
  const { tool_name: tool = '', tool_input: input } = event;
  if (typeof event.prompt === 'string') return mentioned(event.prompt, locate);
  if (!input) return [];
  const path = locate(input.file_path ?? input.notebook_path ?? input.path);
  // By now the tool has loaded whatever it loads there by itself.
  if (event.hook_event_name !== 'PreToolUse') return [{ path, read: 'part' }];
  if (tool === 'Read') return [{ path, read: input.offset || input.limit ? 'part' : 'whole' }];
  if (FILE_TOOLS.includes(tool)) return [{ path }];
  if (tool === 'Bash') return namedInCommand(String(input.command), locate);
  if (tool !== 'Grep' && tool !== 'Glob') return [];
  const pattern = tool === 'Glob' ? input.pattern : input.glob;
  return [{ path: locate(beforeWildcard(String(pattern ?? '')), locate(input.path)) }];
}
