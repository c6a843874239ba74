import { ROWS_PER_JOB } from '@freshet/operations/deletes/second-delete-jobs';
import { type Deferred, deferred } from '@freshet/runtime';

const GATHER_MS = 250;
/** Time for the batches before a marker to be deleted. */
const HURRY_MS = 40;
/** Time for the other caches of one change. */
const QUIET_MS = 5;

/**
 * Holds finished deletes back, so that many share one confirmation and one job. Those take several round trips,
 * where a delete takes one, and no reader waits for them. A quiet worker holds nothing back.
 */
export class Gathering {
  #gathered: { rows: number; released: Deferred; timer: NodeJS.Timeout } | undefined;
  #releasedAt = Number.NEGATIVE_INFINITY;
  #hurriedUntil = 0;

  join(rows: number): Promise<void> | undefined {
    const now = performance.now();
    const waitMs = this.#releasedAt + GATHER_MS - now;
    if (waitMs <= 0 && !this.#gathered) this.#hurriedUntil = Math.max(this.#hurriedUntil, now + QUIET_MS);
    const fillsJob = rows + (this.#gathered?.rows ?? 0) >= ROWS_PER_JOB;
    if (waitMs <= 0 || now < this.#hurriedUntil || fillsJob) return void this.#release();
    this.#gathered ??= { rows: 0, released: deferred(), timer: setTimeout(() => this.#release(), waitMs) };
    this.#gathered.rows += rows;
    return this.#gathered.released.promise;
  }

  /** For a marker, since `sync` or a reader may be waiting for it, and for a worker that has no room for more rows. */
  hurry(): void {
    this.#hurriedUntil = performance.now() + HURRY_MS;
    if (this.#gathered) this.#release();
  }

  #release(): void {
    this.#releasedAt = performance.now();
    clearTimeout(this.#gathered?.timer);
    this.#gathered?.released.resolve();
    this.#gathered = undefined;
  }
}
