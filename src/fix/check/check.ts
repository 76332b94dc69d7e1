// Before an edit is offered, its result is read afresh and compared with what there was. This knows nothing of how the
// edit was made.

import { unique } from '../../basics/collections.ts';
import { nameOf } from '../../basics/paths.ts';
import { tidy } from '../../formats/text.ts';
import { composedLike } from '../../kinds/instructions/parts.ts';
import { intendedImports } from '../../model/imports.ts';
import { originDoc } from '../../model/likeness.ts';
import { type Loaded, load } from '../../model/load.ts';
import type { Visit } from '../../model/route.ts';
import { type Audience, audienceOf, isNoWider } from '../../scopes/audience.ts';
import { scopeOf } from '../../scopes/index.ts';
import { isOurs, markOf } from '../../snapshot/marks.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import type { Read } from '../../tools/schema.ts';
import { type Agent, editionsOf, isRuleRead, type Tool } from '../../tools/tool.ts';
import type { Draft } from '../draft.ts';
import type { State } from '../state.ts';
import { subjectFor } from '../titles.ts';
import { type Reading, readingOf } from './reading.ts';
import type { Statement } from './statements.ts';

/** A person's file, with who may read it. */
interface Holder extends Reading {
  doc: Doc;
  audience: Audience;
  /** The read bits of its group and of others. */
  readers: number;
}

const QUOTED_LENGTH = 50;

function quoted({ words }: Statement): string {
  const plain = words
    .replace(/\0link_open.*?\]\]|\0link_closenull/g, '')
    .replace(/[\s\0]+/g, ' ')
    .trim();
  return `"${plain.length > QUOTED_LENGTH ? `${plain.slice(0, QUOTED_LENGTH)}…` : plain}"`;
}

/** The tools that a committed file is there for, which colleagues are taken to use. Many more read it for want of another. */
function toolsServedBy(path: string, catalogue: readonly Tool[]): Tool[] {
  const isNamed = (name: string): boolean => path.endsWith(`/${name}`);
  const owners = catalogue.filter(({ bridges }) => bridges.some((slot) => slot.only !== 'user' && isNamed(slot.path)));
  const isRead = (read: Read): boolean =>
    isRuleRead(read) ? path.includes(`/${read.folder}/`) : read.names.some(isNamed);
  return owners.length > 0 ? owners : catalogue.filter(({ reads }) => reads.some(isRead));
}

export class Check {
  private readonly draft: Draft;
  private readonly before: State;
  private readonly after: State;
  private readonly readings = new Map<string, Reading>();

  constructor(draft: Draft, after: State) {
    this.draft = draft;
    this.before = draft.state;
    this.after = after;
  }

  /** Why the edit must not be made; undefined when it is safe. */
  objection(folders: readonly string[]): string | undefined {
    const { before, after, draft } = this;
    const { snapshot } = before;
    const [inputs, outputs] = [this.holders(before), this.holders(after)];
    const visits = folders.flatMap((folder) => scopeOf(snapshot).visitsTo(before.view, folder, []));
    const tracked = [...draft.edits.keys()].filter((path) => snapshot.git.tracked(path));
    const colleagues = unique(tracked.flatMap((path) => toolsServedBy(path, snapshot.catalogue))).map(
      (tool): Agent => ({ tool, versions: [] }),
    );
    const starts = folders.map((start) => ({ start }));
    return (
      this.leak(inputs, outputs) ??
      this.loss(inputs, outputs) ??
      this.undelivered(snapshot.agents, visits, before.view, after.view) ??
      this.undelivered(colleagues, starts, before.clone, after.clone)
    );
  }

  private name(path: string): string {
    return scopeOf(this.before.snapshot).shown(this.before.view, path);
  }

  private read(view: View, doc: Doc, cutAt?: number): Reading {
    const { draft, before } = this;
    const isBefore = view === before.view || view === before.clone;
    return this.readings.getOrInsertComputed(`${isBefore} ${cutAt} ${doc.real}`, () => {
      const subjectOf = subjectFor(before.snapshot.catalogue);
      const whole = markOf(doc.file)?.text ?? tidy(doc.file.text);
      const texts = (isBefore && draft.readings.get(doc.real)) || [whole.slice(0, cutAt)];
      const reading = readingOf(view, doc, texts, subjectOf);
      if (!isBefore || draft.superseded.length === 0) return reading;
      const { holds } = readingOf(view, doc, draft.superseded, subjectOf);
      return { ...reading, statements: reading.statements.filter((statement) => !holds(statement)) };
    });
  }

  private holders(state: State): Holder[] {
    const { snapshot, view } = state;
    return [...this.draft.edits.keys()].flatMap((path) => {
      const file = view.entry(path);
      if (file.kind !== 'file' || (isOurs(file) && markOf(file)?.intact)) return [];
      const doc = { path, real: path, file };
      const isPrivate = state === this.before && this.draft.privatePaths.has(path);
      const audience = isPrivate ? 'checkout' : audienceOf(snapshot, path);
      return { ...this.read(view, doc), doc, audience, readers: (file.mode ?? 0o644) & 0o044 };
    });
  }

