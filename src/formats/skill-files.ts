// What a skill says about itself, and each tool's way of leaving it to the person to start one.

import { frontMatterOf, valuesOf, yamlFields } from './markdown/front-matter.ts';
import { splitFrontMatter } from './markdown/markdown.ts';
import { savedLike, tidy } from './text.ts';

export const SKILL_FILE = 'SKILL.md';
/** Codex keeps its switch here, in the skill's folder. */
export const POLICY_FILE = 'agents/openai.yaml';

const HEADER_SWITCH = 'disable-model-invocation';
const HEADER_SWITCH_LINE = /^disable-model-invocation *:.*\n/gm;
const POLICY_SWITCH = ['policy', 'allow_implicit_invocation'] as const;

export interface SkillHeader {
  name?: string;
  description?: string;
  isManual: boolean;
}

export function skillHeaderOf(text: string): SkillHeader {
  const fields = frontMatterOf(text);
  // A header that cannot be read is not known to allow anything.
  if (!fields) return { isManual: tidy(text).search(HEADER_SWITCH_LINE) >= 0 };
  const [name, description, manual = ''] = ['name', 'description', HEADER_SWITCH].map(
    (key) => valuesOf(fields, key)[0],
  );
  return { name, description, isManual: /^(true|yes|on|1)$/i.test(manual) };
}

export function isManualPolicy(text: string): boolean {
  const fields = yamlFields(tidy(text));
  if (!fields) return text.includes(POLICY_SWITCH[1]);
  const policy = fields.get(POLICY_SWITCH[0]);
  return policy instanceof Map && String(policy.get(POLICY_SWITCH[1])) === 'false';
}

export function withoutManualHeader(text: string): string {
  const { header, body } = splitFrontMatter(tidy(text));
  return header.replace(HEADER_SWITCH_LINE, '') + body;
}

export function withManualHeader(text: string): string {
  const { header, body } = splitFrontMatter(withoutManualHeader(text));
  const lines = (header || '---\n---\n').split('\n').toSpliced(-2, 0, `${HEADER_SWITCH}: true`);
  return savedLike(text, lines.join('\n') + body);
}

/** Undefined when `text` is not such a file as could hold the switch. */
export function withManualPolicy(text: string): string | undefined {
  try {
    const document = (require('yaml') as typeof import('yaml')).parseDocument(tidy(text));
    document.setIn(POLICY_SWITCH, false);
    return document.toString();
  } catch {
    return undefined;
  }
}
