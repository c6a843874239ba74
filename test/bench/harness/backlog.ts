import { waitFor } from '@freshet/testing';
import { allDeleted, cacheArticles } from './bench-world.ts';

export async function writeBacklog(world, { first, last, perTransaction }) {
  await world.sql(`DO $$ BEGIN FOR low IN ${first}..${last} BY ${perTransaction} LOOP
    UPDATE articles SET views = views + 1 WHERE id BETWEEN low AND least(low + ${perTransaction - 1}, ${last});
    COMMIT; END LOOP; END $$`);
}

/** The pid of the world's one walsender, if it has nothing to do. */
async function idleWalsender(world) {
  const [row] = await world.sql(`SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND backend_type = 'walsender' AND wait_event ILIKE 'WalSenderWaitForWal'`);
  return row?.pid;
}

export const walsender = (world) => waitFor('an idle walsender', () => idleWalsender(world));

/** Looks again once it has stopped, since a busy walsender might hold a lock that writers need. */
export function pauseWalsender(world) {
  return waitFor('the walsender to pause', async () => {
    const pid = await walsender(world);
    process.kill(pid, 'SIGSTOP');
    if ((await idleWalsender(world).catch(() => undefined)) === pid) return pid;
    process.kill(pid, 'SIGCONT');
  });
}

/**
 * Rows per second through a pipeline that is already running. Its walsender is paused while the backlog is
 * written, and the clock starts when it resumes, so no side pays for starting, connecting or joining a group.
 */
export async function drainBacklog(world, backlog) {
  await cacheArticles(world, backlog);
  const pid = await pauseWalsender(world);
  try {
    await writeBacklog(world, backlog);
  } finally {
    process.kill(pid, 'SIGCONT');
  }
  const started = performance.now();
  await allDeleted(world, `article:${backlog.last}`);
  return (1000 * (backlog.last - backlog.first + 1)) / (performance.now() - started);
}

/** Returns once Freshet's second deletes have run, so that none falls into the next drain. */
export async function settle(world) {
  await world.sync();
  await waitFor(
    'the second deletes',
    async () => !(await world.redis.exists(`freshet:{${world.name}}:job-ledger:v1`)),
  );
}

/** Lets every JIT see both shapes of transaction, on the articles from 1 to `rows`. */
export async function warmUp(world, rows) {
  const small = Math.floor(rows / 4);
  await drainBacklog(world, { first: 1, last: small, perTransaction: 1 });
  await drainBacklog(world, { first: small + 1, last: rows, perTransaction: 1000 });
}

/** Each has rows of its own, which no second delete of an earlier one can reach. */
export function backlogsOf({ warmUp, inLarge, inSmall }) {
  const middle = warmUp + inLarge;
  return [
    { first: warmUp + 1, last: middle, perTransaction: 1000 },
    { first: middle + 1, last: middle + inSmall, perTransaction: 1 },
  ];
}
