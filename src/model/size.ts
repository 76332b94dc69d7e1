// How much of the model's context a tool's instructions take at every start.

import { isUnconditional } from '../formats/rules/header.ts';
import type { View } from '../snapshot/view.ts';
import { type Agent, editionsOf } from '../tools/tool.ts';
import { type Load, load, receivedText } from './load.ts';

export interface Size {
  bytes: number;
  tokens: number;
}

export interface StartSize extends Size {
  /** By absolute path, in the order that they load. */
  files: (Size & { path: string })[];
}

const BYTES_PER_TOKEN = 4;

/** A rule of thumb for English prose. Each vendor counts in its own way. */
export function tokensIn(bytes: number): number {
  return Math.ceil(bytes / BYTES_PER_TOKEN);
}

/** Counts what the model receives, so not what the tool strips or cuts. */
export function sizeOf(result: Load): StartSize {
  const files = result.files
    .filter(({ condition }) => isUnconditional(condition))
    .map((loaded) => {
      const bytes = Buffer.byteLength(receivedText(result, loaded));
      return { path: loaded.doc.path, bytes, tokens: tokensIn(bytes) };
    });
  const total = (unit: keyof Size): number => files.reduce((sum, file) => sum + file[unit], 0);
  return { bytes: total('bytes'), tokens: total('tokens'), files };
}

/** Of several possible versions, the one that loads the most. */
export function sizeAtStart(view: View, agent: Agent, start: string = view.world.root): StartSize {
  return editionsOf(agent)
    .map((version) => sizeOf(load(view, agent.tool, version, { start })))
    .reduce((most, size) => (size.bytes > most.bytes ? size : most));
}
