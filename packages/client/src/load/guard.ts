import { performance } from 'node:perf_hooks';
import type { Cache } from '@freshet/model';
import { describeError, RateWindow } from '@freshet/runtime';
import {
  CircuitState,
  ConsecutiveBreaker,
  circuitBreaker,
  handleWhen,
  isBrokenCircuitError,
  TaskCancelledError,
  TimeoutStrategy,
  timeout,
} from 'cockatiel';
import { FreshetError } from '../errors.ts';
import type { Events } from '../events.ts';
import type { Request } from '../key-codec.ts';
import { mayBeOutage } from './bad-ids.ts';

/** Stands between one cache and the database: its limits, its circuit breaker and its deadline. */
export class LoadGuard {
  readonly #cache: Cache;
  readonly #events: Events;
  readonly #closed: AbortSignal;
  readonly #rate: RateWindow | undefined;
  /** The errors that are no sign of an outage. */
  readonly #excused = new WeakSet<object>();
  readonly #breaker = circuitBreaker(
    handleWhen((error) => !this.#excused.has(error)),
    {
      halfOpenAfter: 1000,
      breaker: new ConsecutiveBreaker(5),
    },
  );
  #running = 0;
  #lastFailure: unknown;

  constructor(cache: Cache, events: Events, closed: AbortSignal) {
    this.#closed = closed;
    this.#cache = cache;
    this.#events = events;
    this.#rate = cache.limits.perSecond ? new RateWindow(cache.limits.perSecond) : undefined;
  }

  /** Rejects with FRESHET_BUSY if `load` was not called, and otherwise mostly with FRESHET_LOAD_FAILED. */
  async run<T>(requests: Request[], load: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { name, limits, loadTimeoutMs } = this.#cache;
    const busy = (reason: string, cause?: unknown): FreshetError =>
      new FreshetError('FRESHET_BUSY', `Cache "${name}" is busy: ${reason}.`, cause);
    if (this.#running >= (limits.concurrency ?? Number.POSITIVE_INFINITY))
      throw busy('limits.concurrency is reached');

    // A load keeps its place past its deadline: the database is still working on it.
    let loading: Promise<unknown> | undefined;

    this.#running++;
    try {
      // The breaker would queue this behind its probe, and then let all go at once.
      if (this.#breaker.state === CircuitState.HalfOpen)
        throw busy('its loads keep failing', this.#lastFailure);
      if (this.#rate?.tryTake(performance.now()) === false) throw busy('limits.perSecond is reached');
      const deadline = timeout(loadTimeoutMs, { strategy: TimeoutStrategy.Aggressive, abortOnReturn: false });
      return await this.#breaker.execute(() =>
        deadline.execute(({ signal }) => {
          const result = this.#reported(requests, () => load(signal));
          loading = result.catch(() => {}).then(() => this.#running--);
          return result;
        }, this.#closed),
      );
    } catch (cause) {
      this.#closed.throwIfAborted();
      if (cause instanceof FreshetError && (!loading || cause.code === 'FRESHET_CONFIG')) throw cause;
      if (!loading && isBrokenCircuitError(cause)) throw busy('its loads keep failing', this.#lastFailure);
      if (mayBeOutage(cause, requests)) this.#lastFailure = cause;
      const reason =
        cause instanceof TaskCancelledError ? `it took more than ${loadTimeoutMs} ms` : describeError(cause);
      throw new FreshetError('FRESHET_LOAD_FAILED', `Cache "${name}" could not load: ${reason}`, cause);
    } finally {
      if (!loading) this.#running--;
    }
  }

  async #reported<T>(requests: Request[], load: () => Promise<T>): Promise<T> {
    const startedAt = performance.now();
    const report = (outcome: { error?: unknown }): void =>
      this.#events.emit('load', {
        cache: this.#cache.name,
        keys: requests.length,
        ms: performance.now() - startedAt,
        ...outcome,
      });
    try {
      const result = await load();
      report({});
      return result;
    } catch (error) {
      if (!mayBeOutage(error, requests)) this.#excused.add(error as object);
      report({ error });
      throw error;
    }
  }
}
