// Each tool's entry for an MCP server.

import { entryText } from '../settings/entries.ts';
import { CODEX_SERVERS } from './codex-servers.ts';
import { type Dialect, mapValues, refuse } from './dialect.ts';
import type { SERVER_FORMATS } from './names.ts';
import {
  type Endpoint,
  EntryReader,
  type LimitKeys,
  limitFields,
  limitsIn,
  type Program,
  type Server,
  unlessEmpty,
} from './server.ts';
import { VARIABLES, type VariableSyntax } from './variables.ts';

interface Spelling extends LimitKeys, Partial<Pick<Dialect<Server>, 'table' | 'preamble'>> {
  variables: VariableSyntax;
  /** Where the command line or the address has other rules than the variables and headers. */
  inCommand?: VariableSyntax;
  inUrl?: VariableSyntax;
  /** The `type` of each transport. With none, the tool works it out; with false, it lacks that transport. */
  types?: { stdio?: string; http?: string; sse?: string | false };
  /** The key of a streamable HTTP server's address, if not `url`. */
  httpUrl?: string;
  /** The key of the variables, if not `env`. */
  env?: string;
  /** `command` is a list that holds the arguments too. */
  isOneList?: boolean;
  hasCwd?: boolean;
  /** Its rules for a server's tools break on these. */
  refusesUnderscores?: boolean;
}

const TYPES = /^(stdio|local|remote|sse|http|streamable-?http)$/i;

function programIn(entry: EntryReader, spelling: Spelling): Program | undefined {
  const { variables, inCommand = variables, env = 'env', isOneList } = spelling;
  const program = isOneList ? undefined : entry.text('command');
  const command = isOneList ? entry.list('command') : program ? [program, ...(entry.list('args') ?? [])] : undefined;
  if (!command?.[0]) return undefined;
  const cwd = entry.text('cwd');
  return {
    command: command.map(inCommand.parse),
    env: mapValues(entry.table(env, 'variables'), variables.parse),
    ...(cwd && { cwd: inCommand.parse(cwd) }),
  };
}

function endpointIn(entry: EntryReader, type: string | undefined, spelling: Spelling): Endpoint {
  const { variables, inUrl = variables, httpUrl, types } = spelling;
  const streamable = entry.text(httpUrl ?? 'httpUrl');
  const url = streamable || entry.text('url') || refuse('it has no command and no address');
  const isGuessed = type === undefined || types?.http === types?.sse;
  const isSse = type === 'sse' || (isGuessed && ((httpUrl === 'httpUrl' && !streamable) || /\/sse\/?(\?|$)/.test(url)));
  return { url: inUrl.parse(url), isSse, headers: mapValues(entry.table('headers', 'headers'), variables.parse) };
}

function fieldsOf(server: Server, spelling: Spelling): Record<string, unknown> {
  const {
    variables,
    inCommand = variables,
    inUrl = variables,
    types = {},
    httpUrl = 'url',
    env = 'env',
    isOneList,
    hasCwd,
  } = spelling;
  if ('url' in server) {
    const { url, isSse, headers } = server;
    if (isSse && types.sse === false) refuse('the tool does not speak SSE');
    return {
      type: isSse ? types.sse : types.http,
      [isSse && httpUrl === 'httpUrl' ? 'url' : httpUrl]: inUrl.print(url),
      headers: unlessEmpty(mapValues(headers, variables.print)),
    };
  }
  if (server.cwd && !hasCwd) refuse('it starts in a folder of its own, which the tool cannot do');
  const words = server.command.map(inCommand.print);
  return {
    type: types.stdio,
    ...(isOneList ? { command: words } : { command: words[0], args: words.slice(1) }),
    cwd: server.cwd && inCommand.print(server.cwd),
    [env]: unlessEmpty(mapValues(server.env, variables.print)),
  };
}

