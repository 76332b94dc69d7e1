// A command or a subagent as a file: some fields and a text, in Markdown or in TOML.

import { causeOf } from '../../basics/errors.ts';
import { printable } from '../../wording/printable.ts';
import { type Fields, frontMatterOf } from '../markdown/front-matter.ts';
import { bodyOf } from '../markdown/markdown.ts';
import { parseSettings, toml } from '../settings/files.ts';
import { isTable, refuse } from './dialect.ts';

export interface Document {
  fields: Fields;
  body: string;
}

export interface DocumentFormat {
  read(text: string): Document;
  write(fields: Readonly<Record<string, unknown>>, body: string): string;
}

/** A key that may limit the agent, or make it do something. Any other is a label or a preference, such as `model`. */
const BINDING =
  /tool|permission|approval|sandbox|read-?only|hook|mcp|skill|allow|deny|disable|invo[ck]|^(agents?|arguments|context|executor|features|infer|isolation|kind|memory|mode|shell|subtask|target)$/i;

/** Claude Code ends the front matter at any three dashes, even inside a string. */
function yamlValue(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(yamlValue).join(', ')}]`;
  return printable(JSON.stringify(value)).replaceAll('---', '-\\u002d-');
}

function yamlLines(fields: Readonly<Record<string, unknown>>, indent = ''): string[] {
  return Object.entries(fields).flatMap(([key, value]) => {
    const label = `${indent}${/^\w[\w-]*$/.test(key) ? key : yamlValue(key)}:`;
    if (value === undefined) return [];
    return isTable(value) ? [label, ...yamlLines(value, `${indent}  `)] : `${label} ${yamlValue(value)}`;
  });
}

export const MARKDOWN: DocumentFormat = {
  read: (text) => ({
    fields: frontMatterOf(text) ?? refuse('its front matter is not valid YAML'),
    body: bodyOf(text).trim(),
  }),
  write(fields, body): string {
    const lines = yamlLines(fields);
    return `${lines.length > 0 ? `---\n${lines.join('\n')}\n---\n\n` : ''}${body}\n`;
  },
};

export function tomlWith(bodyKey: string): DocumentFormat {
  return {
    read(text): Document {
      try {
        const { [bodyKey]: body, ...fields } = parseSettings('.toml', text) as Record<string, unknown>;
        return { fields: new Map(Object.entries(fields)), body: typeof body === 'string' ? body.trim() : '' };
      } catch (error) {
        return refuse(`it cannot be read (${causeOf(error).split('\n', 1)[0]})`);
      }
    },
    write: (fields, body) => toml().stringify({ ...fields, [bodyKey]: body }),
  };
}

export function textAt(fields: Fields, key: string): string | undefined {
  const value = fields.get(key);
  return ['string', 'number'].includes(typeof value) ? String(value).trim() || undefined : undefined;
}

export function isOn(fields: Fields, key: string): boolean {
  return /^(true|yes|on|1)$/i.test(String(fields.get(key)));
}

/** `understood` are the keys that the dialect reads, or can drop without adding power. */
export function refuseBinding(fields: Fields, understood: readonly string[]): void {
  const key = fields.keys().find((each) => BINDING.test(each) && !understood.includes(each));
  if (key !== undefined) refuse(`other tools have nothing like its \`${String(key).slice(0, 40)}\``);
}
