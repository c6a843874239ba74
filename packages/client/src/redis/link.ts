import { once } from 'node:events';
import { performance } from 'node:perf_hooks';
import { backOffMs, describeError, RECONNECT } from '@freshet/runtime';
import {
  isCluster,
  isLoneClusterNode,
  perClusterSlot,
  type Redis,
  readClock,
  sendKeys,
  tlsOfUrl,
} from '@freshet/store';
import {
  CircuitState,
  ConsecutiveBreaker,
  circuitBreaker,
  handleWhen,
  isBrokenCircuitError,
} from 'cockatiel';
import { Redis as Server } from 'ioredis';
import { Coalescer } from '../coalescer.ts';
import { FreshetError } from '../errors.ts';
import type { Events } from '../events.ts';
import type { RedisLike } from '../types/client.ts';
import { Deadlines } from './deadlines.ts';

export const BATCHES_IN_FLIGHT = 4;
const STAGGER_FROM = 48;
const CLOCK_SAMPLE_MS = 5000;
const LONGEST_RECONNECT_MS = 1000;

const LONE_NODE = 'it is a node of a Cluster, so "redis" must be an ioredis Cluster instance';

export const RECONNECTING = {
  retryStrategy: (failures: number): number => Math.min(backOffMs(failures, RECONNECT), LONGEST_RECONNECT_MS),
  maxRetriesPerRequest: 0,
};

