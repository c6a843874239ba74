import { bytesOf, type Cache, countRows, isFillable, rowsOf, type Watch } from '@freshet/model';
import { Batcher, type Deferred, deferred } from '@freshet/runtime';
import { targetOf } from '@freshet/store';
import type { Backpressure } from '../backpressure.ts';
import type { Deleter } from '../deletes/deleter.ts';
import type { CommitVisibility } from './commit-visibility.ts';
import type { ChangedRows, Invalidator } from './invalidator.ts';
import type { Replicas } from './replicas.ts';

/** Deleting more twice would take longer than asking Postgres first. */
const MAX_ROWS = 100;
const REPEAT_EVERY_MS = 50;

interface Uses {
  backpressure: Backpressure;
  visibility: CommitVisibility;
  replicas: Replicas;
  invalidator: Invalidator;
  deleter: Deleter;
}

/** The changes to one watch whose keys have gone early, as one. */
interface Repeat {
  changed: ChangedRows;
  committedAt: number | undefined;
  finished: Deferred<unknown>;
}

/**
 * Deletes a small change's keys before Postgres has been asked whether readers can see it. A snapshot says nothing of a
 * delete that went before it, so the invalidator must still do all its work. No reader waits for that, so on a busy
 * stream many batches share it.
 */
export class EarlyDeletes {
  readonly #uses: Uses;
  readonly #rounds: Batcher;
  #repeats = new Map<Watch, Repeat>();

  constructor(halted: AbortSignal, uses: Uses) {
    this.#uses = uses;
    this.#rounds = new Batcher(async () => this.repeatNow(), { ms: REPEAT_EVERY_MS, signal: halted });
  }

  /** Settles as the invalidator's work does. Undefined if the rows get no early delete, and are left to the caller. */
  take(changed: ChangedRows, committedAt: number | undefined): Promise<unknown> | undefined {
    const { backpressure, deleter, replicas, visibility } = this.#uses;
    const { cache, watch, transactions } = changed;
    if (!watch || watch.lookup || replicas.areAwaited || !takesEarlyDelete(cache)) return undefined;
    if (countRows(transactions) > MAX_ROWS || visibility.areKnownVisible(transactions)) return undefined;
    const rows = rowsOf(transactions);
    deleter.deleteEarly(cache, rows);
    void backpressure.holdBytes(bytesOf(rows), this.#rounds.add(), cache);
    return this.#join(watch, changed, committedAt);
  }

  /** Starts the invalidator's work, and waits for none of it, so that one cache's trouble stays its own. */
  repeatNow(): void {
    for (const { changed, committedAt, finished } of this.#repeats.values())
      finished.resolve(this.#uses.invalidator.invalidateRows(changed, committedAt));
    // V8 keeps what a long-lived Map has held until a full collection, even after `clear`.
    this.#repeats = new Map();
  }

  #join(
    watch: Watch,
    { cache, transactions }: ChangedRows,
    committedAt: number | undefined,
  ): Promise<unknown> {
    const repeat: Repeat = this.#repeats.get(watch) ?? {
      changed: { cache, watch, transactions: [] },
      committedAt,
      finished: deferred(),
    };
    this.#repeats.set(watch, repeat);
    repeat.changed.transactions.push(...transactions);
    if (committedAt && committedAt < (repeat.committedAt ?? Number.POSITIVE_INFINITY))
      repeat.committedAt = committedAt;
    return repeat.finished.promise;
  }
}

/**
 * A reader who misses after an early delete may load the old row, and store it after the next delete. So it is taken only
 * where a second delete follows, and where a delete is nothing more than that: no lease to void, refill, notice or scan.
 */
function takesEarlyDelete(cache: Cache): boolean {
  const { readByClient, needsScan } = targetOf(cache);
  return (
    cache.secondDeleteMs.length > 0 && !readByClient && !needsScan && !cache.watchFills && !isFillable(cache)
  );
}
