import { nextTick } from 'node:process';

const MAX_BATCH = 1000;

interface Batch<Item, Result> {
  items: Item[];
  resolvers: ((result: Result | Promise<never>) => void)[];
}

interface CoalescerOptions<Result> {
  /** A larger burst waits here, where no timeout is running. */
  maxInFlight?: number;
  /** Whether to send before the turn has ended, while calls come one at a time. */
  eager?: boolean;
  /**
   * Whether to hand these results out in two halves. The first half's next calls are then on the wire
   * while this process works on the second, where otherwise it would idle for every round trip.
   */
  stagger?(results: Result[]): boolean;
}

/** Turns the calls of one turn of the event loop into one call. */
export class Coalescer<Item, Result> {
  readonly #run: (items: Item[]) => Promise<Result[]>;
  readonly #maxInFlight: number;
  readonly #stagger: CoalescerOptions<Result>['stagger'];
  readonly #queue: Batch<Item, Result>[] = [];
  #inFlight = 0;
  #scheduled = false;
  #wasAlone = false;
  readonly #eager: boolean;

  constructor(run: (items: Item[]) => Promise<Result[]>, options: CoalescerOptions<Result> = {}) {
    this.#run = run;
    this.#maxInFlight = options.maxInFlight ?? Number.POSITIVE_INFINITY;
    this.#stagger = options.stagger;
    this.#eager = options.eager ?? false;
  }

  /** The call that takes `item` always starts after this one. */
  add(item: Item): Promise<Result> {
    return new Promise((resolve) => {
      const batch = this.#queue.at(-1);
      if (batch && batch.items.length < MAX_BATCH) {
        batch.items.push(item);
        batch.resolvers.push(resolve);
      } else {
        this.#queue.push({ items: [item], resolvers: [resolve] });
        this.#schedule();
      }
    });
  }

  #schedule(): void {
    if (this.#scheduled) return;
    this.#scheduled = true;
    // A lone caller has no one to wait for.
    if (this.#eager && this.#wasAlone && this.#inFlight === 0) nextTick(this.#flush);
    else setImmediate(this.#flush);
  }

  readonly #flush = (): void => {
    this.#scheduled = false;
    for (let left = Math.min(this.#queue.length, this.#maxInFlight - this.#inFlight); left > 0; left--)
      void this.#send(this.#queue.shift() as Batch<Item, Result>);
  };

  async #send({ items, resolvers }: Batch<Item, Result>): Promise<void> {
    this.#inFlight++;
    this.#wasAlone = items.length === 1 && this.#inFlight === 1;
    try {
      const results = await this.#run(items);
      const middle = this.#stagger?.(results) ? items.length >> 1 : items.length;
      handOut(resolvers, results, 0, middle);
      // Two turns: the first half's calls are sent in the one between.
      if (middle < items.length)
        setImmediate(() => setImmediate(handOut, resolvers, results, middle, items.length));
    } catch (error) {
      const failure = Promise.reject(error);
      for (const resolve of resolvers) resolve(failure);
    }
    this.#inFlight--;
    if (this.#queue.length > 0) this.#schedule();
  }
}

function handOut<Result>(
  resolvers: ((result: Result) => void)[],
  results: Result[],
  from: number,
  to: number,
): void {
  for (let index = from; index < to; index++) resolvers[index]?.(results[index] as Result);
}
