// Remembers answers about files until one of the paths behind them changes. The planner asks the same questions
// after each bridge it tries, and nearly all of the answers still hold.
import { remember } from '../text/collections.ts';

export interface Answer<T> {
  value: T;
  stale: boolean;
}

/** A result that was worked out from answers, and is good for as long as they are. */
export interface Conclusion<T> {
  value: T;
  grounds: readonly Answer<unknown>[];
}

export function stillHolds({ grounds }: Conclusion<unknown>): boolean {
  return !grounds.some(({ stale }) => stale);
}

export class Recall {
  private readonly dependents = new Map<string, Answer<unknown>[]>();
  private answering: Answer<unknown> | undefined;
  private grounds: Answer<unknown>[] | undefined;

  /** Ties the answer being worked out to `subject`. */
  dependOn(subject: string): void {
    if (this.answering) remember(this.dependents, subject, () => []).push(this.answering);
  }

  forget(subject: string): void {
    for (const answer of this.dependents.get(subject) ?? []) answer.stale = true;
    this.dependents.delete(subject);
  }

  /** `work` must not ask for another answer. */
  answer<T>(known: Map<string, Answer<T>>, question: string, work: () => T): T {
    let answer = known.get(question);
    if (!answer || answer.stale) {
      answer = { value: undefined as T, stale: false };
      this.answering = answer;
      answer.value = work();
      this.answering = undefined;
      known.set(question, answer);
    }
    this.grounds?.push(answer);
    return answer.value;
  }

  conclude<T>(work: () => T): Conclusion<T> {
    const grounds: Answer<unknown>[] = [];
    this.grounds = grounds;
    const value = work();
    this.grounds = undefined;
    return { value, grounds };
  }
}
