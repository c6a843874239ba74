import {
  claimantOf,
  claimName,
  DependencyFollower,
  type History,
  historyOf,
  readTrusted,
} from '@freshet/definitions';
import type { Cache, Config, DefinitionRecord, ServiceContext } from '@freshet/model';
import { HistoryRecorder } from '@freshet/operations/history/recorder';
import type { ProcessStatus } from '@freshet/operations/status/schema';
import { createPool, identifyDatabase, type Pool, postgresLabel } from '@freshet/postgres';
import { Relay } from '@freshet/relay';
import {
  abortable,
  ConfigError,
  Health,
  Lifecycle,
  pause,
  repeat,
  resultWithin,
  type Service,
  untilStopped,
} from '@freshet/runtime';
import { assertTopology, connectRedis, Definitions, type Redis, redisLabel } from '@freshet/store';
import { createWorker } from '@freshet/worker';
import { logMissingRights } from './redis-rights.ts';
import { StallWatch } from './stall-watch.ts';

const LOOK_MS = 1000;
const REDIS_PATIENCE_MS = 3000;
const DRAIN_MS = 10_000;
// With a server down, the work in hand is unlikely to finish. It replays at the next start.
const DRAIN_WHILE_FAILING_MS = 1000;

export interface Process
  extends Pick<ServiceContext, 'log' | 'events' | 'mayCreate' | 'isReload' | 'isProven'> {
  role: 'relay' | 'worker' | undefined;
}

/**
 * Relay and worker under one set of definitions. When the file or the retired definitions change, it stops as
 * the process would, and the next one starts from the recorded position. So a reload loses what a restart does: nothing.
 */
export class Generation {
  readonly #file: Config;
  readonly #process: Process;
  readonly #health: Health;
  readonly #lifecycle = new Lifecycle();
  #services: Service[] | undefined;
  #relay: Relay | undefined;
  #watch: StallWatch | undefined;
  #recorder: HistoryRecorder | undefined;

  constructor(file: Config, process: Process) {
    this.#file = file;
    this.#process = process;
    this.#health = new Health(process.log);
  }

