// A generator's rules, each with the file that gives it the same readers and the same condition without the generator.

import { posix } from 'node:path';
import { orNothing } from '../../basics/errors.ts';
import { child, inside, isWithin } from '../../basics/paths.ts';
import { type Fields, frontMatterOf, valuesOf } from '../../formats/markdown/front-matter.ts';
import { bodyOf } from '../../formats/markdown/markdown.ts';
import { CLAUDE_RULES } from '../../formats/rules/dialects.ts';
import type { RuleFormat } from '../../formats/rules/format.ts';
import type { Tree } from '../../formats/rules/globs.ts';
import { type Condition, headerFor, isUnconditional, meaningOf, sameCondition } from '../../formats/rules/header.ts';
import { asStrings, parseSettings, valueAt } from '../../formats/settings/files.ts';
import { tidy } from '../../formats/text.ts';
import { treeIn } from '../../kinds/rules/origins.ts';
import { type Generator, inputsOf } from '../../plan/ownership/generators.ts';
import { mayCopy } from '../../scopes/audience.ts';
import type { Doc } from '../../snapshot/view.ts';
import type { State } from '../state.ts';

export interface Input {
  doc: Doc;
  /** Without a header that only steers the generator. */
  text: string;
  description?: string;
  isMain: boolean;
  isPrivate: boolean;
  /** The folder whose AGENTS.md it belongs in, if it is always on. */
  folder: string;
  condition: Condition;
  /** As its author wrote them. */
  globs: readonly string[];
}

export interface Placed extends Input {
  path: string;
  /** Set when `path` is a rule of its own. */
  header?: string;
}

export const RULE_FOLDER = '.claude/rules';
const PRIVATE_FILE = 'CLAUDE.local.md';
/** Codex reads no more than this of AGENTS.md by default. */
const ROOM = 32_768;

const GLOBS: RuleFormat = { globs: { key: 'globs', style: 'list' }, atStart: ['**'], otherwise: 'always' };
const OWN_KEYS = ['root', 'localRoot', 'targets', 'description', 'globs'];
/** Targets that take no rules. */
const SKILLS_ONLY = ['agentsskills'];

/** Whether a setting for one tool only repeats what the rule says for all. */
function agrees(key: string, value: unknown, globs: readonly string[], isAlways: boolean): boolean {
  if (['description', 'name', 'subprojectPath'].includes(key)) return true;
  if (key === 'alwaysApply') return value === isAlways;
  if (['trigger', 'inclusion'].includes(key))
    return (isAlways ? ['always_on', 'always'] : ['glob', 'fileMatch']).includes(String(value));
  const patterns = asStrings(value) ?? [];
  const isAlike =
    patterns.join() === globs.join() || (isAlways && patterns.every((each) => /^\*\*(\/\*)?$/.test(each)));
  return ['globs', 'paths', 'fileMatchPattern'].includes(key) && isAlike;
}

/** What the header says, or why no plain file can say the same. */
function steered(input: Input, fields: Fields, allTargets: readonly string[], tree: Tree): Input | string {
  const isPrivate = input.isPrivate || fields.get('localRoot') === true;
  const isMain = fields.get('root') === true;
  const globs = isMain || fields.get('localRoot') === true ? [] : valuesOf(fields, 'globs');
  const { condition, obstacle } = meaningOf(`---\nglobs: ${JSON.stringify(globs)}\n---\n`, [GLOBS], tree);
  if (obstacle) return obstacle;

  const targets = fields.has('targets') ? valuesOf(fields, 'targets') : ['*'];
  const isForAll =
    targets.includes('*') || (allTargets.length > 0 && allTargets.every((each) => targets.includes(each)));
  if (!isForAll && !isPrivate) return `its \`targets\` keep it from some tools, and agentsync shares a rule with all`;
  const sections = [...fields].filter(
    (field): field is [string, Fields] => !OWN_KEYS.includes(field[0]) && field[1] instanceof Map,
  );
  for (const [tool, section] of sections)
    for (const [key, value] of section)
      if (!agrees(key, value, globs, isUnconditional(condition)))
        return `its \`${tool}.${key}\` holds for one tool alone`;

  const [description] = valuesOf(fields, 'description');
  const read = {
    ...input,
    text: bodyOf(input.text).replace(/^\n+/, ''),
    description,
    isMain,
    isPrivate,
    condition,
    globs,
  };
  const [subproject] = sections.flatMap(([, section]) => valuesOf(section, 'subprojectPath'));
  const folder = posix.join(input.folder, subproject ?? '.').replace(/\/$/, '');
  const coversIt =
    isWithin(input.folder, folder) && sameCondition(condition, [`${inside(input.folder, folder)}/**`], tree);
  return coversIt && !isPrivate ? { ...read, folder, condition: 'always' } : read;
}

