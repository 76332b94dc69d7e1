import { sha256 } from '../../basics/digest.ts';
import { chain, child } from '../../basics/paths.ts';
import { asStrings, valueAt } from '../../formats/settings/files.ts';
import { HOOK_TIMEOUT_SECONDS, type HookObstacle, type HookSituation, hookCommand, turnedOffBy } from '../hook.ts';
import type { NamedRead } from '../schema.ts';
import { type Behaviour, ROOT_TO_START, type Tool } from '../tool.ts';

const project: NamedRead = { names: ['AGENTS.override.md', 'AGENTS.md'], at: ROOT_TO_START, pick: 'first' };
const personal: NamedRead = { ...project, at: ['user'], skipsBlank: true };
const CAP_KEY = 'project_doc_max_bytes';
const cap = { size: 32_768, unit: 'bytes', per: 'total', setting: { file: 'config.toml', key: CAP_KEY } } as const;

function objection(config: unknown): string | undefined {
  return typeof (valueAt(config, CAP_KEY) ?? 0) === 'number' ? undefined : `${CAP_KEY} is not a number`;
}

/** Its keys are in the order in which Codex hashes them. A change here has every user approve it again. */
const handler = {
  additionalContextLimit: 0,
  async: false,
  command: hookCommand('codex'),
  timeout: HOOK_TIMEOUT_SECONDS,
  type: 'command',
};

/** An approval is kept under the path of hooks.json, followed by this. */
export function approvalEnding(place: number): string {
  return `:session_start:${place}:0`;
}

/** The approval is only ever read. It is the user's to give. */
function hookObstacle({ settings, isOwnFile }: HookSituation): HookObstacle | undefined {
  const config = settings('config.toml');
  const feature = ['hooks', 'codex_hooks'].find((name) => valueAt(config, 'features', name) === false);
  if (feature) return turnedOffBy(`features.${feature}`);
  const groups = [valueAt(settings('hooks.json'), 'hooks', 'SessionStart')].flat();
  const place = approvalEnding(
    groups.findIndex((group) => valueAt(group, 'hooks', '0', 'command') === handler.command),
  );
  const states = Object.entries(valueAt(config, 'hooks', 'state') ?? {}).flatMap(([key, state]) =>
    key.endsWith(place) && isOwnFile(key.slice(0, -place.length), 'hooks.json') ? [state] : [],
  );
  if (states.some((state) => valueAt(state, 'enabled') === false))
    return { cause: 'our hook is turned off there', remedy: 'Start codex, type /hooks, and turn it on.' };
  const approval = `sha256:${sha256(JSON.stringify({ event_name: 'session_start', hooks: [handler] }))}`;
  if (states.some((state) => valueAt(state, 'trusted_hash') === approval)) return undefined;
  const remedy = "Start codex, type /hooks, and trust agentsync's SessionStart hook.";
  return { cause: 'it runs a hook only once you approve it', remedy, awaitsApproval: true };
}

export const codex: Tool = {
  id: 'codex',
  name: 'Codex',
  evidence: { how: 'run', version: '0.177.4' },
  home: { path: '~/.codex', variable: 'CODEX_HOME' },
  detect: { commands: ['codex'], extensions: ['openai.chatgpt'] },
  reads: [personal, project],
  cap,
  bridges: [
    { strategy: 'copy', path: 'AGENTS.override.md' },
    { strategy: 'copy', path: 'AGENTS.md', only: 'user' },
  ],
  skills: {
    folders: ['.agents/skills', '.codex/skills'],
    links: true,
    personal: ['~/.agents/skills', 'skills'],
    from: 'upwards',
    categories: true,
    manual: 'policy',
    repeats: true,
  },
  mcp: [
    { path: '.codex/config.toml', format: 'codex' },
    { path: 'config.toml', format: 'codex', only: 'user' },
  ],
  commands: [
    { path: '.codex/skills', format: 'skill' },
    { path: 'skills', format: 'skill', only: 'user' },
  ],
  subagents: [
    { path: '.codex/agents', format: 'codex' },
    { path: 'agents', format: 'codex', only: 'user' },
  ],
  builtIn: {
    subagents: 'default explorer worker',
  },
  hook: {
    settings: {
      file: 'hooks.json',
      entries: [{ key: ['hooks', 'SessionStart'], value: { hooks: [handler] }, isItem: true }],
    },
    obstacle: hookObstacle,
  },
  adjust({ root, start, settings }): Partial<Behaviour> {
    const user = settings('config.toml', objection);
    const trust = valueAt(user, 'projects', root, 'trust_level');
    if (trust === 'untrusted') return { reads: [personal] };
    const folders = trust === 'trusted' ? chain(root, start) : [];
    const files = ['config.toml', ...folders.map((folder) => child(folder, '.codex/config.toml'))];
    const layers = files.map((file, index) => ({ file, values: index === 0 ? user : settings(file, objection) }));
    const layerWith = (key: string): (typeof layers)[number] | undefined =>
      layers.findLast(({ values }) => valueAt(values, key) !== undefined);
    const setting = (key: string): unknown => valueAt(layerWith(key)?.values, key);
    const { file = cap.setting.file } = layerWith(CAP_KEY) ?? {};
    const size = setting(CAP_KEY);
    const fallbacks = asStrings(setting('project_doc_fallback_filenames')) ?? [];
    return {
      reads: [personal, { ...project, names: [...project.names, ...fallbacks] }],
      cap: typeof size === 'number' ? { ...cap, size, setting: { file, key: CAP_KEY } } : cap,
    };
  },
};
