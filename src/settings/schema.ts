import { en } from 'zod/locales';
import * as z from 'zod/mini';
import { Refusal } from '../basics/errors.ts';
import { forEachSwitch } from '../kinds/switches.ts';
import { strategySchema, toolSchema } from '../tools/schema.ts';
import { identitySchema } from '../wording/identity.ts';
import { didYouMean } from '../wording/words.ts';

z.config(en());

function setting<T extends z.ZodMiniType>(schema: T, description: string): z.ZodMiniOptional<T> {
  const optional = z.optional(schema);
  z.globalRegistry.add(optional, { description });
  return optional;
}

const preamble = { $schema: z.optional(z.string()), version: setting(z.literal(1), 'The format of this file.') };
const toolList = z.array(z.string());
const exclude = z.array(z.string());

const absolutePath = z.string().check(z.regex(/^(\/|~$|~\/)/, 'expected an absolute path, or one that starts with ~/'));

/** The settings that one repository can have values of its own for. */
export const overridesSchema = z.strictObject({
  tools: setting(toolList, 'Tools to serve, as "id" or "id@version". By default, the ones detected.'),
  strategies: setting(z.record(z.string(), strategySchema), 'Pins a tool, by id, to one strategy.'),
  exclude: setting(exclude, 'Folders to stay out of: gitignore patterns, or paths that are absolute or start with ~/.'),
  symlinks: setting(z.boolean(), 'Whether bridges may be symlinks. Default: true.'),
  mirrorTwins: setting(z.boolean(), 'Whether an edit of a twin is mirrored to the other. Default: true.'),
  ...forEachSwitch(({ description, byDefault }) => setting(z.boolean(), `${description} Default: ${byDefault}.`)),
  maxAddedKiB: setting(
    z.int().check(z.gte(0)),
    'How much shared rules and skills may add to what a tool loads at every start. Default: 16.',
  ),
});

export const settingsSchema = z.strictObject({
  ...preamble,
  workspaces: setting(z.array(absolutePath), 'Repositories, or folders of them, to keep in sync.'),
  ...overridesSchema.shape,
  repositories: setting(z.record(absolutePath, overridesSchema), 'Settings for one repository and its worktrees.'),
  ignored: setting(z.record(absolutePath, z.array(identitySchema)), 'The findings accepted with `agentsync ignore`.'),
  notifications: setting(z.boolean(), 'Whether a new conflict raises a desktop notification. Default: true.'),
  historyDays: setting(z.int().check(z.gte(1)), 'How long the log and old versions are kept. Default: 90.'),
  customTools: setting(z.array(toolSchema), 'Tools that agentsync does not know. Each is always served.'),
});

export const repositorySchema = z.strictObject({
  ...preamble,
  enabled: setting(z.boolean(), 'False keeps agentsync out of this repository.'),
  commit: setting(z.boolean(), 'True makes the bridges for "tools" visible files, to be committed.'),
  tools: setting(toolList, 'The team\'s tools: `check` judges by them, and "commit" commits their bridges.'),
  exclude: setting(exclude, 'Folders to stay out of, as gitignore patterns.'),
});

export type StoredSettings = z.infer<typeof settingsSchema>;
export type Overrides = z.infer<typeof overridesSchema>;
export type RepositorySettings = z.infer<typeof repositorySchema>;

function inWords(issue: z.core.$ZodIssue, keys: readonly string[]): string {
  if (issue.code !== 'unrecognized_keys') {
    const { message } = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
    const what = message.replace(/^(Invalid \w+|Too \w+): /, '');
    return issue.path.length > 0 ? `"${issue.path.join('.')}": ${what}.` : `${what}.`;
  }
  const [key = ''] = issue.keys;
  const hint = issue.path.length === 0 ? didYouMean(key, keys) || ` Expected one of ${keys.slice(1).join(', ')}.` : '';
  return `"${[...issue.path, key].join('.')}" is not a known key.${hint}`;
}

export function validated<T extends z.ZodMiniObject>(schema: T, file: string, value: unknown): z.infer<T> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  throw new Refusal(
    `${file}: ${result.error.issues.map((issue) => inWords(issue, Object.keys(schema.shape))).join(' ')}`,
  );
}
