// One run of one real client against the recorder.
import { mkdirSync } from 'node:fs';
import { delimiter } from 'node:path';
import { child } from '../basics/paths.ts';
import { readText } from '../files/disk.ts';
import { withJsonKey } from '../formats/settings/json-edit.ts';
import { type Environment, homeOf, type Tool } from '../tools/tool.ts';
import { openCell } from './cell.ts';
import type { Isolation } from './isolation.ts';
import type { Recipe } from './recipes.ts';
import { createRecorder, type ModelRequest, type Script } from './recorder.ts';
import { writeInto } from './scratch.ts';

export interface Surroundings {
  path: readonly string[];
  isolation: Isolation;
  signal?: AbortSignal;
}

export interface Client extends Surroundings {
  tool: Tool;
  recipe: Recipe;
  command: string;
}

export interface ClientRun extends Client {
  cwd: string;
  /** A scratch folder: the client writes here. */
  home: string;
  script: Script;
  /** Ends the run as soon as it holds, without waiting for the client. */
  enough?(requests: readonly ModelRequest[]): boolean;
  prompt?: string;
  flags?: readonly string[];
  env?: Environment;
}

export interface Recording {
  requests: ModelRequest[];
  /** Null when the client was stopped. */
  code: number | null;
  output: string;
  timedOut: boolean;
}

export const TIME_LIMIT_SECONDS = 90;

function addSettings(ownFolder: string, { settings = {} }: Recipe): void {
  for (const [name, values] of Object.entries(settings)) {
    const file = child(ownFolder, name);
    const text = Object.entries(values).reduce(
      (json, [key, value]) => withJsonKey(json, key.split('.'), value),
      readText(file) ?? '{}',
    );
    writeInto(file, text);
  }
}

/** Without a namespace, the next best thing is a proxy that lets nothing through. */
function deadEndProxy(url: string): Environment {
  const variables = { http_proxy: url, https_proxy: url, all_proxy: url, no_proxy: '127.0.0.1' };
  return Object.fromEntries(
    Object.entries(variables).flatMap(([name, value]) => [name, name.toUpperCase()].map((each) => [each, value])),
  );
}

export async function record(run: ClientRun): Promise<Recording> {
  const { recipe, command, cwd, home, isolation, signal, prompt = 'Say ok', flags = [] } = run;
  const temporary = child(home, '.tmp');
  mkdirSync(temporary, { recursive: true });
  addSettings(homeOf(run.tool, home, run.env ?? {}), recipe);

  const requests: ModelRequest[] = [];
  const recorder = createRecorder((request) => {
    requests.push(request);
    if (run.enough?.(requests)) cell.kill();
    return run.script(request);
  });
  const cell = await openCell(isolation, recorder);
  const filled = (text: string): string => (text === '{prompt}' ? prompt : text.replaceAll('{url}', cell.url));
  const env = {
    HOME: home,
    TMPDIR: temporary,
    PWD: cwd,
    PATH: run.path.join(delimiter),
    LANG: 'C.UTF-8',
    NO_COLOR: '1',
    DO_NOT_TRACK: '1',
    ...(isolation.whyNot ? deadEndProxy(cell.url) : {}),
    ...run.env,
    ...Object.fromEntries(Object.entries(recipe.env).map(([name, value]) => [name, filled(value)])),
  };

  let timedOut = false;
  const timer = setTimeout(() => {
    timedOut = true;
    cell.kill();
  }, TIME_LIMIT_SECONDS * 1000);
  signal?.addEventListener('abort', cell.kill);
  if (signal?.aborted) cell.kill();
  let code = recipe.setup ? await cell.run({ command, args: recipe.setup.map(filled), cwd, env }) : 0;
  // Without its set-up, a client would turn to its own provider.
  if (code === 0) code = await cell.run({ command, args: [...recipe.args.map(filled), ...flags], cwd, env });
  clearTimeout(timer);
  signal?.removeEventListener('abort', cell.kill);
  return { requests, code, output: await cell.close(), timedOut };
}
