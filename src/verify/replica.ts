// Writes a scratch copy of an instruction layout, with none of its words.
import { lstatSync, mkdirSync, symlinkSync } from 'node:fs';
import { posix } from 'node:path';
import { remember } from '../basics/collections.ts';
import { child, isWithin, parentOf } from '../basics/paths.ts';
import { visibleText } from '../formats/markdown/markdown.ts';
import type { View } from '../snapshot/view.ts';
import type { World } from '../snapshot/world.ts';
import { asFiller, type Canary, canaryNumber } from './filler.ts';
import type { Layout, Piece } from './layout.ts';
import { inertName, type Mirror } from './mirror.ts';
import { writeInto } from './scratch.ts';

export interface StandIn extends Piece {
  text: string;
  /** Shared by the files that say the same. A file that says nothing readable has none. */
  canary?: Canary;
}

const UNKNOWN_TEXT = 'unknown\n';

function link(path: string, target: string): void {
  mkdirSync(parentOf(path), { recursive: true });
  if (!lstatSync(path, { throwIfNoEntry: false })) symlinkSync(posix.relative(parentOf(path), target) || '.', path);
}

/** A link is made anew, to where it led. One that leaves its fence becomes a plain file or folder. */
function place(view: View, mirror: Mirror, { doc, stop, text }: StandIn): void {
  const links: [string, string][] = [];
  let at = '/';
  for (const name of doc.path.split('/').slice(1)) {
    at = child(at, name);
    if (!isWithin(stop.fence, at) || view.entry(at).kind !== 'link') continue;
    const { real, entry } = view.resolve(at, stop.fence);
    if (entry.kind !== 'file' && entry.kind !== 'folder') continue;
    links.push(entry.kind === 'file' ? [inertName(at), inertName(real)] : [at, real]);
    if (entry.kind === 'folder') mkdirSync(mirror.of(real), { recursive: true });
    at = real;
  }
  writeInto(mirror.of(inertName(at)), text);
  for (const [path, target] of links) link(mirror.of(path), mirror.of(target));
}

/** The least that git takes for a repository. */
export function placeGit(mirror: Mirror, { root, mainCheckout = root }: World): void {
  const common = mirror.of(child(mainCheckout, '.git'));
  for (const name of ['objects', 'refs']) mkdirSync(child(common, name), { recursive: true });
  writeInto(child(common, 'HEAD'), 'ref: refs/heads/main\n');
  if (mainCheckout === root) return;
  const [own, pointer] = [child(common, 'worktrees/replica'), mirror.of(child(root, '.git'))];
  writeInto(pointer, `gitdir: ${own}\n`);
  const files = { HEAD: 'ref: refs/heads/replica', commondir: '../..', gitdir: pointer };
  for (const [name, line] of Object.entries(files)) writeInto(child(own, name), `${line}\n`);
}

export function writeReplica(view: View, mirror: Mirror, { pieces, importTargets }: Layout): StandIn[] {
  const canaries = new Map<string, Canary>();
  const rewrite = (target: string): string | undefined =>
    importTargets.has(target) ? mirror.mentioned(inertName(target)) : undefined;
  const standIns = pieces.map((piece): StandIn => {
    const { file, opaque } = piece.doc;
    if (opaque || file.bytes) return { ...piece, text: UNKNOWN_TEXT };
    const words = visibleText(file.text).trim();
    const canary = words ? remember(canaries, words, () => canaryNumber(canaries.size)) : undefined;
    return { ...piece, canary, text: asFiller(file.text, canary, rewrite) };
  });
  for (const standIn of standIns) place(view, mirror, standIn);
  if (view.world.git) placeGit(mirror, view.world);
  return standIns;
}
