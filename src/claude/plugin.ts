// The files of the plugin (format 1).
import { shellWord } from '../text/words.ts';
import { LATER_EVENTS, OPENING_EVENTS, OPENING_PARTS } from './protocol.ts';
import { WATCHED_TOOLS } from './touches.ts';

export const PLUGIN_NAME = 'agentsync-hook';
export const MANIFEST = '.claude-plugin/plugin.json';
export const LAUNCHER = 'run.sh';

const TIMEOUT_SECONDS = 15;

const asJson = (value: unknown): string => `${JSON.stringify(value, undefined, 2)}\n`;

/** A shell that fails exits with 2, which would block the tool call. That can happen: the plugin may be removed mid-session. */
function handlers(count: number): object[] {
  return Array.from({ length: count }, (_, index) => ({
    type: 'command',
    command: `/bin/sh "$CLAUDE_PLUGIN_ROOT/${LAUNCHER}" ${index + 1} || true`,
    timeout: TIMEOUT_SECONDS,
  }));
}

function hooks(): object {
  const matcherOf = (event: string): string | undefined =>
    event === 'PreToolUse' ? WATCHED_TOOLS.join('|') : undefined;
  return Object.fromEntries([
    ...OPENING_EVENTS.map((event) => [event, [{ hooks: handlers(OPENING_PARTS) }]]),
    ...LATER_EVENTS.map((event) => [event, [{ matcher: matcherOf(event), hooks: handlers(1) }]]),
  ]);
}

function launcher(node: string, entry: string): string {
  return `#!/bin/sh
# Written by \`agentsync hook install\` (format 1), which replaces any edit.
node=${shellWord(node)}
entry=${shellWord(entry)}

# A repository's own Node options and version file are not for us.
unset NODE_OPTIONS NODE_EXTRA_CA_CERTS
cd / || exit
[ -x "$node" ] && [ -f "$entry" ] && exec "$node" "$entry" "$1"

# An upgrade of Node has removed the binary, and perhaps moved the packages installed under it.
[ -f "$entry" ] || exec agentsync hook run --part "$1"
recent='const [a, b] = process.versions.node.split("."); process.exit(a * 1000 + +b < 20019 ? 1 : 0)'
for node in "$(command -v node)" /opt/homebrew/bin/node /usr/local/bin/node /usr/bin/node \\
  "$HOME"/.volta/bin/node "$HOME"/.nvm/versions/node/*/bin/node; do
  [ -x "$node" ] && "$node" -e "$recent" </dev/null >/dev/null 2>&1 && exec "$node" "$entry" "$1"
done
`;
}

/** The hook's entry file, as a launcher names it. */
export function entryIn(script: string): string | undefined {
  const word = /^entry=((?:'[^']*'|\\'|[^\s'])+)$/m.exec(script)?.[1];
  return word?.replace(/'([^']*)'|\\(')/g, '$1$2');
}

/** By path within the plugin, in the order to write them: the hooks go live with the last. */
export function pluginFiles(node: string, entry: string): Record<string, string> {
  const description = 'Loads each AGENTS.md that Claude Code would miss, once.';
  return {
    [MANIFEST]: asJson({ name: PLUGIN_NAME, version: '1.0.0', description, author: { name: 'agentsync' } }),
    [LAUNCHER]: launcher(node, entry),
    'hooks/hooks.json': asJson({ hooks: hooks() }),
  };
}
