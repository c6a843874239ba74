import type { Cache } from '@freshet/model';
import { every, pause, poll } from '@freshet/runtime';
import { JobLedger, type Redis, readClock, targetOf, Watermark } from '@freshet/store';
import { endsInTime } from '../deadline.ts';
import type { Requester } from '../deletes/on-request.ts';

/** Debezium gives no watermark to wait for. */
const DEBEZIUM_GRACE_MS = 5000;
const LONGEST_SECOND_DELETE_MS = 10_000;
/** For the jobs that the ledger does not show: release 0.1 keeps none. */
const JOB_SLACK_MS = 500;
const JOB_POLL = every(100);

interface Waiter extends Requester {
  cache: Cache;
  main: Redis;
  timeoutMs: number;
}

/** Waits until the pipeline has done all that it will for what was committed until now. False if that takes too long. */
export async function waitForPipeline(waiter: Waiter): Promise<boolean> {
  const { config, cache, main, timeoutMs, signal } = waiter;
  const watermark = new Watermark(main, config.name);
  if (config.debezium) await pause(DEBEZIUM_GRACE_MS, signal);
  else if (!(await endsInTime(timeoutMs, signal, (waiting) => watermark.sync(waiting, [cache.name]))))
    return false;
  // An owner fills without leases, and what it stored too late goes with the second delete.
  const delays = targetOf(cache).readByClient
    ? []
    : cache.secondDeleteMs.filter((ms) => ms <= LONGEST_SECOND_DELETE_MS);
  if (delays.length === 0) return true;
  await pause(Math.max(...delays) + JOB_SLACK_MS, signal);
  // Whoever cannot read the queue's Redis can still audit.
  return endsInTime(timeoutMs, signal, (waiting) => waitForLateJobs(waiter, waiting)).catch(() => true);
}

function waitForLateJobs({ config, servers, cache }: Waiter, signal: AbortSignal): Promise<void> {
  return servers.redis(config.queue, async (redis) => {
    const ledger = new JobLedger(redis, config);
    const dueByMs = (await readClock(redis, config.name)) / 1000 - JOB_SLACK_MS;
    await poll(async () => !(await ledger.owes(cache.name, dueByMs)), JOB_POLL, signal);
  });
}