/** The rules of the generator in `folder`, main one first; or why they cannot be taken over. */
export function inputsAt({ snapshot, view }: State, folder: string, generator: Generator): Input[] | string {
  const config = view.open(folder, generator.config);
  const named =
    generator.readsHeaders &&
    config &&
    orNothing(() => valueAt(parseSettings(config.path, config.file.text), 'targets'));
  const allTargets = (Array.isArray(named) ? named.map(String) : Object.keys(named || {})).filter(
    (each) => !SKILLS_ONLY.includes(each),
  );
  const inputs: Input[] = [];
  for (const path of inputsOf(view, folder, generator)) {
    const [doc, name] = [view.openPath(path), inside(view.world.root, path)];
    if (!doc || doc.link || doc.opaque || doc.file.bytes) return `${name} is not a regular UTF-8 file`;
    const isMain = generator.mains.includes(inside(child(folder, generator.inputs), path));
    const plain: Input = {
      doc,
      text: tidy(doc.file.text),
      isMain,
      isPrivate: !mayCopy(snapshot, path),
      folder,
      condition: 'always',
      globs: [],
    };
    const fields = generator.readsHeaders ? frontMatterOf(plain.text) : new Map();
    const input = !fields
      ? 'its front matter is not valid YAML'
      : generator.readsHeaders
        ? steered(plain, fields, allTargets, treeIn(snapshot, view))
        : plain;
    if (typeof input === 'string') return `${name} cannot be taken over exactly, as ${input}`;
    inputs.push(input);
  }
  return inputs.sort((a, b) => Number(b.isMain) - Number(a.isMain));
}

export function placed(
  { snapshot, view }: State,
  inputs: readonly Input[],
  site: string,
  generator: Generator,
): Placed[] | string {
  const always = inputs.filter(
    ({ condition, isPrivate, folder }) => isUnconditional(condition) && !isPrivate && folder === site,
  );
  // Rules that were files of their own stay so when they would push AGENTS.md past a cap.
  const areTooMany = generator.readsHeaders && Buffer.byteLength(always.map(({ text }) => text).join('')) > ROOM;
  const all: Placed[] = [];
  for (const input of inputs) {
    const { doc, condition, isMain, isPrivate, folder, description } = input;
    if (isUnconditional(condition) && !(areTooMany && always.includes(input) && !isMain)) {
      all.push({ ...input, path: child(folder, isPrivate ? PRIVATE_FILE : 'AGENTS.md') });
      continue;
    }
    const scope = headerFor(condition, CLAUDE_RULES, treeIn(snapshot, view));
    if (scope === undefined)
      return `the patterns of ${inside(view.world.root, doc.path)} cannot be written exactly in ${RULE_FOLDER}`;
    // Some tools end a header at the first three dashes, wherever they stand.
    const about = description ? `description: ${JSON.stringify(description).replaceAll('---', '-\\x2d-')}\n` : '';
    const header = about === '' ? scope : `---\n${about}${scope.slice('---\n'.length) || '---\n'}`;
    const name = inside(child(site, generator.inputs), doc.path);
    const path = child(site, `${RULE_FOLDER}/${isPrivate ? name.replace(/(\.local)?\.md$/, '.local.md') : name}`);
    all.push({ ...input, path, header });
  }
  return all;
}
