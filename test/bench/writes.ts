import assert from 'node:assert/strict';
import { waitFor } from '@freshet/testing';
import { walsender } from './harness/backlog.ts';
import { inWorld } from './harness/bench-world.ts';
import { CLIENTS, pgbench } from './harness/pgbench.ts';
import { spread, target } from './harness/report.ts';
import { interleave, ratios } from './harness/runs.ts';
import { redisCpuSeconds, watchCpu } from './harness/usage.ts';
import { barePipeline, bareReader, EMBEDDED, THROUGH_KAFKA } from './sides/pipelines.ts';
import { recvlogicalSlot } from './sides/recvlogical.ts';

/** Freshet's longest wait between batches, which it reaches at 9,000 transactions/s. */
const BARE_REST_MS = 50;
const ROWS = 100_000;
const SCRIPT = `\\set id random(1, ${ROWS})
UPDATE articles SET views = views + 1 WHERE id = :id`;

// `attach` yields the side's pids, and a function that returns once it has read all that was written.
const NOTHING = { name: 'Nothing', attach: async () => ({ pids: [], async caughtUp() {} }) };

const RECVLOGICAL = {
  name: 'pg_recvlogical',
  async attach(world) {
    const slot = await recvlogicalSlot(world);
    const reader = await slot.attach();
    const caughtUp = async (transactions) => {
      await slot.decoded(transactions);
      assert.ok(reader.running(), reader.output());
    };
    return { pids: [reader.child.pid], caughtUp };
  },
};

const cacheSome = (world) =>
  world.fill(Array.from({ length: ROWS / 100 }, (_, index) => `article:${100 * (index + 1)}`));

async function assertChangedAreGone(world) {
  const untouched = await world.sql(
    "SELECT 'article:' || id AS key FROM articles WHERE views = 0 AND id > 0 AND id % 100 = 0",
  );
  assert.deepEqual(await world.keys(), untouched.map(({ key }) => key).sort());
}

const attaching = (pipeline, untilRead) => ({
  ...pipeline,
  async attach(world) {
    const { pids, check } = await pipeline.start(world);
    await cacheSome(world);
    const caughtUp = async () => {
      await untilRead(world);
      await assertChangedAreGone(world);
      check();
    };
    return { pids, caughtUp };
  },
});

const freshet = (pipeline) => attaching(pipeline, (world) => world.sync());
const bare = (pipeline) =>
  attaching(pipeline, (world) => waitFor('its deletes', () => assertChangedAreGone(world).then(() => true)));

/** Returns a way to ask for each part's CPU time from now on, in seconds. */
async function watchParts(world, parts) {
  const watches = Object.entries(parts).flatMap(([name, pids]) =>
    pids.length > 0 ? [[name, watchCpu(pids)]] : [],
  );
  const redisBefore = await redisCpuSeconds(world.redis);
  return async () => ({
    ...Object.fromEntries(watches.map(([name, used]) => [name, used()])),
    Redis: (await redisCpuSeconds(world.redis)) - redisBefore,
  });
}

function costsTable(sides) {
  const parts = ['Walsender', 'Reader', 'Redis', 'Broker'];
  const perTransaction = (runs, part) =>
    runs.map(({ cpu, transactions }) => (1e6 * cpu[part]) / transactions);
  return {
    title: 'CPU time per transaction meanwhile',
    header: ['Attached', ...parts],
    rows: sides.map(({ name, runs }) => [
      name,
      ...parts.map((part) => (part in runs[0].cpu ? spread('microseconds', perTransaction(runs, part)) : '')),
    ]),
  };
}

export async function writes(servers, { runs, leadInSeconds, seconds, bare: hasBare = true }) {
  const attached = [
    NOTHING,
    RECVLOGICAL,
    ...[EMBEDDED, THROUGH_KAFKA].map(freshet),
    ...(hasBare ? [bareReader(BARE_REST_MS), barePipeline(BARE_REST_MS)] : []).map(bare),
  ];
  const sides = await interleave(attached, runs, (side) =>
    inWorld(servers, { kafka: side.kafka, rows: ROWS }, async (world) => {
      const { pids, caughtUp } = await side.attach(world);
      const parts = {
        Walsender: pids.length > 0 ? [await walsender(world)] : [],
        Reader: pids,
        Broker: [side.kafka && (await servers.kafka()).pid()].filter(Boolean),
      };
      const leadIn = await pgbench(world, SCRIPT, [`--time=${leadInSeconds}`]);
      const used = await watchParts(world, parts);
      const { transactions, perSecond } = await pgbench(world, SCRIPT, [`--time=${seconds}`]);
      const ended = performance.now();
      const cpu = await used();
      await caughtUp(leadIn.transactions + transactions);
      return { perSecond, transactions, cpu, behindMs: performance.now() - ended };
    }),
  );
  const rate = (run) => run.perSecond;
  const table = {
    title: `One-row updates from ${CLIENTS} pgbench clients, flat out for ${seconds} s a run, after ${leadInSeconds} uncounted`,
    header: ['Attached', 'Transactions', 'To pg_recvlogical', 'Caught up and checked after'],
    rows: sides.map((side, index) => [
      side.name,
      spread('rate', side.runs.map(rate)),
      spread('ratio', ratios(side, sides[1], rate)),
      index === 0
        ? ''
        : spread(
            'ms',
            side.runs.map((run) => run.behindMs),
          ),
    ]),
  };
  const versus = (work, side, limit) =>
    target({
      work,
      beside: RECVLOGICAL.name,
      values: ratios(side, sides[1], rate),
      bound: 'at least',
      limit,
    });
  const targets = [
    versus("The application's writes, embedded", sides[2], 0.97),
    versus("The application's writes, through Kafka", sides[3], 0.9),
  ];
  return { tables: [table, costsTable(sides.slice(1))], targets, sides };
}
