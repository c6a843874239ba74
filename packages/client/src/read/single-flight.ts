import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Entry, newFillId, owns, parseEntry, writeLockKey } from '@freshet/store';
import { FreshetError } from '../errors.ts';
import type { Refresher } from '../hot/refresher.ts';
import type { Request } from '../key-codec.ts';
import type { Source } from '../load/source.ts';
import { type Coverage, trueAt } from '../redis/feed.ts';
import { takes } from '../watch/standing.ts';
import { type Found, type LoadParts, loadUnderLease } from './leased-load.ts';

/** After waiting for this many leases or locks in a row, a flight loads for itself. */
const MAX_HOLDERS = 2;
/** Another definition's load will not answer this one's, and its lease may be a back-off of many seconds. */
const FOREIGN_LEASE_WAIT_MS = 250;

/** A waiter wakes within a tenth of the time that it has waited, from 2 to 25 ms. */
const pollDelayMs = (waitedMs: number): number => Math.min(Math.max(waitedMs / 10, 2), 25);

export interface FlightParts extends LoadParts {
  hot: Refresher | undefined;
}

export interface Failed {
  failure: FreshetError;
  /** The expired value that the key held. */
  backup: Entry | undefined;
}

export interface FlightOptions {
  /** With it, the flight does not ask Redis again. */
  redisFailure?: FreshetError | undefined;
  /** The load time of an entry that is known to be out of date. */
  outdated?: number | undefined;
  /** It loads for one reader, takes no lease and stores nothing. */
  alone?: boolean;
}

/** One attempt to get a missing key, shared by the readers in this process: wait for its lease, or load under it. */
export class SingleFlight {
  readonly outcome: Promise<Found | Failed>;
  /** The lease, once it is this flight's. */
  token: string | undefined;
  settled = false;
  /** The flight whose lease was voided while it was loading, if that has not ended. */
  superseded: SingleFlight | undefined;
  readonly #parts: FlightParts;
  readonly #source: Source;
  readonly #request: Request;
  #backup: Entry | undefined;

