// Stands in for a model: keeps what a client sends, and answers from a script.
import { randomBytes } from 'node:crypto';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { json } from 'node:stream/consumers';
import { PROTOCOLS, type ToolCall } from './protocols.ts';

export type ModelRequest = Record<string, unknown> & { tools?: unknown[] };

/** The calls to answer with, all in one turn. None ends the turn. */
export type Script = (request: ModelRequest) => readonly ToolCall[] | Promise<readonly ToolCall[]>;

/** Requests for titles and summaries offer no tools. */
export function isAgentTurn(request: ModelRequest): boolean {
  return Boolean(request.tools?.length);
}

async function answer(script: Script, incoming: IncomingMessage, response: ServerResponse): Promise<void> {
  const [path = ''] = (incoming.url ?? '').split('?', 1);
  const protocol = incoming.method === 'POST' && PROTOCOLS.find((each) => each.path.test(path));
  if (!protocol) {
    response.writeHead(404, { 'content-type': 'application/json' }).end('{}');
    return;
  }
  const calls = await script((await json(incoming)) as ModelRequest);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for (const event of protocol.events(calls, randomBytes(8).toString('hex')))
    response.write(`${event.type ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`);
  response.end(protocol.trailer);
}

/** It forwards nothing, so as a proxy it refuses all traffic. */
export function createRecorder(script: Script): Server {
  return createServer((incoming, response) => {
    answer(script, incoming, response).catch(() => response.writeHead(400).end());
  });
}
