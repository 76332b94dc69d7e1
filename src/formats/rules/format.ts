// How one tool spells a rule's condition in its header.
import * as z from 'zod/mini';

/**
 * Where a pattern is tried: from the `root`; from there too, but a `basename` with no slash at any depth; `anywhere` in
 * a file's whole address; from the start of that `address`; or as a line of a `gitignore` file.
 */
const matching = z.enum(['root', 'basename', 'anywhere', 'address', 'gitignore']);

const headerLines = z.record(z.string(), z.string());

const condition = {
  /** The header key that holds a rule's patterns, and how it lists them. Bare `commas` are not YAML, but read by line. */
  globs: z.optional(z.strictObject({ key: z.string(), style: z.enum(['list', 'commas', 'quoted-commas']) })),
  /** By default, `basename`. */
  matching: z.optional(matching),
  /** What a file is when its header gives no condition. */
  otherwise: z.enum(['always', 'manual']),
};

export const ruleFormat = z.lazy(() =>
  z.strictObject({
    ...condition,
    /** Another key that it reads patterns from, when that one is absent. */
    alias: z.optional(z.string()),
    /** Header lines that go with patterns, and those that mean always-on. */
    scoped: z.optional(headerLines),
    always: z.optional(headerLines),
    /** Header values that keep a rule from loading by itself, whatever else the header says; `true` is any value. */
    manual: z.optional(z.record(z.string(), z.union([z.string(), z.array(z.string()), z.literal(true)]))),
    /** The patterns that make a rule load at every start, and not with the first file. By default, two that match all. */
    atStart: z.optional(z.array(z.string())),
    /** A string is one pattern, commas and all. */
    keepsCommas: z.optional(z.boolean()),
    /** A parenthesis in a pattern opens a group. */
    groups: z.optional(z.boolean()),
    /** In a package's own rule folder, patterns still start at the repository's root. */
    ignoresPackage: z.optional(z.boolean()),
    /** A rule names other files from the root: as `@path` and `(mdc:path)`, or as `#[[file:path]]`. */
    references: z.optional(z.enum(['at', 'brackets'])),
    /** What authors mean by a header, where the tool does something else with it. */
    meant: z.optional(z.partial(z.strictObject(condition))),
  }),
);

export type RuleFormat = z.infer<typeof ruleFormat>;
export type Matching = z.infer<typeof matching>;
