// The hook as an MCP server with nothing but instructions, for a tool that has no better way to take them.
import { createInterface } from 'node:readline';
import { orNothing } from '../basics/errors.ts';
import { VERSION } from '../installation.ts';
import { textAtStart } from './answer.ts';

interface Request {
  id?: unknown;
  method?: string;
  params?: { protocolVersion?: string };
}

async function outcomeOf({ method, params }: Request, toolId: string, start: string): Promise<object> {
  if (method === 'ping') return { result: {} };
  // Some clients ask whatever the capabilities say.
  if (method === 'tools/list') return { result: { tools: [] } };
  if (method !== 'initialize') return { error: { code: -32_601, message: 'Method not found' } };
  const serverInfo = { name: 'agentsync', version: VERSION };
  const instructions = await textAtStart(toolId, start);
  return { result: { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo, instructions } };
}

/** Until the tool closes standard input. */
export async function serve(toolId: string, start: string): Promise<void> {
  process.stdout.on('error', () => process.exit());
  for await (const line of createInterface({ input: process.stdin })) {
    const request: Request | undefined = orNothing(() => JSON.parse(line));
    if (request?.id === undefined || request.method === undefined) continue;
    process.stdout.write(
      `${JSON.stringify({ jsonrpc: '2.0', id: request.id, ...(await outcomeOf(request, toolId, start)) })}\n`,
    );
  }
}
