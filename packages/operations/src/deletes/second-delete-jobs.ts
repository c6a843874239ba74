import { randomUUID } from 'node:crypto';
import { type Cache, rowList, type Scope, scopeName } from '@freshet/model';
import { chunks } from '@freshet/runtime';
import { type JobLedger, type LedgerEntry, type OwedJob, targetOf } from '@freshet/store';
import type { Job, JobsOptions, Queue } from 'bullmq';
import { z } from 'zod';
import { type Deletion, mergeDeletions } from './deletion.ts';
import { receipt } from './receipt.ts';

export const ROWS_PER_JOB = 5000;
/** Such a job waits for a scan, so few large ones must keep up. */
const ROWS_PER_SCANNING_JOB = 50_000;

const JOB_OPTIONS: JobsOptions = {
  // For a worker of release 0.1, which keeps no ledger: what it has run must not look lost. Others keep none.
  removeOnComplete: 1000,
  removeOnFail: 100,
  // A job in a newer format waits here until a newer worker takes it.
  attempts: 1000,
  backoff: { type: 'fixed', delay: 5000 },
};

// Absent in the jobs of the first release. With it, a job finds its cache after that has been retired.
const definition = z.string().optional();

/** A deletion, and whether the workers that watch its cache's fills were told of its change. */
export interface Announceable extends Deletion {
  announced?: boolean | undefined;
}

export const secondDeleteJob = z.union([
  z.object({
    v: z.literal(1),
    cache: z.string(),
    definition,
    columns: z.array(z.string()),
    rows: rowList,
    // Such a job has no rows, so a worker that does not know this field deletes nothing.
    receipt: receipt.optional(),
    // Only then may fresh keys be spared. A worker that does not know this field deletes them all.
    announced: z.boolean().optional(),
  }),
  z.object({
    v: z.literal(1),
    sweep: z.string(),
    definition,
    schema: z.string().optional(),
    // It stands in for jobs that Redis lost, so it is a first sweep, which second ones follow.
    forLostJobs: z.boolean().optional(),
  }),
]);
export type JobData = z.infer<typeof secondDeleteJob>;

export interface NewJob {
  name: string;
  data: JobData;
  opts: JobsOptions & { jobId: string; delay: number };
}

/** Its id is random: BullMQ's counter starts over when it is evicted, and a new job would overwrite an old one. */
export function newJob(name: string, data: JobData, delay = 0): NewJob {
  return { name, data, opts: { ...JOB_OPTIONS, jobId: randomUUID(), delay } };
}

export function ledgerEntryOf(id: string, data: JobData): LedgerEntry {
  return { id, cache: 'sweep' in data ? data.sweep : data.cache, definition: data.definition };
}

/** Stores jobs in such a way that their loss is noticed. */
export async function storeJobs(queue: Queue, ledger: JobLedger, jobs: NewJob[]): Promise<Job[]> {
  // A bulk is a pipeline, into which ioredis copies each of BullMQ's scripts.
  const only = jobs.length === 1 && jobs[0];
  const stored = only ? [await queue.add(only.name, only.data, only.opts)] : await queue.addBulk(jobs);
  await ledger.add(
    jobs.map(({ data, opts }): OwedJob => ({ ...ledgerEntryOf(opts.jobId, data), dueInMs: opts.delay })),
  );
  return stored;
}

export function jobDataOf({ cache: { name, definition, columns }, rows, announced }: Announceable): JobData {
  return { v: 1, cache: name, definition, columns, rows, ...(announced && { announced }) };
}

/** The jobs that repeat these deletes and sweeps after each of their caches' delays. */
export function secondDeleteJobs(deleted: (Announceable | Scope)[]): NewJob[] {
  const deletions = [false, true].flatMap((announced) =>
    mergeDeletions(
      deleted.filter((item) => 'rows' in item).filter((item) => Boolean(item.announced) === announced),
    ).map((merged) => ({ ...merged, announced })),
  );
  const scopes = deleted.filter((item): item is Scope => !('rows' in item));
  const jobsOf = (cache: Cache, name: string, data: JobData) =>
    cache.secondDeleteMs.map((delay) => newJob(name, data, delay));
  return [
    ...[...new Map(scopes.map((scope) => [scopeName(scope), scope])).values()].flatMap(({ cache, schema }) =>
      jobsOf(cache, 'sweep', { v: 1, sweep: cache.name, definition: cache.definition, schema }),
    ),
    ...deletions.flatMap(({ cache, rows: all, announced }) =>
      [...chunks(all, targetOf(cache).needsScan ? ROWS_PER_SCANNING_JOB : ROWS_PER_JOB)].flatMap((rows) =>
        jobsOf(cache, 'delete', jobDataOf({ cache, rows, announced })),
      ),
    ),
  ];
}
