import { configuredName, type Invalidated, type ServiceContext, type SweepReason } from '@freshet/model';
import { Batcher, describeError, repeat, settlesWithin } from '@freshet/runtime';
import { RacedFillCounts, type Redis } from '@freshet/store';
import { encode, linesOf, type Sizes, sizesOf } from './format.ts';
import { totalOf } from './totals.ts';
import { Unwritten } from './unwritten.ts';

const WRITE_EVERY_MS = 200;
/** The longest that history holds up a watermark, or a stop. */
const PATIENCE_MS = 250;
/** Of invalidations whose deletes are unfinished. More than this goes unrecorded. */
const MAX_UNFINISHED_CHARACTERS = 16 * 1024 * 1024;
const CHARACTERS_PER_INVALIDATION = 500;

type Context = Pick<ServiceContext, 'config' | 'events' | 'log' | 'halted'>;

/** Writes what a worker invalidates to the history, and counts raced fills. No delete ever waits for it. */
export class HistoryRecorder {
  readonly #context: Context;
  readonly #redis: Redis;
  readonly #history: { sizes: Sizes; unwritten: Unwritten } | undefined;
  readonly #writes = new Batcher(() => this.#write());
  /** By cache and cause, the unfinished sweeps that batches asked for. Those say more than the sweeper's event. */
  readonly #askedSweeps = new Map<string, number>();
  readonly #racedFills = new Map<string, number>();
  #unfinishedCharacters = 0;
  #lastAt = 0;
  #hasWarned = false;

  constructor(context: Context, redis: Redis) {
    this.#context = context;
    this.#redis = redis;
    const sizes = sizesOf(context.config);
    this.#history = sizes && { sizes, unwritten: new Unwritten(sizes) };
  }

  /** Until the process is halted. */
  async run(): Promise<void> {
    const { events, halted } = this.#context;
    const onAdvancing = (waitFor: (work: Promise<void>) => void): void => waitFor(this.flush());
    events.on('racedFill', this.#onRacedFill);
    if (this.#history)
      events.on('invalidating', this.#record).on('swept', this.#onSwept).on('advancing', onAdvancing);
    await repeat(WRITE_EVERY_MS, halted, () => this.#writes.add());
    events.off('racedFill', this.#onRacedFill);
    events.off('invalidating', this.#record).off('swept', this.#onSwept).off('advancing', onAdvancing);
  }

  /** It never rejects, and waits only briefly. */
  async flush(): Promise<void> {
    await settlesWithin(PATIENCE_MS, this.#writes.add());
  }

  readonly #onRacedFill = (name: string, key: string): void => {
    const configured = configuredName(name);
    this.#racedFills.set(configured, (this.#racedFills.get(configured) ?? 0) + 1);
    const cache = this.#context.config.caches.get(name);
    if (cache) this.#record({ cache, cause: 'raced-fill', key });
  };

  readonly #onSwept = (name: string, reason: SweepReason): void => {
    const cache = this.#context.config.caches.get(name);
    if (cache && !this.#askedSweeps.get(`${name} sweep:${reason}`))
      this.#record({ cache, cause: `sweep:${reason}` });
  };

  readonly #record = (invalidated: Invalidated, finished?: Promise<unknown>): void => {
    if (!this.#history || this.#unfinishedCharacters > MAX_UNFINISHED_CHARACTERS) return;
    const { sizes, unwritten } = this.#history;
    const { cache, cause, committedAt } = invalidated;
    this.#lastAt = Math.max(Date.now(), this.#lastAt + 0.001);
    const encoded = encode(invalidated, this.#lastAt, sizes);
    const total = cause === 'second-delete' ? undefined : totalOf(invalidated);
    const characters = encoded.bodies.reduce((sum, { length }) => sum + length, CHARACTERS_PER_INVALIDATION);
    const sweep = cause.startsWith('sweep:') && `${cache.name} ${cause}`;
    const hold = (sign: 1 | -1): void => {
      this.#unfinishedCharacters += sign * characters;
      if (sweep) this.#askedSweeps.set(sweep, (this.#askedSweeps.get(sweep) ?? 0) + sign);
    };
    const keep = (): void => {
      hold(-1);
      if (committedAt) encoded.header.lagMs = Math.max(0, Math.round(Date.now() - committedAt));
      unwritten.add(configuredName(cache.name), linesOf(encoded));
      unwritten.totals.add(total);
    };
    hold(1);
    if (finished) finished.then(keep, () => hold(-1));
    else keep();
  };

  async #write(): Promise<void> {
    const { config, log } = this.#context;
    const unwritten = this.#history?.unwritten;
    const counts = new RacedFillCounts(this.#redis, config.name);
    const writes = [...this.#racedFills].map(([cache, count]) => counts.add(cache, count));
    this.#racedFills.clear();
    if (unwritten && !unwritten.isEmpty) writes.push(unwritten.writeTo(this.#redis, config.name));
    await Promise.all(writes).catch((error) => {
      // An outage and a full Redis are reported by others.
      if (this.#hasWarned || !/NOPERM|\bACL\b|can't run/.test(describeError(error))) return;
      this.#hasWarned = true;
      log.warn({}, `Redis refuses the history of keys: ${describeError(error)}`);
    });
  }
}