  constructor(parts: FlightParts, source: Source, request: Request, options: FlightOptions) {
    this.#parts = parts;
    this.#source = source;
    this.#request = request;
    this.outcome = this.#fly(options)
      .catch((failure: FreshetError) => ({ failure, backup: this.#backup }))
      .finally(() => {
        this.settled = true;
        this.superseded = undefined;
      });
  }

  async #fly({ redisFailure, outdated = -1, alone }: FlightOptions): Promise<Found> {
    if ((alone || this.#request.standing.bypassed) && !redisFailure) return this.#loadAfterWriters();
    if (!this.#request.cacheable) return this.#loadWithoutLease();
    try {
      if (redisFailure) throw redisFailure;
      return (await this.#askFilter()) ?? (await this.#contend(outdated + 1));
    } catch (error) {
      if (!(error instanceof FreshetError) || error.code !== 'FRESHET_REDIS_UNAVAILABLE') throw error;
      const { cache, context } = this.#parts;
      context.closed.throwIfAborted();
      if (cache.onRedisDown === 'load') return this.#loadWithoutLease();
      throw new FreshetError('FRESHET_BUSY', `Cache "${cache.name}" is busy: ${error.message}`, error);
    }
  }

  /** A write lock holds readers back in a bypass too. Without Redis there is none to see. */
  async #loadAfterWriters(): Promise<Found> {
    const { context } = this.#parts;
    const lock = writeLockKey(this.#request.key);
    const writers = new Set<string>();
    const startedAt = performance.now();
    for (let askedAt = startedAt, previousAskedAt = startedAt; ; askedAt = performance.now()) {
      context.closed.throwIfAborted();
      const writer = await context.redis.get(lock).catch(() => null);
      if (writer === null) return this.#loadWithoutLease(askedAt);
      if (writers.add(writer).size > MAX_HOLDERS) return this.#loadWithoutLease(previousAskedAt);
      previousAskedAt = askedAt;
      await this.#waitFor('a writer', askedAt - startedAt);
    }
  }

  async #askFilter(): Promise<Found | undefined> {
    const { cache, leases } = this.#parts;
    const askedAt = performance.now();
    const { key, spelledRight, standing } = this.#request;
    if (!cache.bloom || !spelledRight || standing.retired || (await leases.admits(key))) return undefined;
    // Nothing is stored, so that random ids cannot fill Redis. The filter has checked the watermark's age.
    return {
      json: 'null',
      source: 'redis',
      loadBeganAt: 0,
      confirmedAt: askedAt,
      trueAt: Number.POSITIVE_INFINITY,
    };
  }

  async #contend(oldestAccepted: number): Promise<Found> {
    const { codec, leases, context, staleness, dependencies } = this.#parts;
    const request = this.#request;
    const { key, standing } = request;
    const { ownership } = standing;
    const token = newFillId(ownership);
    const holders = new Set<string>();
    const startedAt = performance.now();
    const oldestTolerated = staleness.oldestTolerated(startedAt);
    let refusedUntil = Math.max(standing.resumedAt, oldestAccepted);
    for (let previousAskedAt = startedAt; ; ) {
      context.closed.throwIfAborted();
      const askedAt = performance.now();
      const { coverage } = staleness;
      const notBefore = Math.max(
        refusedUntil,
        coverage.watermark >= oldestTolerated ? Math.min(coverage.since, oldestTolerated) : oldestTolerated,
      );
      const answer = await leases.acquire({ key, token, notBefore, ownership });
      const entry = answer.text === null ? undefined : parseEntry(answer.text);

      if (answer.state === 'fresh' && entry) {
        if (!isJson(entry.json)) this.#reportCorrupt();
        else if (
          codec.fitsJson(request, entry.json) &&
          (!dependencies || (await dependencies.holds(JSON.parse(entry.json))))
        )
          return this.#found(entry, answer.now, askedAt, coverage);
        refusedUntil = entry.loadedAt + 1;
        continue;
      }
      this.#backup = entry?.fill && (await this.#isBackup(entry)) ? entry : undefined;
      if (answer.state === 'granted') {
        if (answer.text !== null && !entry) this.#reportCorrupt();
        return this.#loadUnderLease(token, answer.grantedAt);
      }
      // The key changes faster than it loads. Only readers that began before the present holder may take
      // this load, since that holder may be a writer whom later readers must wait for.
      if (holders.add(answer.holder).size > MAX_HOLDERS) return this.#loadWithoutLease(previousAskedAt);
      const isForeign = answer.state === 'held' && !owns(ownership, answer.holder);
      if (isForeign && askedAt - startedAt > FOREIGN_LEASE_WAIT_MS) return this.#loadWithoutLease(askedAt);
      previousAskedAt = askedAt;
      await this.#waitFor(answer.state === 'locked' ? 'a writer' : 'another load', askedAt - startedAt);
    }
  }

  async #isBackup(entry: Entry): Promise<boolean> {
    const { cache, codec, dependencies } = this.#parts;
    const request = this.#request;
    if (cache.expiry.staleIfErrorMs === 0 || !takes(request.standing, entry) || !isJson(entry.json))
      return false;
    // An entry that was invalidated is none, just as a deleted one is none.
    return (
      dependencies?.holds(JSON.parse(entry.json)).catch(() => false) ?? codec.fitsJson(request, entry.json)
    );
  }

  /** Until it is time to ask again. Rejects once the holder has had all its time. */
  async #waitFor(holder: string, waitedMs: number): Promise<void> {
    const { name, loadTimeoutMs, leaseTtlMs } = this.#parts.cache;
    if (waitedMs <= loadTimeoutMs + leaseTtlMs) return sleep(pollDelayMs(waitedMs));
    throw new FreshetError(
      'FRESHET_BUSY',
      `Cache "${name}" is busy: ${this.#request.key} is still held by ${holder}.`,
    );
  }

  #found({ json, loadedAt, freshUntil }: Entry, now: number, askedAt: number, coverage: Coverage): Found {
    const { codec, local } = this.#parts;
    if (codec.isCurrent(this.#request)) local?.keep(this.#request, json, askedAt, loadedAt, freshUntil - now);
    return {
      json,
      source: 'redis',
      loadBeganAt: 0,
      confirmedAt: askedAt,
      trueAt: trueAt(loadedAt, coverage),
    };
  }

  async #loadUnderLease(token: string, grantedAt: number): Promise<Found> {
    this.token = token;
    const found = await loadUnderLease(this.#parts, this.#source, this.#request, { token, grantedAt });
    if (found.filled === 'hot') this.#parts.hot?.remember(this.#request, this.#source);
    return found;
  }

  async #loadWithoutLease(loadBeganAt = performance.now()): Promise<Found> {
    const { json, uncommitted } = await this.#source.load(this.#request);
    const onlyFor = uncommitted ? this.#request : undefined;
    return { json, source: 'load', loadBeganAt, confirmedAt: 0, trueAt: 0, onlyFor };
  }

  #reportCorrupt(): void {
    const message = `${this.#request.key} holds a value that Freshet did not write. It counts as a miss.`;
    this.#parts.context.events.emit('error', new FreshetError('FRESHET_CORRUPT_ENTRY', message));
  }
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
