import type { ChangeBatch } from '@freshet/model';
import { type Deferred, deferred, settlesWithin } from '@freshet/runtime';

const BEHIND_FROM_MS = 1000;
/** Longer than the gaps between the batches of a backlog. */
const CAUGHT_UP_AFTER_MS = 250;
const LONGEST_WAIT_MS = 3000;

/**
 * While the worker is behind, first deletes go before second ones. A key that waits for its first is sure to be stale,
 * and one that waits for its second seldom is.
 */
export class Precedence {
  #behind: { caughtUp: Deferred; timer: NodeJS.Timeout } | undefined;

  noteArrival({ committedAt, marker }: Pick<ChangeBatch, 'committedAt' | 'marker'>): void {
    // If this clock is ahead of Postgres's, every batch looks late. A marker still comes each second.
    if (marker) this.#release();
    else if (committedAt && Date.now() - committedAt >= BEHIND_FROM_MS) {
      this.#behind ??= { caughtUp: deferred(), timer: setTimeout(() => this.#release(), CAUGHT_UP_AFTER_MS) };
      this.#behind.timer.refresh();
    }
  }

  /** The wait counts from `dueAt`, so second deletes keep pace with a worker that stays behind. */
  async giveWay(dueAt: number): Promise<void> {
    const waitMs = LONGEST_WAIT_MS - Math.max(0, Date.now() - dueAt);
    if (this.#behind && waitMs > 0) await settlesWithin(waitMs, this.#behind.caughtUp.promise);
  }

  #release(): void {
    clearTimeout(this.#behind?.timer);
    this.#behind?.caughtUp.resolve();
    this.#behind = undefined;
  }
}
