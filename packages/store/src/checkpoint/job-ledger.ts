import type { Config } from '@freshet/model';
import { checkpointKey, ownKey, queueCheckpointKey, queuePrefix } from '../own-keys.ts';
import { script } from '../script.ts';
import type { Redis } from '../topology/redis.ts';

export const LEDGER_PAGE = 1000;

const update = script<null>('update-job-ledger');
const inspect = script<[size: number, ...(string | number)[]]>('inspect-job-ledger');

export interface LedgerEntry {
  id: string;
  /** Whose job it is. Unset if that is unknown. */
  cache?: string | undefined;
  definition?: string | undefined;
}

export interface OwedJob extends LedgerEntry {
  dueInMs: number;
}

export const hasOwnQueue = ({ redis, queue }: Pick<Config, 'redis' | 'queue'>): boolean =>
  JSON.stringify(queue) !== JSON.stringify(redis);

const textOf = ({ id, cache, definition = '' }: LedgerEntry): string =>
  cache === undefined ? id : `${id} ${definition} ${cache}`;

/**
 * The second deletes that have yet to run. BullMQ spreads a job over several keys, and the eviction of any
 * would drop it without a trace. The checkpoint holds the ledger's size, so the ledger's own loss shows too.
 */
export class JobLedger {
  readonly #redis: Redis;
  readonly #keys: [ledger: string, checkpoint: string];
  readonly #queue: string;

  /** `redis` is the queue's. */
  constructor(redis: Redis, config: Pick<Config, 'name' | 'redis' | 'queue'>) {
    const checkpoint = hasOwnQueue(config) ? queueCheckpointKey(config.name) : checkpointKey(config.name);
    this.#redis = redis;
    this.#keys = [ownKey(config.name, 'job-ledger:v1'), checkpoint];
    this.#queue = `${queuePrefix(config.name)}:second-deletes:`;
  }

  /** Call it after the jobs are stored, or a crash in between would look like their loss. */
  async add(jobs: OwedJob[]): Promise<void> {
    const pairs = jobs.flatMap((job) => [textOf(job), job.dueInMs]);
    await update(this.#redis, this.#keys, pairs);
  }

  /** Call it before the jobs are removed, for the same reason. */
  async strikeOff(entries: LedgerEntry[]): Promise<void> {
    const pairs = entries.flatMap((entry) => [textOf(entry), '']);
    await update(this.#redis, this.#keys, pairs);
  }

  /** Whether one of the cache's jobs was due by this time on Redis's clock, and has yet to run. */
  async owes(cache: string, dueByMs: number): Promise<boolean> {
    const due = await this.#redis.zrangebyscore(this.#keys[0], '-inf', dueByMs, 'LIMIT', 0, LEDGER_PAGE);
    return due.length === LEDGER_PAGE || due.some((entry) => entry.endsWith(` ${cache}`));
  }

  /** Finds the lost jobs in one page, and keeps the others from looking idle to Redis. The first is due soonest. */
  async inspect(page: number): Promise<{ pages: number; lost: OwedJob[] }> {
    const args = [this.#queue, page * LEDGER_PAGE, LEDGER_PAGE];
    const [size, ...pairs] = await inspect(this.#redis, this.#keys, args);
    const lost: OwedJob[] = [];
    for (let index = 0; index < pairs.length; index += 2) {
      const [id = '', definition, cache] = String(pairs[index]).split(' ');
      lost.push({ id, cache, definition: definition || undefined, dueInMs: Number(pairs[index + 1]) });
    }
    return { pages: Math.ceil(size / LEDGER_PAGE), lost };
  }
}
