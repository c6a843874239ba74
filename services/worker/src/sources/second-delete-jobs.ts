import type { Cache, Scope, ServiceContext } from '@freshet/model';
import { recordReceipt } from '@freshet/operations/deletes/receipt';
import {
  type Announceable,
  type JobData,
  ledgerEntryOf,
  secondDeleteJob,
} from '@freshet/operations/deletes/second-delete-jobs';
import type { Precedence } from '../deletes/precedence.ts';
import type { Invalidator } from '../pipeline/invalidator.ts';
import type { Queues } from '../queues.ts';

const CONCURRENT_JOBS = 16;
/** During a rollout, how often a job is put back for a worker that has its cache. */
const ATTEMPTS_FOR_UNKNOWN_CACHE = 12;
/** Release 0.1 left the ids to BullMQ's counter, and kept no ledger. */
const COUNTED_ID = /^\d+$/;
const LOST_JOBS = 'Redis has lost some of its second deletes, as it does when it evicts keys';

interface Uses {
  queues: Queues;
  invalidator: Invalidator;
  precedence: Precedence;
}

/** Hands each second delete to the invalidator when its time has come. */
export function consumeSecondDeletes(
  context: ServiceContext,
  { queues, invalidator, precedence }: Uses,
): void {
  const { caches } = context.config;
  const byDefinition = new Map<string | undefined, Cache>(
    [...caches.values()].map((cache) => [cache.definition, cache]),
  );
  const deleteAgain = (due: Announceable | Scope): Promise<void> => {
    const deleted = invalidator.deleteAgain(due);
    const { cache } = due;
    const cause = 'second-delete';
    context.events.emit(
      'invalidating',
      'rows' in due ? { cache, cause, transactions: [[0, due.rows]] } : { cache, cause, schema: due.schema },
      deleted,
    );
    return deleted;
  };
  const run = async (data: JobData, attemptsMade: number): Promise<void> => {
    if ('cache' in data && data.receipt) return recordReceipt(context, data.cache, data.receipt);
    const name = 'sweep' in data ? data.sweep : data.cache;
    const cache = byDefinition.get(data.definition) ?? caches.get(name);
    if (!cache) {
      if (attemptsMade >= ATTEMPTS_FOR_UNKNOWN_CACHE) return;
      throw new Error(`A second delete waits for a worker that has cache "${name}".`);
    }
    if ('sweep' in data && data.forLostJobs)
      return invalidator.sweep({ cache, cause: LOST_JOBS }, 'queue-lost', []);
    if ('sweep' in data) return deleteAgain({ cache, schema: data.schema });
    // Values of other columns name no key, so the whole cache goes.
    const fits = JSON.stringify(data.columns) === JSON.stringify(cache.columns);
    // A notice under another definition was not this worker's to hear.
    const announced = data.announced && data.definition === cache.definition;
    return deleteAgain(fits ? { cache, rows: data.rows, announced } : { cache });
  };

  queues.consume('second-deletes', CONCURRENT_JOBS, async (job) => {
    const { id = '' } = job;
    // The ledger says that it has run.
    job.opts.removeOnComplete = true;
    // Only its id is left. The ledger's inspection makes up for it.
    if (job.name === undefined) {
      if (COUNTED_ID.test(id))
        await queues.redis.retryForever(() => queues.ledger.add([{ id: `lost-${id}`, dueInMs: 0 }]));
      return;
    }
    const { data } = secondDeleteJob.safeParse(job.data);
    if (!data) throw new Error('A second delete has a format that this version of Freshet does not know.');
    if (job.name === 'delete') await precedence.giveWay(job.timestamp + (job.opts.delay ?? 0));
    await run(data, job.attemptsMade);
    await queues.redis.retryForever(() => queues.strikeOff([ledgerEntryOf(id, data)]));
  });
}
