// What a tool is. The built-in tools and a user's `customTools` share this schema.
// Its parts are lazy, since building them takes longer than reading most settings.

import * as z from 'zod/mini';
import { COMMAND_FORMATS, SERVER_FORMATS, SUBAGENT_FORMATS } from '../formats/definitions/names.ts';
import { ruleFormat } from '../formats/rules/format.ts';

export const strategySchema = z.enum(['native', 'import', 'symlink', 'copy', 'config']);

const relativePath = z
  .string()
  .check(
    z.regex(/^(?!\/)(?!(.*\/)?(\.|\.\.|\.git)(\/|$)).*[^/]$/, 'expected a relative path without "..", "." or ".git"'),
  );

/**
 * Where a tool looks. `user` is its own folder; `parent` is one folder above the repository and `above` all of them;
 * `between` lies between the root and the start folder; `below` is read once the agent touches a file there.
 */
const place = z.enum(['user', 'above', 'parent', 'root', 'between', 'start', 'below']);

const anyRead = {
  at: z.array(place),
  /** What makes the tool drop a file as already loaded. By default nothing does. */
  dedupe: z.optional(z.enum(['file', 'bytes', 'words'])),
  /** By default links are followed. An `unknown` may load or not, so the planner relies on neither. */
  links: z.optional(z.enum(['refused', 'unknown', 'within-start'])),
  /** Imports stay plain text in these files, though the tool expands them elsewhere. */
  literal: z.optional(z.boolean()),
  /** Of the reads that have a tier, those above the lowest that finds a file are off. */
  tier: z.optional(z.int()),
  /** Without this file in the same folder, what is here may load or not, so the planner relies on neither. */
  needs: z.optional(relativePath),
  /** Any two `---` lines are taken for front matter, wherever they stand, and all text above the second is dropped. */
  looseHeader: z.optional(z.boolean()),
  /** Replaces the size of the tool's `cap` for each of these files. */
  capSize: z.optional(z.int()),
};

const namedRead = z.lazy(() =>
  z.strictObject({
    ...anyRead,
    names: z.array(relativePath),
    /** `first` in each folder, or the `first-name` found in any. By default all load. */
    pick: z.optional(z.enum(['first', 'first-name'])),
    /** Any of these with text in it, in the start folder or above, turns this read off. */
    unless: z.optional(z.array(relativePath)),
    /** Below the start folder, `dedupe` misses copies in the same folder's rules and under its other `names`. */
    laxBelow: z.optional(z.boolean()),
    anyCase: z.optional(z.boolean()),
    /** A file with no text in it counts as absent. */
    skipsBlank: z.optional(z.boolean()),
  }),
);

const ruleRead = z.lazy(() =>
  z.strictObject({
    ...anyRead,
    folder: relativePath,
    suffix: z.string(),
    /** Files that end in one of these are passed over. */
    except: z.optional(z.array(z.string())),
    /** Subfolders are not entered. */
    flat: z.optional(z.boolean()),
    /** How many levels of subfolders are entered, if there is a limit. */
    levels: z.optional(z.int().check(z.gte(1), z.lte(10))),
    /** Files and subfolders whose names start with a dot are passed over. */
    skipsHidden: z.optional(z.boolean()),
    /** A rule of the same name in that folder hides the one here. */
    yieldsTo: z.optional(relativePath),
    /** No copy may be put here. */
    closed: z.optional(z.boolean()),
    format: ruleFormat,
  }),
);

const importRules = z.lazy(() =>
  z.strictObject({
    depth: z.int().check(z.gte(1), z.lte(10)),
    /** A target outside this folder is not loaded. */
    within: z.enum(['start', 'repository']),
    /** Through a link, whether paths resolve beside the link or beside its target. */
    base: z.enum(['link', 'target']),
    /** A file that is already loaded is sent again; with `per-file`, only once for each file that the tool found itself. */
    repeats: z.optional(z.union([z.boolean(), z.literal('per-file')])),
    /**
     * By default an import is a whole word. In `markdown` it may be bold or a link's text, and have a `#part` or escaped
     * spaces. With `paths` it may follow a parenthesis, and must hold a dot or a slash.
     */
    syntax: z.optional(z.enum(['markdown', 'paths'])),
    /** What a rule imports has the scope of its own header, not the rule's. */
    ownScope: z.optional(z.boolean()),
    /** An imported file's own header, in this format, can make it wait for a matching file. */
    format: z.optional(ruleFormat),
    /** An import with `*` or `?` in it brings in every match. */
    patterns: z.optional(z.boolean()),
    /** Where `@path` is plain text, besides backticks. A client that parses Markdown faultily leaves some out. */
    inertIn: z.array(z.enum(['tilde-fence', 'comment', 'indented', 'html', 'bom'])),
    trailingPunctuation: z.optional(z.boolean()),
    absolute: z.optional(z.boolean()),
    refusedSuffixes: z.optional(z.array(z.string())),
    /** An `@word` that names no file is replaced by an error. */
    mangles: z.optional(z.boolean()),
  }),
);

