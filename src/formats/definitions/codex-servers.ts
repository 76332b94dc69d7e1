// Codex fills in no variables. It forwards some under their own names, and any other use needs a shell.

import { unique } from '../../basics/collections.ts';
import { entryText } from '../settings/entries.ts';
import { type Dialect, joined, mapValues, refuse, slotsIn } from './dialect.ts';
import { type Endpoint, EntryReader, limitFields, limitsIn, type Program, type Server, unlessEmpty } from './server.ts';
import { NO_PROJECT_FOLDER, type Reference, shownValue, VARIABLE_NAME, VARIABLES, type Value } from './variables.ts';

const LIMITS = { only: 'enabled_tools', except: 'disabled_tools' };
const { parse: literal, print: asLiteral } = VARIABLES.none;

const PIECE = String.raw`'[^']*'|\\'|"\$\{\w+(?::-[\w ./:@,=+-]*)?\}"`;
const WORD = `(?:${PIECE})+`;
const ASSIGNMENT = `export ([A-Za-z_]\\w*)=(${WORD}); `;
const SCRIPT = new RegExp(`^(?<exports>(?:${ASSIGNMENT})*)exec(?<words>(?: ${WORD})+)$`);

function wordFor(value: Value): string {
  const pieces = value.map((part) => {
    if (typeof part === 'string') return `'${part.replaceAll("'", "'\\''")}'`;
    const piece = 'project' in part ? refuse(NO_PROJECT_FOLDER) : `"${shownValue([part])}"`;
    return new RegExp(`^(?:${PIECE})$`).test(piece)
      ? piece
      : refuse('a default in it has characters that a shell acts on');
  });
  return pieces.join('') || "''";
}

function valueOfWord(word: string): Value {
  return joined<Reference>(
    (word.match(new RegExp(PIECE, 'g')) ?? []).flatMap((piece) =>
      piece[0] === '"' ? VARIABLES.braces.parse(piece.slice(1, -1)) : piece[0] === "'" ? piece.slice(1, -1) : "'",
    ),
  );
}

function variablesIn(values: readonly Value[]): string[] {
  return unique(values.flatMap(slotsIn).flatMap((slot) => ('variable' in slot ? slot.variable : [])));
}

/** The variable that is all of `value`, after `prefix`. */
function soleVariable(value: Value, prefix?: string): string | undefined {
  const [slot, more] = prefix === undefined ? value : value[0] === prefix ? value.slice(1) : [];
  const isPlain = typeof slot === 'object' && 'variable' in slot && slot.fallback === undefined;
  return isPlain && more === undefined ? slot.variable : undefined;
}

function programFields({ command, env, cwd }: Program): Record<string, unknown> {
  const entries = Object.entries(env);
  const fixed = entries.filter(([, value]) => slotsIn(value).length === 0);
  const forwarded = entries.filter(([name, value]) => soleVariable(value) === name).map(([name]) => name);
  const computed = entries.filter(([name, value]) => slotsIn(value).length > 0 && !forwarded.includes(name));
  const used = variablesIn([...command, ...computed.map(([, value]) => value)]);
  // The shell would see the server's value of it, where other tools see the user's.
  const reused = used.find((name) => Object.hasOwn(env, name) && !forwarded.includes(name));
  if (reused) refuse(`it both sets and reads ${reused}`);
  const exports = computed.map(([name, value]) => `export ${name}=${wordFor(value)}; `).join('');
  const [program, ...args] =
    used.length + computed.length > 0
      ? ['sh', '-c', `${exports}exec ${command.map(wordFor).join(' ')}`]
      : command.map(asLiteral);
  return {
    command: program,
    args: unlessEmpty(args),
    cwd: cwd && asLiteral(cwd),
    env: unlessEmpty(mapValues(Object.fromEntries(fixed), asLiteral)),
    // The shell's own come first, and a name that the server is to have as well is repeated.
    env_vars: unlessEmpty([...used, ...forwarded]),
  };
}

function programIn(entry: EntryReader, program: string): Program {
  const words = [program, ...(entry.list('args') ?? [])];
  const named = entry.list('env_vars') ?? [];
  if (!named.every((name) => VARIABLE_NAME.test(name))) refuse('its `env_vars` has more than names');
  const script = words.length === 3 && words[0] === 'sh' && words[1] === '-c' ? SCRIPT.exec(words[2] ?? '') : null;
  const { exports = '', words: run } = script?.groups ?? {};
  const command = run?.match(new RegExp(WORD, 'g'))?.map(valueOfWord) ?? words.map(literal);
  const computed = [...exports.matchAll(new RegExp(ASSIGNMENT, 'g'))].map(
    ([, name = '', word = '']) => [name, valueOfWord(word)] as const,
  );
  const used = variablesIn([...command, ...computed.map(([, value]) => value)]);
  const forwarded = named.filter((name, index) => !used.includes(name) || named.indexOf(name) < index);
  const cwd = entry.text('cwd');
  const env = {
    ...Object.fromEntries(forwarded.map((variable) => [variable, [{ variable }]])),
    ...mapValues(entry.table('env', 'variables'), literal),
    ...Object.fromEntries(computed),
  };
  return { command, env, ...(cwd && { cwd: literal(cwd) }) };
}

function endpointFields({ url, isSse, headers }: Endpoint): Record<string, unknown> {
  if (isSse) refuse('the tool does not speak SSE');
  const { Authorization = [], ...others } = headers;
  const bearer = soleVariable(Authorization, 'Bearer ');
  const entries = Object.entries(bearer ? others : headers);
  const fromVariables = entries.flatMap(([name, value]) => (soleVariable(value) ? [[name, soleVariable(value)]] : []));
  const fixed = entries.filter(([, value]) => !soleVariable(value));
  return {
    url: asLiteral(url),
    bearer_token_env_var: bearer,
    http_headers: unlessEmpty(mapValues(Object.fromEntries(fixed), asLiteral)),
    env_http_headers: unlessEmpty(Object.fromEntries(fromVariables)),
  };
}

function endpointIn(entry: EntryReader): Endpoint {
  const named = (variable: string): Reference =>
    VARIABLE_NAME.test(variable) ? { variable } : refuse('it has something else where a variable is to be named');
  const bearer = entry.text('bearer_token_env_var');
  const headers = {
    ...mapValues(entry.table('http_headers', 'headers'), literal),
    ...mapValues(entry.table('env_http_headers', 'headers'), (variable) => [named(variable)]),
    ...(bearer && { Authorization: ['Bearer ', named(bearer)] }),
  };
  return { url: literal(entry.text('url') || refuse('it has no command and no address')), isSse: false, headers };
}

export const CODEX_SERVERS: Dialect<Server> = {
  table: 'mcp_servers',
  parse(text): Server | undefined {
    const entry = new EntryReader(text);
    if (entry.isOff) return undefined;
    const program = entry.text('command');
    const server = { ...(program ? programIn(entry, program) : endpointIn(entry)), ...limitsIn(entry, LIMITS) };
    entry.refuseTheRest();
    return server;
  },
  print: (server) =>
    entryText({
      ...('url' in server ? endpointFields(server) : programFields(server)),
      ...limitFields(server, LIMITS),
    }),
};