/** The client's way to Redis: it fails fast while Redis is down or slow, and recovers by itself. */
export class RedisLink {
  readonly connection: Redis;
  readonly #firstAttempt: Promise<unknown>;
  readonly #owned: boolean;
  readonly #project: string;
  readonly #timeoutMs: number;
  readonly #deadlines: Deadlines;
  readonly #events: Events;
  readonly #gets = new Coalescer<string, string | null>(
    (keys) => this.run((redis) => perClusterSlot(redis, keys, (keys) => sendKeys(redis, 'mget', keys))),
    {
      maxInFlight: BATCHES_IN_FLIGHT,
      eager: true,
      // Misses stay together, to become one statement.
      stagger: (texts) => texts.length >= STAGGER_FROM && !texts.includes(null),
    },
  );
  // A Redis that refuses one command, as a full one does, still serves hits.
  readonly #breaker = circuitBreaker(
    handleWhen((error) => error.name !== 'ReplyError'),
    { halfOpenAfter: 1000, breaker: new ConsecutiveBreaker(3) },
  );
  #clock = { offset: Date.now() - performance.now(), sampledAt: Number.NEGATIVE_INFINITY };
  #connectionError: unknown;
  #failing = false;
  #silentSince: number | undefined;

  constructor(target: string | RedisLike, project: string, timeoutMs: number, events: Events) {
    const problem = targetProblem(target) ?? (timeoutMs > 0 ? undefined : '"redisTimeoutMs" must be above 0');
    if (problem) throw new FreshetError('FRESHET_CONFIG', `${problem}.`);
    this.#owned = typeof target === 'string';
    this.#project = project;
    this.#timeoutMs = timeoutMs;
    this.#deadlines = new Deadlines(timeoutMs);
    this.#events = events;
    this.connection = typeof target === 'string' ? this.#connect(target) : (target as Redis);
    if (this.connection.status === 'wait') this.connection.connect().catch(() => {});
    this.#firstAttempt =
      this.connection.status === 'ready' ? Promise.resolve() : once(this.connection, 'ready');
  }

  /** Redis's clock, in milliseconds, at a `performance.now()`. It errs towards later, so nothing seems fresher than it is. */
  clockAt(time: number): number {
    return time + this.#clock.offset;
  }

  /** Reports, on Redis's clock, since when the connection has been unbroken: Infinity while it is down. */
  onBreak(listener: (unbrokenSince: number) => void, until: AbortSignal): void {
    const ready = (): void => listener(this.clockAt(performance.now()));
    const closed = (): void => {
      listener(Number.POSITIVE_INFINITY);
      this.connection.off('ready', ready).once('ready', ready);
    };
    this.connection.on('close', closed);
    until.addEventListener('abort', () => this.connection.off('close', closed).off('ready', ready));
  }

  get(key: string): Promise<string | null> {
    return this.#gets.add(key);
  }

  /** Rejects with FRESHET_REDIS_UNAVAILABLE, whatever went wrong. */
  async run<T>(use: (redis: Redis) => Promise<T>): Promise<T> {
    // The breaker hears of no success but the first after a failure, which spares hits its cost.
    const isHealthy = !this.#failing && this.connection.status === 'ready';
    try {
      const result = await (isHealthy ? this.#attempt(use) : this.#guarded(use));
      this.#failing = false;
      this.#silentSince = undefined;
      return result;
    } catch (cause) {
      const reason = describeFailure(cause);
      const error = new FreshetError('FRESHET_REDIS_UNAVAILABLE', `Redis is unavailable: ${reason}`, cause);
      if (!this.#failing) this.#events.emit('error', error);
      this.#failing = true;
      if (this.#owned) this.#replaceIfSilent(cause);
      if (isHealthy) await this.#breaker.execute(() => Promise.reject(cause)).catch(() => {});
      throw error;
    }
  }

  /** Why this connection can never work, as far as Redis will tell now. */
  async mistake(): Promise<FreshetError | undefined> {
    await this.#firstAttempt.catch(() => {});
    const alone =
      this.connection.status === 'ready' && (await isLoneClusterNode(this.connection).catch(() => false));
    return alone ? new FreshetError('FRESHET_CONFIG', `Redis cannot be used: ${LONE_NODE}.`) : undefined;
  }

  close(): void {
    if (this.#owned) this.connection.disconnect();
  }

  #connect(url: string): Redis {
    const redis = new Server(url, { ...RECONNECTING, tls: tlsOfUrl(url) });
    // Node overlooks the listener that ioredis prepends, and would buffer every reply for a tick.
    redis.on('connect', () => redis.stream.on('data', () => {}));
    return redis.on('error', (error) => {
      // Only the message: ioredis attaches the command, which may be AUTH.
      this.#connectionError = new Error(describeError(error));
    });
  }

  /** Well after its commands have timed out. ioredis's socketTimeout would cost every read a timer. */
  #replaceIfSilent(cause: unknown): void {
    const now = performance.now();
    const hasAnswered = cause instanceof Error && cause.name === 'ReplyError';
    this.#silentSince = hasAnswered ? undefined : (this.#silentSince ?? now);
    if (now - (this.#silentSince ?? now) < 2 * this.#timeoutMs) return;
    this.#silentSince = undefined;
    if (['ready', 'connect'].includes(this.connection.status)) (this.connection as Server).stream.destroy();
  }

  #guarded<T>(use: (redis: Redis) => Promise<T>): Promise<T> {
    if (this.connection.status !== 'ready') throw this.#connectionError ?? new Error('not connected');
    // The breaker would queue this behind its probe, for as long as that takes to time out.
    if (this.#breaker.state === CircuitState.HalfOpen) throw new Error('it keeps failing');
    return this.#breaker.execute(() => this.#attempt(use));
  }

  #attempt<T>(use: (redis: Redis) => Promise<T>): Promise<T> {
    const askedAt = performance.now();
    this.#sampleClock(askedAt);
    return this.#deadlines.inTime(use(this.connection), askedAt);
  }

  #sampleClock(askedAt: number): void {
    if (askedAt - this.#clock.sampledAt < CLOCK_SAMPLE_MS) return;
    this.#clock.sampledAt = askedAt;
    readClock(this.connection, this.#project).then(
      (microseconds) => {
        this.#clock.offset = microseconds / 1000 - askedAt;
      },
      () => {
        this.#clock.sampledAt = Number.NEGATIVE_INFINITY;
      },
    );
  }
}

function describeFailure(cause: unknown): string {
  if (isBrokenCircuitError(cause)) return 'it keeps failing';
  const message = describeError(cause);
  return /^(MOVED|CROSSSLOT) /.test(message) ? LONE_NODE : message;
}

function targetProblem(target: string | RedisLike): string | undefined {
  if (typeof target === 'string') {
    return /^rediss?:\/\//.test(target) && URL.canParse(target)
      ? undefined
      : '"redis" must be a redis:// URL';
  }
  if (typeof (target as Partial<Redis> | undefined)?.defineCommand !== 'function')
    return '"redis" must be a URL or an ioredis instance';
  const instance = target as Redis;
  const readsPrimaries = isCluster(instance)
    ? instance.options.scaleReads === 'master'
    : !instance.options.sentinels || instance.options.role === 'master';
  if (!readsPrimaries)
    return 'A replica may still hold a deleted key; pass an instance that reads from primaries';
  return instance.options.keyPrefix
    ? 'The worker would not see an ioredis keyPrefix; put it in the key template'
    : undefined;
}
