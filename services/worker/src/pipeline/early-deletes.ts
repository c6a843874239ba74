import { bytesOf, type Cache, isFillable, rowsOf, type ServiceContext, type Watch } from '@freshet/model';
import { Batcher, type Deferred, deferred } from '@freshet/runtime';
import { targetOf } from '@freshet/store';
import type { Backpressure } from '../backpressure.ts';
import type { Deleter } from '../deletes/deleter.ts';
import type { CommitVisibility } from './commit-visibility.ts';
import type { Invalidator } from './invalidator.ts';
import type { DeleteStep } from './plan.ts';
import type { Replicas } from './replicas.ts';
import { withHistory } from './step-history.ts';

/** Deleting more twice would take longer than asking Postgres first. */
const MAX_ROWS = 100;
const REPEAT_EVERY_MS = 50;

type Context = Pick<ServiceContext, 'config' | 'events' | 'halted'>;

interface Uses {
  backpressure: Backpressure;
  visibility: CommitVisibility;
  replicas: Replicas;
  invalidator: Invalidator;
  deleter: Deleter;
}

/** The steps of one watch whose keys have gone early, as one. */
interface Repeat {
  step: DeleteStep;
  committedAt: number | undefined;
  finished: Deferred<unknown>;
}

/**
 * Deletes a small change's keys before Postgres has been asked whether readers can see it. A snapshot says nothing of a
 * delete that went before it, so the invalidator must still do all its work. No reader waits for that, so on a busy
 * stream many batches share it.
 */
export class EarlyDeletes {
  readonly #context: Context;
  readonly #uses: Uses;
  readonly #rounds: Batcher;
  #repeats = new Map<Watch, Repeat>();

  constructor(context: Context, uses: Uses) {
    this.#context = context;
    this.#uses = uses;
    this.#rounds = new Batcher(async () => this.repeatNow(), { ms: REPEAT_EVERY_MS, signal: context.halted });
  }

  /** Settles as the invalidator's work does. Undefined if the step gets no early delete, and is left to the caller. */
  take(step: DeleteStep, committedAt: number | undefined): Promise<unknown> | undefined {
    const { backpressure, deleter, replicas, visibility } = this.#uses;
    const { cache, watch, transactions } = step;
    if (
      !watch ||
      watch.lookup ||
      replicas.areAwaited ||
      transactions.length > MAX_ROWS ||
      !takesEarlyDelete(cache)
    )
      return undefined;
    const rows = rowsOf(transactions);
    if (rows.length > MAX_ROWS || visibility.areKnownVisible(transactions)) return undefined;
    deleter.deleteEarly(cache, rows);
    void backpressure.holdBytes(bytesOf(rows), this.#rounds.add(), cache);
    return this.#join(watch, step, committedAt);
  }

  /** Starts the invalidator's work, and waits for none of it, so that one cache's trouble stays its own. */
  repeatNow(): void {
    const repeats = this.#repeats;
    this.#repeats = new Map();
    for (const { step, committedAt, finished } of repeats.values()) {
      const invalidate = (): Promise<unknown> => this.#uses.invalidator.invalidateRows(step, committedAt);
      finished.resolve(withHistory(this.#context, step, committedAt, invalidate));
    }
  }

  #join(
    watch: Watch,
    { cache, transactions, origins }: DeleteStep,
    committedAt: number | undefined,
  ): Promise<unknown> {
    const repeat: Repeat = this.#repeats.get(watch) ?? {
      step: { kind: 'delete', cache, watch, transactions: [], origins: [] },
      committedAt,
      finished: deferred(),
    };
    this.#repeats.set(watch, repeat);
    repeat.step.transactions.push(...transactions);
    if (origins) for (const run of origins) repeat.step.origins?.push(run);
    else repeat.step.origins = undefined;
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