const skillRules = z.lazy(() =>
  z.strictObject({
    /** The folders it takes skills from, and whether it is known to follow a link there. */
    folders: z.array(relativePath),
    links: z.boolean(),
    /** Its user-level ones. By default `~/.agents/skills`, if it reads `.agents/skills` in a project. */
    personal: z.optional(z.array(relativePath)),
    /** It looks in the folder it `start`s in alone, or from there `upwards` to the root. By default, at the root. */
    from: z.optional(z.enum(['start', 'upwards'])),
    /** It finds a skill inside a further folder. */
    categories: z.optional(z.boolean()),
    /** What keeps its model from starting a skill: a line in the `header`, or Codex's `policy` file. */
    manual: z.optional(z.enum(['header', 'policy'])),
    /** It lists a skill twice when two folders each hold a copy. */
    repeats: z.optional(z.boolean()),
  }),
);

/** One place where a tool keeps servers, commands or subagents: a settings file, or a folder with a file for each. */
const shelf = z.lazy(() =>
  z.strictObject({
    path: relativePath,
    format: z.string(),
    only: z.optional(z.literal('user')),
    /** Its name in the tool's own folder, once `home.variable` has moved that. */
    moved: z.optional(relativePath),
    /** Nothing of ours is put here. */
    closed: z.optional(z.boolean()),
    /** Subfolders are not entered. */
    flat: z.optional(z.boolean()),
    /** It is found only when the tool starts at the root. */
    atStart: z.optional(z.boolean()),
    /** It is passed over when this file is there. */
    unless: z.optional(relativePath),
    /** It is another tool's, and read imperfectly. One of the same name on the tool's own shelf replaces it. */
    misread: z.optional(z.boolean()),
    /** The tool may save it with each variable replaced by its value. */
    expands: z.optional(z.boolean()),
  }),
);

/** Best first. */
function shelves(formats: readonly string[]): z.ZodMiniOptional<z.ZodMiniType<Shelf[], Shelf[]>> {
  return z.optional(z.array(z.lazy(() => z.extend(shelf.def.getter(), { format: z.enum(formats) }))));
}

const slot = { path: relativePath, only: z.optional(z.enum(['root', 'user'])) };

const candidate = z.lazy(() =>
  z.discriminatedUnion('strategy', [
    z.strictObject({ ...slot, strategy: z.literal('symlink') }),
    z.strictObject({ ...slot, strategy: z.literal('import'), prefix: z.optional(z.string()) }),
    z.strictObject({
      ...slot,
      strategy: z.literal('copy'),
      /** The tool reaches the copy through an import in this file. */
      loader: z.optional(relativePath),
      /** For a tool that reads the source itself: the copy holds only the files that the source imports. */
      importsOnly: z.optional(z.boolean()),
    }),
    /** `{source}` in the template becomes the quoted path of the source. */
    z.strictObject({ ...slot, strategy: z.literal('config'), template: z.string() }),
  ]),
);

export const toolSchema = z.lazy(() =>
  z.strictObject({
    id: z.string().check(z.regex(/^[a-z][a-z0-9-]*$/, 'expected lower-case letters, digits and dashes')),
    name: z.string(),
    evidence: z.optional(
      z.strictObject({
        how: z.enum(['run', 'source', 'docs', 'second-hand']),
        version: z.string(),
        unknown: z.optional(z.string()),
      }),
    ),
    /** The tool's own folder. `variable` moves it, to `under` within the variable's value. */
    home: z.optional(
      z.strictObject({ path: z.string(), variable: z.optional(z.string()), under: z.optional(z.string()) }),
    ),
    /** Signs of an installation besides `home`: commands, paths, and editor extension ids. */
    detect: z.optional(
      z.strictObject({
        commands: z.optional(z.array(z.string())),
        paths: z.optional(z.array(z.string())),
        extensions: z.optional(z.array(z.string())),
        /** Those of the commands, or the path of `home`, that another program has too. They prove nothing. */
        shared: z.optional(z.array(z.string())),
      }),
    ),
    reads: z.array(z.union([namedRead, ruleRead])),
    imports: z.optional(importRules),
    /** Front matter and whole-line comments never reach the model. */
    strips: z.optional(z.boolean()),
    /** Below the start folder it sends a file from start-up again: `always`, or when it comes `by-another-path`. */
    resends: z.optional(z.enum(['always', 'by-another-path'])),
    cap: z.optional(
      z.strictObject({
        size: z.int(),
        unit: z.enum(['bytes', 'characters']),
        per: z.enum(['file', 'total']),
        /** Where a person can raise it: a key in a file of the tool's own folder. */
        setting: z.optional(z.strictObject({ file: z.string(), key: z.string() })),
      }),
    ),
    /**
     * Best first. Copies in the rule folders of `reads` follow them without being listed. A link can be written through,
     * so a name that people create has a copy, which only a pin turns into a link.
     */
    bridges: z.array(candidate),
    skills: z.optional(skillRules),
    mcp: shelves(SERVER_FORMATS),
    commands: shelves(COMMAND_FORMATS),
    subagents: shelves(SUBAGENT_FORMATS),
    /** The names of those that it comes with, between spaces. A translation would replace one, or be hidden by it. */
    builtIn: z.optional(z.partialRecord(z.enum(['commands', 'subagents']), z.string())),
  }),
);

export type Strategy = z.infer<typeof strategySchema>;
export type Place = z.infer<typeof place>;
export type NamedRead = z.infer<typeof namedRead>;
export type RuleRead = z.infer<typeof ruleRead>;
export type Read = NamedRead | RuleRead;
export type ImportRules = z.infer<typeof importRules>;
export type Shelf = z.infer<typeof shelf>;
export type Candidate = z.infer<typeof candidate>;
export type ToolData = z.infer<typeof toolSchema>;
