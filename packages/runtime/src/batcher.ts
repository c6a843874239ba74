import { type Deferred, deferred, pause } from './async.ts';

interface Rest {
  ms: number;
  signal: AbortSignal;
}

/**
 * Runs one round at a time, and gives each round all that piled up during the one before. The caller
 * bounds how much piles up.
 */
export class Batcher<Item = void, Result = void> {
  readonly #round: (items: Item[]) => Promise<Result>;
  readonly #rest: Rest | undefined;
  #next: { items: Item[]; done: Deferred<Result> } | undefined;
  #running = false;
  #endedAt = Number.NEGATIVE_INFINITY;

  /** `rest` spaces rounds apart, for work where fewer, larger rounds matter more than delay. */
  constructor(round: (items: Item[]) => Promise<Result>, rest?: Rest) {
    this.#round = round;
    this.#rest = rest;
  }

  /** Settles with the round that takes `item`, which starts after this call. Its callers share one promise. */
  add(item: Item): Promise<Result> {
    this.#next ??= { items: [], done: deferred() };
    this.#next.items.push(item);
    if (!this.#running) {
      this.#running = true;
      queueMicrotask(() => this.#run());
    }
    return this.#next.done.promise;
  }

  async #run(): Promise<void> {
    const rest = this.#rest;
    while (this.#next) {
      // Before a round and not after one, so that no timer wakes the process for nothing.
      const restMs = rest ? this.#endedAt + rest.ms - performance.now() : 0;
      if (rest && restMs > 0) await pause(Math.ceil(restMs), rest.signal);
      const { items, done } = this.#next;
      this.#next = undefined;
      await this.#round(items).then(done.resolve, done.reject);
      if (rest) this.#endedAt = performance.now();
    }
    this.#running = false;
  }
}
