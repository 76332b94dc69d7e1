// MCP servers. Each runs a program or calls an address, so each needs approval.

import type { Server } from '../../formats/definitions/server.ts';
import { SERVER_DIALECTS } from '../../formats/definitions/servers.ts';
import { shownValue, type Value } from '../../formats/definitions/variables.ts';
import { shellWord } from '../../wording/words.ts';
import type { Species } from '../definitions/definition.ts';
import { kindOf } from '../definitions/index.ts';
import type { Kind } from '../kind.ts';

/** Quoted as for a shell, so that where a word ends, and which `$` is a variable, can be seen. */
function word(value: Value): string {
  return shownValue(value, shellWord) || "''";
}

function actionsOf(server: Server): string[] {
  if ('url' in server) {
    const headers = Object.entries(server.headers).map(([name, value]) => `sends ${name}: ${shownValue(value)}`);
    return [`calls ${word(server.url)}`, ...headers];
  }
  return [
    `runs ${server.command.map(word).join(' ')}`,
    ...(server.cwd ? [`in ${word(server.cwd)}`] : []),
    ...Object.entries(server.env).map(([name, value]) => `with ${name}=${word(value)}`),
  ];
}

export const SERVERS: Species<Server> = {
  name: 'mcp',
  noun: 'server',
  dialects: SERVER_DIALECTS,
  personal: { path: '.agents/mcp.json', format: 'claude' },
  // Some tools try both transports, and have no way to say which.
  meaningOf: (server) => ('url' in server ? { ...server, isSse: false } : server),
  actionsOf,
};

export const mcp: Kind = kindOf(SERVERS);