  problems(): string[] {
    const stall = this.#watch?.makesUnready ? this.stall() : undefined;
    return stall ? [...this.#ownProblems(), stall] : this.#ownProblems();
  }

  /** Of the whole pipeline. */
  stall(): string | undefined {
    return this.#watch?.stall;
  }

  #ownProblems(): string[] {
    const awaited = this.#services?.flatMap((service) => service.waitingFor() ?? []) ?? [
      'Postgres and Redis',
    ];
    if (this.#lifecycle.stopping.aborted) awaited.push('the work in hand');
    return [...this.#health.problems(), ...awaited.map((what) => `Waiting for ${what}`)];
  }

  roles(): Pick<ProcessStatus, 'relay' | 'worker'> {
    return {
      relay: this.#hasRelay ? (this.#relay?.role ?? 'starting') : null,
      worker: this.#process.role !== 'relay',
    };
  }

  /** Gives the work in hand some time to finish. */
  stop(): void {
    if (this.#lifecycle.stopping.aborted) return;
    this.#lifecycle.stop();
    const drainMs =
      this.#health.problems().length > 0 || this.#watch?.makesUnready ? DRAIN_WHILE_FAILING_MS : DRAIN_MS;
    void pause(drainMs, this.#lifecycle.halted).then(() => this.halt());
  }

  halt(): void {
    this.#lifecycle.halt();
  }

  /** Returns once stopped, and says whether all work was finished. Rejects on what no retry can mend. */
  async run(): Promise<boolean> {
    const { stopping, halted } = this.#lifecycle;
    const pool = createPool(this.#file.postgres);
    const redis = connectRedis(this.#file.redis, this.#health);
    let closing: Promise<unknown> | undefined;
    const close = (): Promise<unknown> => {
      closing ??= Promise.all(this.#services?.map((service) => service.close()) ?? []);
      return closing;
    };
    try {
      await abortable(this.#run(pool, redis), halted);
      await abortable(close(), halted);
      await this.#recorder?.flush();
      return true;
    } catch (error) {
      if (!stopping.aborted) throw error;
      return !this.#services;
    } finally {
      this.halt();
      redis.disconnect();
      // Not awaited: a server that does not answer must hold up neither the exit nor the next generation.
      void Promise.allSettled([close(), pool.end()]);
    }
  }

  get #hasRelay(): boolean {
    return this.#process.role !== 'worker' && !this.#file.debezium;
  }

  async #run(pool: Pool, redis: Redis): Promise<void> {
    const file = this.#file;
    const { log, role } = this.#process;
    const { stopping, halted } = this.#lifecycle;
    const health = this.#health;
    const identity = await health.retryForever(
      postgresLabel(file.postgres),
      () => identifyDatabase(pool),
      stopping,
    );
    const secret = identity.id;
    const definitions = new Definitions(redis, file.name);

    /** Renews the claim to the name. Undefined while Redis does not answer, or has no list. */
    const look = async ({ server }: { server: string }): Promise<DefinitionRecord[] | undefined> => {
      await claimName({ config: file, log }, redis, claimantOf(file, { ...identity, server }), stopping);
      return (await readTrusted(definitions, secret))?.records;
    };
    // A worker takes what its relay has derived, since its role may be told otherwise.
    const follower =
      this.#hasRelay || file.debezium ? new DependencyFollower(file, pool, this.#process) : undefined;
    const historyFrom = async (records: DefinitionRecord[]): Promise<History> =>
      historyOf((await follower?.look(records)) ?? file, records);
    let rightsLogged: Promise<void> | undefined;
    const history = await this.#firstLook(async () => {
      await assertTopology(redis, file.redis);
      rightsLogged ??= logMissingRights(file, this.#process);
      await rightsLogged;
      return historyFrom((await look(identity)) ?? []);
    });
    stopping.throwIfAborted();

    const { config } = history ?? (await historyFrom([]));
    const lacksHistory = !history;
    // Without a history, any cache may have worked before.
    const hasWorked = (cache: Cache): boolean =>
      this.#process.isProven || (history?.hasWorked(cache) ?? true);
    const context = { ...this.#process, config, hasWorked, lacksHistory, secret, health, stopping, halted };
    this.#recorder = role === 'relay' ? undefined : new HistoryRecorder(context, redis);
    void this.#recorder?.run();
    const worker = role === 'relay' ? undefined : createWorker(context);
    this.#relay = this.#hasRelay ? new Relay(context, worker?.sink) : undefined;
    this.#services = [worker, this.#relay].filter((service) => service !== undefined);
    this.#watch = new StallWatch(context, pool, redis, () => ({
      ...this.roles(),
      causes: [...this.#ownProblems(), ...health.hindrances()],
    }));
    void this.#watch.run();

    let isComparing = false;
    const startOverIfOutdated = async (records: DefinitionRecord[]): Promise<void> => {
      isComparing = true;
      const isOutdated =
        lacksHistory || definitionsOf((await historyFrom(records)).config) !== definitionsOf(config);
      isComparing = false;
      if (!isOutdated || stopping.aborted) return;
      log.info(
        {},
        'Starting over, since the retired definitions or the dependencies of a query have changed.',
      );
      this.stop();
    };
    // Until halted, so that the name stays claimed while the work in hand finishes.
    const following = repeat(LOOK_MS, halted, async () => {
      // A database that is down or slow keeps its name, for as long as this process lives.
      const unknown = { ...identity, server: '' };
      const now = (await resultWithin(LOOK_MS, identifyDatabase(pool))) ?? unknown;
      if (now.id !== secret) return this.stop();
      const records = await look(now).then(
        (records) => records ?? (lacksHistory ? [] : undefined),
        unlessFatal,
      );
      // Not awaited: deriving can take longer than the claim lasts.
      if (records && !isComparing) void startOverIfOutdated(records);
    });
    await Promise.all([untilStopped(following, stopping), ...this.#services.map((service) => service.run())]);
  }

  /** Changes flow into Kafka without Redis, where waiting would keep WAL. So such a relay goes on without a history. */
  async #firstLook(look: () => Promise<History>): Promise<History | undefined> {
    const { stopping } = this.#lifecycle;
    const isRedisDown = (): boolean => this.#health.problems().length > 0;
    const waiting = new Lifecycle(this.#lifecycle);
    if (this.#hasRelay && this.#file.kafka)
      void repeat(REDIS_PATIENCE_MS, waiting.stopping, () => isRedisDown() && waiting.stop());
    try {
      return await abortable(
        this.#health.retryForever(redisLabel(this.#file.redis), look, stopping),
        waiting.stopping,
      );
    } catch (error) {
      return unlessFatal(error);
    } finally {
      waiting.halt();
    }
  }
}

const definitionsOf = ({ caches }: Config): string =>
  [...caches.values()]
    .map(({ definition }) => definition)
    .sort()
    .join();

/** The connections report their own outages. */
function unlessFatal(error: unknown): undefined {
  if (error instanceof ConfigError) throw error;
}
