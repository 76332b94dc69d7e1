// How one version of a tool behaves in one start folder, given the settings it finds.
import { innerMap, memoised, remember } from '../basics/collections.ts';
import { causeOf } from '../basics/errors.ts';
import { child } from '../basics/paths.ts';
import { parseSettings } from '../formats/settings/files.ts';
import { type Answer, answerBy } from '../snapshot/answers.ts';
import { type Doc, perView, type View } from '../snapshot/view.ts';
import type { FileEntry } from '../snapshot/world.ts';
import { type Behaviour, homeOf, type Situation, type Tool, userPath } from '../tools/tool.ts';

export interface BrokenSettings {
  path: string;
  cause: string;
}

interface Parsed {
  value?: unknown;
  cause?: string;
}

const parsedOf: (file: FileEntry) => { result?: Parsed } = memoised(() => ({}));

function parse({ path, file }: Doc): Parsed {
  if (file.bytes) return { cause: 'it is not UTF-8' };
  try {
    return { value: parseSettings(path, file.text) };
  } catch (error) {
    return { cause: causeOf(error).split('\n', 1)[0] };
  }
}

function parsedOnce(doc: Doc): Parsed {
  const memo = parsedOf(doc.file);
  memo.result ??= parse(doc);
  return memo.result;
}

/** Undefined for a file that is absent or not valid. */
export function parsedSettings(doc: Doc | undefined): unknown {
  return doc && !doc.opaque ? parsedOnce(doc).value : undefined;
}

/** The absolute path of a name in the tool's own folder; `~/` is the home folder. */
export function personalPath(view: View, tool: Tool, name: string): string | undefined {
  const { user } = view.world;
  if (!user) return undefined;
  if (name.startsWith('/')) return name;
  return name.startsWith('~/') ? userPath(name, user.home, user.env) : child(homeOf(tool, user.home, user.env), name);
}

/** Adjusted for the settings that the tool finds, with those that could not be read. */
export interface Adjusted {
  behaviour: Behaviour;
  broken: readonly BrokenSettings[];
}

function adjust(view: View, tool: Tool, version: string | undefined, start: string): Adjusted {
  const broken: BrokenSettings[] = [];
  const { root, git, mainCheckout, user } = view.world;
  const settings: Situation['settings'] = (name, objection) => {
    const inRepository = name.startsWith('/');
    const path = inRepository ? name : personalPath(view, tool, name);
    const doc = path === undefined ? undefined : view.openPath(path, inRepository ? root : '/');
    if (!doc || doc.opaque) return undefined;
    const parsed = parsedOnce(doc);
    const cause = parsed.cause ?? objection?.(parsed.value);
    if (cause) broken.push({ path: doc.path, cause });
    return cause ? undefined : parsed.value;
  };
  const { reads, imports, strips, resends, cap, bridges } = tool;
  const changed = tool.adjust?.({ version, root, start, git, mainCheckout, env: user?.env ?? {}, settings });
  return { behaviour: { reads, imports, strips, resends, cap, bridges, ...changed }, broken };
}

/** By tool, then version, then start folder. */
const adjustedIn = perView<Tool, Map<string | undefined, Map<string, Answer<Adjusted>>>>();

export function adjustedFor(view: View, tool: Tool, version: string | undefined, start: string): Adjusted {
  if (!tool.adjust) return { behaviour: tool, broken: [] };
  const byStart = innerMap(innerMap(adjustedIn(view), tool), version);
  return view.answers.ask(remember(byStart, start, () => answerBy(() => adjust(view, tool, version, start))));
}

export function behaviourOf(view: View, tool: Tool, version: string | undefined, start: string): Behaviour {
  return adjustedFor(view, tool, version, start).behaviour;
}
