// Reads a file for the check, so that the same text in another folder reads the same.

import { inside, parentOf } from '../../basics/paths.ts';
import { linkTarget, withLinks } from '../../formats/markdown/blocks.ts';
import { splitFrontMatter } from '../../formats/markdown/markdown.ts';
import type { Doc, View } from '../../snapshot/view.ts';
import { withImports } from '../moving.ts';
import type { Subject } from '../titles.ts';
import { holderOf, type Statement, statementsOf } from './statements.ts';

export interface Reading {
  statements: Statement[];
  holds(statement: Statement): boolean;
  /** What its links lead to, whether or not that exists. */
  targets: Set<string>;
  /** The lines of its front matter. */
  header: string[];
}

/** `texts` are tidy, and are what counts of `doc`. */
export function readingOf(view: View, doc: Doc, texts: readonly string[], subjectOf: Subject): Reading {
  const targets = new Set<string>();
  const parts = texts.map(splitFrontMatter);
  const statements = parts.flatMap(({ body }) => {
    // What an import brings is followed by the load model.
    const named = withImports(view, doc, body, (target, isAlone) =>
      isAlone ? '' : `\`${inside(view.world.root, target.path)}\``,
    );
    return statementsOf(
      withLinks(named, (path) => {
        targets.add(linkTarget(parentOf(doc.real), path));
        return 'file';
      }),
    );
  });
  const header = parts.flatMap((part) => part.header.split('\n').slice(1, -2));
  return { statements, holds: holderOf(statements, subjectOf), targets, header };
}