  private leak(inputs: readonly Holder[], outputs: readonly Holder[]): string | undefined {
    for (const output of outputs) {
      const mayGive = ({ audience, readers }: Holder): boolean =>
        isNoWider(audience, output.audience) && (output.readers & ~readers) === 0;
      const sources = inputs.filter(mayGive);
      for (const input of inputs.filter((each) => !mayGive(each))) {
        const secret = input.statements.find((each) => output.holds(each) && !sources.some(({ holds }) => holds(each)));
        if (secret)
          return `${quoted(secret)} is private in ${this.name(input.doc.path)}, and would be shared in ${this.name(output.doc.path)}`;
      }
    }
    return undefined;
  }

  private loss(inputs: readonly Holder[], outputs: readonly Holder[]): string | undefined {
    const exists = ({ view }: State, path: string): boolean =>
      ['file', 'folder'].includes(view.resolve(path).entry.kind);
    for (const { doc, statements, header, targets, audience } of inputs) {
      const name = this.name(doc.path);
      const heirs = outputs.filter((output) => isNoWider(output.audience, audience));
      const lost = statements.find((statement) => !heirs.some(({ holds }) => holds(statement)));
      const keeper = lost && outputs.find(({ holds }) => holds(lost));
      if (keeper) return `git ignores ${this.name(keeper.doc.path)}, so the team would lose the text of ${name}`;
      if (lost) return `${quoted(lost)} of ${name} would be lost, or would change its place and meaning`;
      const isKept = (line: string): boolean =>
        this.draft.superseded.some((text) => text.includes(line)) ||
        heirs.some((heir) => heir.doc.file.text.includes(line.trim()));
      if (!header.every(isKept)) return `the front matter of ${name} would be lost`;
      const broken = [...targets].find(
        (path) =>
          exists(this.before, path) && exists(this.after, path) && !heirs.some((heir) => heir.targets.has(path)),
      );
      if (broken && this.draft.superseded.length === 0)
        return `the link from ${name} to ${this.name(broken)} would break`;
    }
    return undefined;
  }

  private undelivered(agents: readonly Agent[], visits: readonly Visit[], was: View, now: View): string | undefined {
    const isClone = was === this.before.clone;
    for (const agent of agents) {
      for (const version of editionsOf(agent)) {
        const loads = (view: View): Loaded[][] =>
          visits.map((visit) =>
            load(view, agent.tool, version, visit).files.flatMap((each) =>
              originals(view, isClone ? { ...each, cutAt: undefined } : each),
            ),
          );
        const [before, after] = [loads(was), loads(now)];
        for (const [index, files] of before.entries()) {
          for (const { doc, condition, cutAt, importedBy } of files) {
            // Some tools take a generator's index for imports, and so load each rule whatever its condition.
            const importer = importedBy && this.draft.readings.get(importedBy.real);
            if (importer && !importer.some((text) => text.includes('@') && text.includes(nameOf(doc.path)))) continue;
            // A rule for some files may become a folder's own instructions, which load on another visit.
            const heirs =
              condition === 'always' ? after[index]?.filter((each) => each.condition === 'always') : after.flat();
            const isIntact = (each: Loaded): boolean =>
              each.doc.file.text === doc.file.text && (each.cutAt ?? Infinity) >= (cutAt ?? Infinity);
            if (heirs?.some(isIntact)) continue;
            // What a cap cuts through counts for nothing.
            const statements = this.read(was, doc, cutAt).statements.slice(0, cutAt === undefined ? undefined : -1);
            const likeliest = heirs?.toSorted(
              (a, b) => Number(this.draft.edits.has(b.doc.real)) - Number(this.draft.edits.has(a.doc.real)),
            );
            const missing = statements.find(
              (statement) => !likeliest?.some((heir) => this.read(now, heir.doc, heir.cutAt).holds(statement)),
            );
            if (missing)
              return `${agent.tool.name} would no longer get ${quoted(missing)} of ${this.name(doc.path)}${isClone ? ' in a checkout without agentsync' : ''}`;
          }
        }
      }
    }
    return undefined;
  }
}

/** The person's files that a loaded one stands for: a copy of ours has its origin, what that imports, and what it keeps. */
function originals(view: View, loaded: Loaded): Loaded[] {
  const { doc, condition } = loaded;
  if (condition === 'manual') return [];
  if (!markOf(doc.file)?.intact) return [loaded];
  const origin = originDoc(view, doc.real, doc.file);
  const held = origin ? [origin, ...intendedImports(view, composedLike(view, origin, doc.file.text))] : [];
  return held.map((each) => ({ ...loaded, doc: each }));
}
