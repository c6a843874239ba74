import { type Cache, fillKeyer, type Keyed, keyNames, type ServiceContext } from '@freshet/model';
import type { Cursor } from '@freshet/operations/warm/warmup';
import { TableKeys } from '@freshet/query';
import { awaitedLater, type BackOff, RECONNECT, retry } from '@freshet/runtime';
import { isOutOfMemory, isRanked, Pace, Ranking, readMemory } from '@freshet/store';
import type { CacheAccess } from '../connections.ts';
import { createFiller, type Filler } from './filler.ts';

const BATCHES_IN_FLIGHT = 3;
const FIRST_BATCH = 50;
const BYTES_PER_BATCH = 1024 * 1024;
const ATTEMPTS = 3;
const BETWEEN_ATTEMPTS: BackOff = { ...RECONNECT, firstMs: 800 };
const FULL_AT = 0.95;
/** For the batches in flight, which Redis holds once as commands and once as values. */
const SPARE_BYTES = 2 * BATCHES_IN_FLIGHT * BYTES_PER_BATCH;

const fullAt = (maxBytes: number): number =>
  Math.min(FULL_AT * maxBytes, Math.max(maxBytes - SPARE_BYTES, maxBytes / 2));

class RedisFullError extends Error {
  constructor() {
    super('Redis is full. Raise its maxmemory, or warm less with "warm.limit" or "warm.where".');
  }
}

/** Known only once every key has been tried, so there is nothing to go on with. */
export class FutileRequestsError extends Error {}

interface Batch {
  keys: Keyed[];
  /** Where the warmup stands once this batch, and all before it, are filled. */
  cursor: Cursor;
}

/** Fills one cache: its hottest keys first, then its table in key order, each page a statement of its own. */
export class CacheWarmer {
  readonly cache: Cache;
  /** How many keys there may be. */
  readonly estimate: number;
  readonly #context: ServiceContext;
  readonly #access: CacheAccess;
  readonly #filler: Filler;
  readonly #table: TableKeys;
  readonly #pace: Pace;
  #fittingKeys = FIRST_BATCH;
  #checked = 0;
  #requests = { made: 0, filled: 0 };

  private constructor(
    context: ServiceContext,
    access: CacheAccess,
    filler: Filler,
    table: TableKeys,
    rows: number,
  ) {
    const { cache, queues } = access;
    this.cache = cache;
    this.estimate = Math.min(rows, cache.warm?.limit ?? rows);
    this.#context = context;
    this.#access = access;
    this.#filler = filler;
    this.#table = table;
    this.#pace = new Pace(queues.redis.connection, context.config.name, 'warm', cache);
  }

  static async open(context: ServiceContext, access: CacheAccess): Promise<CacheWarmer> {
    const filler = await createFiller(context, access);
    if (!filler) throw new Error('the worker\'s configuration gives it no "query" or "request"');
    const table = await TableKeys.open(access.db, access.cache, access.cache.warm?.where);
    return new CacheWarmer(context, access, filler, table, await table.estimate());
  }

  /** Yields after each batch, in order, while the next few are being filled. */
  async *batches(from: Cursor): AsyncGenerator<{ cursor: Cursor; filled: number }> {
    const filling: Promise<{ cursor: Cursor; filled: number }>[] = [];
    try {
      for await (const { keys, cursor } of this.#plan(from)) {
        await this.#pace.wait(keys.length, this.#context.stopping);
        const result = this.#retried(() => this.#fill(keys)).then((filled) => ({ cursor, filled }));
        filling.push(awaitedLater(result));
        if (filling.length === BATCHES_IN_FLIGHT)
          for (const oldest of filling.splice(0, 1)) yield await oldest;
      }
      for (const result of filling) yield await result;
      const { made, filled } = this.#requests;
      // A few may be rows that the owner does not serve.
      if (filled === 0 && made > 0 && made >= this.#checked / 2)
        throw new FutileRequestsError(`none of ${made} requests filled its key; check "request" and "key"`);
    } finally {
      await Promise.allSettled(filling);
    }
  }

  async *#plan(from: Cursor): AsyncGenerator<Batch> {
    const limit = this.cache.warm?.limit ?? Number.POSITIVE_INFINITY;
    const keyed = fillKeyer(this.cache);
    const ranking = new Ranking(this.#access.queues.redis.connection, this.#context.config.name, this.cache);
    const hottest = keyed(
      isRanked(this.cache) ? await ranking.hottest(Number.MAX_SAFE_INTEGER, { stillRead: false }) : [],
    );
    let { ranked, after, done } = from;
    const size = (): number =>
      Math.min(this.#fittingKeys, this.#filler.batchSize, this.#pace.batchSize, limit - done);

    while (!after && ranked < hottest.length && done < limit) {
      const candidates = hottest.slice(ranked, ranked + size());
      const keys = await this.#retried(() => this.#table.among(candidates));
      ranked += candidates.length;
      done += keys.length;
      yield { keys, cursor: { ranked, done } };
    }
    // A resumed warmup has a newer ranking, so it cannot tell which keys it has seen.
    const seen = new Set(from.done === 0 ? keyNames(hottest) : []);
    while (done < limit) {
      const wanted = size();
      const rows = await this.#retried(() => this.#table.page(after, wanted));
      const keys = keyed(rows).filter(({ key }) => !seen.has(key));
      after = rows.at(-1) ?? after;
      done += keys.length;
      yield { keys, cursor: { ranked, after, done } };
      if (rows.length < wanted) return;
    }
  }

  async #fill(keys: Keyed[]): Promise<number> {
    if (keys.length === 0) return 0;
    this.#checked += keys.length;
    // Asked first, since a Redis that evicts would never say so, and would drop keys that are being read.
    const { usedBytes, maxBytes } = await readMemory(this.#access.redis.connection);
    if (maxBytes > 0 && usedBytes > fullAt(maxBytes)) throw new RedisFullError();
    const { filled, bytes, failed, requested = 0 } = await this.#filler.fill(keys, { ahead: false });
    if (failed[0]) throw failed[0].error;
    this.#requests = { made: this.#requests.made + requested, filled: this.#requests.filled + filled };
    const fitting = bytes > 0 ? (filled * BYTES_PER_BATCH) / bytes : Number.POSITIVE_INFINITY;
    this.#fittingKeys = Math.ceil(Math.min(fitting, 2 * keys.length + FIRST_BATCH));
    return filled;
  }

  #retried<T>(attempt: () => Promise<T>): Promise<T> {
    const onFailure = (error: unknown, failures: number): void => {
      if (error instanceof RedisFullError || isOutOfMemory(error)) throw new RedisFullError();
      if (failures === ATTEMPTS) throw error;
    };
    return retry(attempt, { signal: this.#context.stopping, backOff: BETWEEN_ATTEMPTS, onFailure });
  }
}
