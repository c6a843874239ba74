import type { ServiceContext } from '@freshet/model';
import { type NewJob, storeJobs } from '@freshet/operations/deletes/second-delete-jobs';
import { openQueue, type QueueName } from '@freshet/operations/queues';
import type { Retrying } from '@freshet/runtime';
import {
  assertTopology,
  connectRedis,
  JobLedger,
  type LedgerEntry,
  queuePrefix,
  type Redis,
  readMemory,
  redisLabel,
} from '@freshet/store';
import { type Processor, type Queue, Worker } from 'bullmq';
import { LRUCache } from 'lru-cache';

export const LOCK_MS = 5000;
const REMEMBERED_CHARACTERS = 8_000_000;
const REMEMBERED_JOBS = 20_000;

/** A worker's side of BullMQ. */
export class Queues {
  /** The queue's Redis. */
  readonly redis: Retrying<Redis>;
  readonly ledger: JobLedger;
  /** By id, the data of the latest second deletes that this worker stored, in case Redis loses them. */
  readonly #remembered = new LRUCache<string, { name: string; json: string }>({
    max: REMEMBERED_JOBS,
    maxSize: REMEMBERED_CHARACTERS,
    sizeCalculation: ({ json }) => json.length,
  });
  readonly #context: ServiceContext;
  readonly #queues = new Map<QueueName, Queue>();
  readonly #consumers: Worker[] = [];
  #consumerRedis: Redis | undefined;

  constructor(context: ServiceContext) {
    this.#context = context;
    const { config, health, halted } = context;
    this.redis = health.retrying(redisLabel(config.queue), connectRedis(config.queue, health), halted);
    this.ledger = new JobLedger(this.redis.connection, config);
  }

  get(name: QueueName): Queue {
    const queue = this.#queues.get(name) ?? openQueue(this.redis.connection, this.#context.config.name, name);
    this.#queues.set(name, queue);
    return queue;
  }

  async storeSecondDeletes(jobs: NewJob[]): Promise<void> {
    for (const job of await storeJobs(this.get('second-deletes'), this.ledger, jobs))
      this.#remembered.set(job.id ?? '', { name: job.name, json: job.asJSON().data });
  }

  recall(id: string): Pick<NewJob, 'name' | 'data'> | undefined {
    const job = this.#remembered.peek(id);
    return job && { name: job.name, data: JSON.parse(job.json) };
  }

  /** For second deletes that have run, or have been replaced. */
  async strikeOff(entries: LedgerEntry[]): Promise<void> {
    await this.ledger.strikeOff(entries);
    for (const { id } of entries) this.#remembered.delete(id);
  }

  consume(name: QueueName, concurrency: number, processor: Processor): void {
    const { config, health, log } = this.#context;
    this.#consumerRedis ??= connectRedis(config.queue, health, { maxRetriesPerRequest: null });
    const worker = new Worker(name, processor, {
      connection: this.#consumerRedis,
      prefix: queuePrefix(config.name),
      concurrency,
      // A killed worker's jobs return within seconds, however often that happens.
      lockDuration: LOCK_MS,
      stalledInterval: 2000,
      maxStalledCount: Number.MAX_SAFE_INTEGER,
      runRetryDelay: 1000,
    });
    worker.on('error', (error) => log.debug({ queue: name }, error.message));
    worker.on('failed', (job, error) => log.error({ queue: name, job: job?.id }, error.message));
    this.#consumers.push(worker);
  }

  async warnOfEviction(): Promise<void> {
    const { config, log } = this.#context;
    await assertTopology(this.redis.connection, config.queue);
    const { policy = 'noeviction' } = await readMemory(this.redis.connection);
    if (policy === 'noeviction') return;
    log.warn(
      {},
      `${redisLabel(config.queue)} evicts keys (${policy}), so second deletes can be lost, which costs a sweep. Point "queue" at a Redis with maxmemory-policy noeviction.`,
    );
  }

  /** Resolves once the jobs in hand have ended. */
  async stopConsuming(): Promise<void> {
    await Promise.all(this.#consumers.map((worker) => worker.close()));
  }

  async close(): Promise<void> {
    await this.stopConsuming();
    await Promise.all([...this.#queues.values()].map((queue) => queue.close()));
    this.#consumerRedis?.disconnect();
    this.redis.connection.disconnect();
  }
}
