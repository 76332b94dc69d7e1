// The definitions that lie in the tools' files, each read once.

import { posix } from 'node:path';
import { causeOf } from '../../basics/errors.ts';
import { child, firstSegment, inside } from '../../basics/paths.ts';
import { type Context, type Dialect, Untranslatable } from '../../formats/definitions/dialect.ts';
import { entriesIn } from '../../formats/settings/entries.ts';
import { tidy } from '../../formats/text.ts';
import { personalPath } from '../../model/behaviour.ts';
import { pastLinkedFolders } from '../../scopes/personal.ts';
import { withoutGuards } from '../../snapshot/guards.ts';
import { markOf } from '../../snapshot/marks.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import type { Shelf } from '../../tools/schema.ts';
import type { Tool } from '../../tools/tool.ts';
import { type Definition, isSkillShelf, type Place, type Species, shelvesOf } from './definition.ts';

const MAX_DEFINITIONS = 500;
/** A personal command is for any project, so only its looks can tell a path from an `@word`. */
const LIKE_A_PATH = /^(~|\.\.?)?\/.|^[\w./-]+\/[\w.-]*\.\w+$|\.(md|json|toml|ya?ml|txt)$/;

/** The result of `work`, or why it refused. */
export function tried<R>(work: () => R): { value?: R; cause?: string } {
  try {
    return { value: work() };
  } catch (error) {
    if (error instanceof Untranslatable) return { cause: error.message };
    throw error;
  }
}

export class Library<T> {
  readonly species: Species<T>;
  readonly view: View;
  readonly scope: Snapshot['scope'];
  /** The files and folders that could not be read, and why. */
  readonly broken = new Map<string, string>();
  private readonly known = new Map<string, readonly Definition<T>[]>();

  constructor(species: Species<T>, view: View, scope: Snapshot['scope']) {
    this.species = species;
    this.view = view;
    this.scope = scope;
  }

  /** Where `~/.agents` has this kind. */
  get common(): Place<T> {
    const { personal } = this.species;
    return this.placeOf(personal, pastLinkedFolders(this.view, child(this.view.world.root, personal.path)));
  }

  placesOf(tool: Tool): Place<T>[] {
    const { view, scope } = this;
    const isMoved = Boolean(tool.home?.variable && view.world.user?.env[tool.home.variable]);
    const { name } = this.species;
    const taken = name === 'mcp' ? [] : tool.builtIn?.[name]?.split(/\s+/);
    return shelvesOf(this.species, tool, scope).flatMap((shelf) => {
      if (scope !== 'personal') return this.placeOf(shelf, child(view.world.root, shelf.path), taken);
      const path = personalPath(view, tool, (isMoved && shelf.moved) || shelf.path);
      return path ? this.placeOf(shelf, this.pastLinks(path), taken) : [];
    });
  }

  /** Those that the tool reads as things stand. */
  openPlacesOf(tool: Tool): Place<T>[] {
    const { view } = this;
    return this.placesOf(tool).filter(({ shelf }) => !shelf.unless || !view.open(view.world.root, shelf.unless));
  }

  /** As it was when first asked for. */
  at(place: Place<T>): readonly Definition<T>[] {
    const { shelf, path } = place;
    return this.known.getOrInsertComputed(`${shelf.format} ${shelf.flat} ${path}`, () => {
      const { root } = this.view.world;
      const isThere = this.scope === 'personal' || this.view.list(root).includes(firstSegment(shelf.path));
      return isThere && !isSkillShelf(shelf) ? this.read(place) : [];
    });
  }

  /** Those in one file, which need not be on disk. */
  in(place: Place<T>, doc: Doc): Definition<T>[] {
    const { table, suffix = '' } = place.dialect;
    const { opaque, file } = doc;
    if (opaque || file.bytes) return this.giveUp(doc.path, opaque ? this.whyOpaque(doc) : 'it is not UTF-8');
    if (table === undefined) {
      const mark = markOf(file);
      const text = mark ? withoutGuards(mark.text) : tidy(file.text);
      const name = place.dialect.nameIn?.(text) ?? inside(place.path, doc.path).slice(0, -suffix.length);
      return [this.definition(place, doc, name, text)];
    }
    let entries: Map<string, string>;
    try {
      entries = entriesIn(doc.path, file.text, table);
    } catch (error) {
      return this.giveUp(doc.path, causeOf(error).split('\n', 1)[0] ?? '');
    }
    if (entries.size > MAX_DEFINITIONS) return this.tooMany(doc.path);
    return [...entries].map(([name, text]) => this.definition(place, doc, name, text));
  }

  private read(place: Place<T>): Definition<T>[] {
    const { path, shelf, dialect } = place;
    const fence = this.scope === 'personal' ? '/' : undefined;
    const paths =
      dialect.suffix === undefined
        ? [path]
        : this.view
            .filesUnder(path, fence, shelf.flat ? 1 : undefined)
            .filter((each) => each.endsWith(dialect.suffix ?? '') && !/(^|\/)\./.test(inside(path, each)));
    if (paths.length > MAX_DEFINITIONS) return this.tooMany(path);
    return paths.flatMap((each) => this.view.openPath(each, fence) ?? []).flatMap((doc) => this.in(place, doc));
  }

  private definition(place: Place<T>, doc: Doc, name: string, text: string): Definition<T> {
    const context: Context = { name, isFile: (path) => this.isFile(path) };
    return { ...context, place, doc, text, ...tried(() => place.dialect.parse(text, context)) };
  }

  private isFile(path: string): boolean {
    const { view, scope } = this;
    if (scope === 'personal') return LIKE_A_PATH.test(path);
    return path.startsWith('~/') || view.resolve(posix.resolve(view.world.root, path)).entry.kind !== 'absent';
  }

  /** A dotfiles manager may have linked a folder on the way. */
  private pastLinks(path: string): string {
    const isLinked = this.view.resolve(posix.dirname(path), '/').link !== undefined;
    return isLinked ? pastLinkedFolders(this.view, path) : path;
  }

  private placeOf(shelf: Shelf, path: string, taken: readonly string[] = []): Place<T> {
    return { shelf, path, taken, dialect: this.species.dialects[shelf.format] as Dialect<T> };
  }

  private whyOpaque({ real }: Doc): string {
    const { entry } = this.view.resolve(real, this.scope === 'personal' ? '/' : undefined);
    return entry.kind === 'unreadable' ? entry.cause : 'it is a link that leaves the repository';
  }

  private tooMany(path: string): [] {
    return this.giveUp(path, `it has more than the limit of ${MAX_DEFINITIONS} ${this.species.noun}s`);
  }

  private giveUp(path: string, cause: string): [] {
    this.broken.set(path, cause);
    return [];
  }
}
