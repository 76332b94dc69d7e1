// How one version of a tool behaves in one start folder, given the settings it finds.
import { memoised } from '../text/collections.ts';
import { causeOf } from '../text/errors.ts';
import { parseSettings } from '../text/formats.ts';
import { child } from '../text/paths.ts';
import { type Behaviour, homeOf, type Tool, userPath } from '../tools/tool.ts';
import type { Doc, View } from './view.ts';
import type { FileEntry } from './world.ts';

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

/** The absolute path of a name in the tool's own folder; `~/` is the home folder. */
export function personalPath(view: View, tool: Tool, name: string): string | undefined {
  const { user } = view.world;
  if (!user) return undefined;
  if (name.startsWith('/')) return name;
  return name.startsWith('~/') ? userPath(name, user.home, user.env) : child(homeOf(tool, user.home, user.env), name);
}

export function behaviourOf(
  view: View,
  tool: Tool,
  version: string | undefined,
  start: string,
  broken: BrokenSettings[] = [],
): Behaviour {
  if (!tool.adjust) return tool;
  const { root, git, mainCheckout, user } = view.world;
  const settings = (name: string): unknown => {
    const inRepository = name.startsWith('/');
    const path = inRepository ? name : personalPath(view, tool, name);
    const doc = path === undefined ? undefined : view.openPath(path, inRepository ? root : '/');
    if (!doc || doc.opaque) return undefined;
    const memo = parsedOf(doc.file);
    memo.result ??= parse(doc);
    if (memo.result.cause) broken.push({ path: doc.path, cause: memo.result.cause });
    return memo.result.value;
  };
  const { reads, imports, strips, resends, cap, bridges } = tool;
  const adjusted = tool.adjust({ version, root, start, git, mainCheckout, env: user?.env ?? {}, settings });
  return { reads, imports, strips, resends, cap, bridges, ...adjusted };
}
