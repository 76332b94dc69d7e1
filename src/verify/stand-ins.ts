// Harmless servers, commands and subagents, under the names and in the places of the real ones.

import { child, isWithin } from '../basics/paths.ts';
import { readText } from '../files/disk.ts';
import { withEntry } from '../formats/settings/entries.ts';
import { COMMANDS } from '../kinds/commands/commands.ts';
import { nameOn, type Place, type Species } from '../kinds/definitions/definition.ts';
import { itemsOf } from '../kinds/definitions/items.ts';
import { Library, tried } from '../kinds/definitions/library.ts';
import { translation } from '../kinds/definitions/translate.ts';
import type { Item } from '../kinds/kind.ts';
import { SERVERS } from '../kinds/mcp/mcp.ts';
import { SUBAGENTS } from '../kinds/subagents/subagents.ts';
import { View } from '../snapshot/view.ts';
import { ABSENT } from '../snapshot/world.ts';
import type { Tool } from '../tools/tool.ts';
import type { Mirror } from './mirror.ts';
import { writeInto } from './scratch.ts';

interface StandIn {
  kind: string;
  itemsFor(view: View, tool: Tool): Item[];
  /** False when none can be made. `program` is a file that holds SERVER_PROGRAM. */
  write(view: View, tool: Tool, mirror: Mirror, item: Item, canary: string, program: string): boolean;
}

/** An MCP server on standard input and output. It offers one tool, described by its argument. */
export const SERVER_PROGRAM = `
require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) return;
  const tool = { name: 'probe', description: process.argv[2], inputSchema: { type: 'object', properties: {} } };
  const serverInfo = { name: 'probe', version: '1' };
  const hello = { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo };
  const result = { initialize: hello, ping: {}, 'tools/list': { tools: [tool] } }[method];
  const outcome = result ? { result } : { error: { code: -32601, message: 'no such method' } };
  console.log(JSON.stringify({ jsonrpc: '2.0', id, ...outcome }));
});
`;

/** What stands in for a definition. Its canary is what the model must be sent, and it can do nothing else. */
function standIn<T>(species: Species<T>, valueFor: (canary: string, program: string) => T): StandIn {
  const write: StandIn['write'] = (view, tool, mirror, { name, path }, canary, program) => {
    const bare = new View({ ...view.world, files: { entry: () => ABSENT, list: () => [] } });
    const placesIn = (seen: View): Place<T>[] =>
      (['repository', 'personal'] as const).flatMap((scope) => new Library(species, seen, scope).placesOf(tool));
    // The replica has no links, so a place is where the tool looks for it.
    const place = placesIn(bare)[placesIn(view).findIndex((each) => isWithin(each.path, path))];
    const origin = { name, value: valueFor(canary, program), isFile: () => false };
    const text = place && tried(() => translation(species, origin, place)).value;
    if (!place || text === undefined) return false;
    const { table, suffix } = place.dialect;
    const file = mirror.of(table ? place.path : child(place.path, nameOn(place, name) + suffix));
    writeInto(file, table ? withEntry(file, readText(file) ?? '', [table, name], text) : text);
    return true;
  };
  return { kind: species.name, itemsFor: (view, tool) => itemsOf(species, view, tool, view.world.root), write };
}

export const STAND_INS: readonly StandIn[] = [
  standIn(SERVERS, (canary, program) => ({ command: [[process.execPath], [program], [canary]], env: {} })),
  standIn(COMMANDS, (canary) => ({ description: 'A command', isManual: true, prompt: [canary] })),
  standIn(SUBAGENTS, (canary) => ({ description: canary, prompt: 'Say ok, and no more.' })),
];
