import assert from 'node:assert/strict';
import { waitFor } from '@freshet/testing';
import { cacheArticles, PATIENT } from './bench-world.ts';
import { CLIENTS, pgbench } from './pgbench.ts';
import { percentile } from './runs.ts';

// Sent at the same rate, ahead of the measured ones.
const LEAD_IN_SECONDS = 1;
export const NOTIFYING = { 'notify-keyspace-events': 'Kg' };
const WORD = { ...PATIENT, timeoutMs: 60_000 };
const HELD = { shareOfRate: 0.9, lagMs: 20 };

// Each row is written once, and keeps the time of that as its title.
const SCRIPT = `\\set id :first + :turn * ${CLIENTS} + :client_id
\\set turn :turn + 1
UPDATE articles SET title = (date_part('epoch', clock_timestamp()) * 1000)::text WHERE id = :id`;

/** Gives each load articles of its own, after the `last` that are taken. */
export function loadPlanner(last) {
  const planner = {
    last,
    next(rate, seconds, leadInSeconds = LEAD_IN_SECONDS) {
      const first = planner.last + 1;
      const perClient = Math.ceil((rate * (leadInSeconds + seconds)) / CLIENTS);
      planner.last += perClient * CLIENTS;
      return { rate, first, last: planner.last, perClient, uncounted: rate * leadInSeconds };
    },
  };
  return planner;
}

/** The system's clock, which Postgres reads too, finer than Date gives it. */
function wallClock() {
  const tick = Date.now() + 1;
  while (Date.now() < tick);
  const offset = Date.now() - performance.now();
  return () => offset + performance.now();
}

/** The delays from commit to delete. Redis needs `NOTIFYING`. */
export async function measureDelays(world, load) {
  const { rate, first, last, perClient, uncounted, prefix = 'article:' } = load;
  await cacheArticles(world, load);
  const now = wallClock();
  const deletedAt = new Map();
  const channel = '__keyspace@0__:';
  const events = world.redis
    .duplicate()
    .on('pmessage', (_pattern, name) => deletedAt.set(name.slice(channel.length + prefix.length), now()));
  world.defer(() => events.disconnect());
  // By key, so that other caches' deletes do not keep this process busy.
  await events.psubscribe(`${channel}${prefix}*`);

  const args = [`--rate=${rate}`, `--transactions=${perClient}`, '-Dturn=0', `-Dfirst=${first}`];
  const { perSecond, lagMs } = await pgbench(world, SCRIPT, args);
  const written = await world.sql(
    'SELECT id::text AS key, title::float8 AS at FROM articles WHERE id BETWEEN $1 AND $2 ORDER BY 2',
    [first, last],
  );
  const keys = written.map(({ key }) => key);
  const isCached = async () => (await world.redis.exists(keys.map((key) => prefix + key))) > 0;
  await waitFor('word of every delete', () => keys.every((key) => deletedAt.has(key)), WORD).catch(
    async (cause) => {
      throw new Error((await isCached()) ? 'A key was not deleted.' : 'A key had gone before its change.', {
        cause,
      });
    },
  );
  events.disconnect();

  const delays = written.slice(uncounted).map(({ key, at }) => deletedAt.get(key) - at);
  assert.ok(percentile(delays, 50) > 0, 'keys were deleted before their rows changed');
  const held = perSecond >= HELD.shareOfRate * rate && lagMs <= HELD.lagMs;
  return { p50: percentile(delays, 50), p99: percentile(delays, 99), perSecond, lagMs, held };
}