function dialect(spelling: Spelling): Dialect<Server> {
  return {
    table: spelling.table ?? 'mcpServers',
    preamble: spelling.preamble,
    parse(text): Server | undefined {
      const entry = new EntryReader(text);
      if (entry.isOff) return undefined;
      const type = entry.text('type');
      if (type !== undefined && !TYPES.test(type)) refuse('other tools lack its transport');
      const transport = programIn(entry, spelling) ?? endpointIn(entry, type, spelling);
      const server = { ...transport, ...limitsIn(entry, spelling) };
      entry.refuseTheRest();
      return server;
    },
    print(server, name): string {
      if (spelling.refusesUnderscores && name.includes('_'))
        refuse("the underscore in its name would defeat the tool's rules on what it may do");
      return entryText({ ...fieldsOf(server, spelling), ...limitFields(server, spelling) });
    },
  };
}

const TYPED = { http: 'http', sse: 'sse' };
const GEMINI = { variables: VARIABLES.shell, only: 'includeTools', except: 'excludeTools', hasCwd: true };
const CLAUDE = { variables: VARIABLES.braces, types: TYPED };
const OPENCODE = {
  table: 'mcp',
  types: { stdio: 'local', http: 'remote', sse: 'remote' },
  env: 'environment',
  isOneList: true,
};
const { none, unknown } = VARIABLES;

export const SERVER_DIALECTS = {
  amp: dialect({ table: 'amp.mcpServers', variables: VARIABLES.simple }),
  // Copilot, which shares the file, heeds a list of `tools`. So one is read, but never relied on.
  claude: { ...dialect(CLAUDE), parse: dialect({ ...CLAUDE, only: 'tools' }).parse },
  cline: dialect({ variables: unknown, types: { http: 'streamableHttp', sse: 'sse' }, hasCwd: true }),
  codex: CODEX_SERVERS,
  copilot: dialect({ variables: VARIABLES.shell, types: { ...TYPED, stdio: 'stdio' }, only: 'tools', hasCwd: true }),
  crush: dialect({
    table: 'mcp',
    variables: VARIABLES.executed,
    types: { ...TYPED, stdio: 'stdio' },
    only: 'enabled_tools',
    except: 'disabled_tools',
  }),
  cursor: dialect({ variables: VARIABLES.editor }),
  droid: dialect({
    variables: VARIABLES.braces,
    inCommand: none,
    inUrl: none,
    types: { ...TYPED, stdio: 'stdio' },
    only: 'enabledTools',
    except: 'disabledTools',
  }),
  gemini: dialect({ ...GEMINI, types: TYPED, refusesUnderscores: true }),
  kiro: dialect({ variables: VARIABLES.simple, inCommand: unknown, inUrl: unknown, except: 'disabledTools' }),
  // These two would add the `$schema` to a file of ours. In a project, Kilo refuses a file that has a variable.
  kilo: dialect({ ...OPENCODE, variables: unknown, preamble: { $schema: 'https://app.kilo.ai/config.json' } }),
  opencode: dialect({
    ...OPENCODE,
    variables: VARIABLES.opencode,
    preamble: { $schema: 'https://opencode.ai/config.json' },
    hasCwd: true,
  }),
  qwen: dialect({ ...GEMINI, httpUrl: 'httpUrl' }),
  // It checks an address before it fills it in, and drops the whole file for a bad one.
  roo: dialect({
    variables: VARIABLES.editor,
    inUrl: unknown,
    types: { http: 'streamable-http', sse: 'sse' },
    except: 'disabledTools',
    hasCwd: true,
  }),
  /** Claude Code's, for a tool that fills in no variables. */
  literal: dialect({ variables: none, types: TYPED }),
  vscode: dialect({ table: 'servers', variables: VARIABLES.editor, types: { ...TYPED, stdio: 'stdio' }, hasCwd: true }),
  zed: dialect({ table: 'context_servers', variables: unknown, types: { sse: false } }),
} satisfies Record<(typeof SERVER_FORMATS)[number], Dialect<Server>>;
