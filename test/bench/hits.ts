import assert from 'node:assert/strict';
import { chunks } from '@freshet/runtime';
import { startRedis } from '@freshet/testing';
import { Redis } from 'ioredis6';
import { inWorld } from './harness/bench-world.ts';
import { count, spread, target } from './harness/report.ts';
import { interleave, ratios, sum } from './harness/runs.ts';
import { LIBRARIES } from './sides/caches.mjs';
import { startReader } from './sides/reader-process.ts';

const MANY = 64;
/** The machine's speed changes within a second, so a run is made of many turns. */
const TURN_MS = 50;
const FROM_REDIS = [
  'Freshet',
  'ioredis',
  'ioredis, auto-pipelined',
  'ioredis, one MGET a turn',
  ...LIBRARIES,
];
const FROM_MEMORY = ['Freshet', 'Freshet, frozen', 'bentocache', 'layered-loader'];

const rate = (run) => run.rate;

/** A process and a Redis for each side, so that none shares a heap, a JIT profile or a key with another. */
async function prepare(world, name, { keys, ms }, memory) {
  const server = await startRedis();
  world.defer(() => server.stop());
  const redis = new Redis(server.url);
  world.defer(() => redis.disconnect());
  const ask = await startReader(world);
  await ask('open', { side: name, url: server.url, memory });
  const { loads } = await ask('read', { keys, readers: MANY, ms: 0, least: 3 * keys });
  assert.ok(loads >= keys, `${name} loaded only ${loads} keys`);
  await ask('read', { keys, readers: MANY, ms });
  return { name, redis, ask };
}

async function takeTurn({ name, redis, ask }, { keys }, { readers, memory }) {
  await redis.config('RESETSTAT');
  const { reads, seconds, loads } = await ask('read', { keys, ms: TURN_MS, readers });
  const found = Number(/keyspace_hits:(\d+)/.exec(await redis.info('stats'))[1]);
  assert.equal(loads, 0, `${name} missed`);
  assert.ok(
    memory ? found < reads / 100 : found >= reads,
    `${name}: Redis served ${found} of ${reads} reads`,
  );
  return { reads, seconds };
}

const runOf = (turns) => ({
  rate: sum(turns.map(({ reads }) => reads)) / sum(turns.map(({ seconds }) => seconds)),
});

/** One list of sides with their runs for each number of readers. */
function compare(servers, size, { names, crowds, memory = 0 }) {
  return inWorld(servers, {}, async (world) => {
    const prepared = [];
    for (const name of names) prepared.push(await prepare(world, name, size, memory));
    const results = [];
    for (const readers of crowds) {
      const turnsPerRun = size.ms / TURN_MS;
      const take = (turns) =>
        interleave(prepared, turns, (side) => takeTurn(side, size, { readers, memory }));
      // Uncounted: this number of readers may take another path through the code.
      await take(turnsPerRun);
      const sides = await take(size.runs * turnsPerRun);
      results.push(
        sides.map(({ name, runs }) => ({ name, runs: [...chunks(runs, turnsPerRun)].map(runOf) })),
      );
    }
    return results;
  });
}

export async function hits(servers, size) {
  const [many, lone] = await compare(servers, size, { names: FROM_REDIS, crowds: [MANY, 1] });
  const [local] = await compare(servers, size, { names: FROM_MEMORY, crowds: [MANY], memory: size.keys });
  const table = (title, sides) => ({
    title: `${title}, on ${count(size.keys)} keys`,
    header: ['Reader', 'Hits', 'Freshet to it'],
    rows: sides.map((side, index) => [
      side.name,
      spread('rate', side.runs.map(rate)),
      index === 0 ? '' : spread('ratio', ratios(sides[0], side, rate)),
    ]),
  });
  const versus = (work, [freshet], peer, bound, limit) =>
    target({ work, beside: peer.name, values: ratios(freshet, peer, rate), bound, limit });
  const concurrent = `Hits from Redis, ${MANY} at a time`;
  return {
    tables: [
      table(concurrent, many),
      table('Hits from Redis, one at a time', lone),
      table(`Hits from memory, ${MANY} at a time`, local),
    ],
    targets: [
      versus(concurrent, many, many[1], 'at least', 2.5),
      ...many.slice(-LIBRARIES.length).map((peer) => versus(concurrent, many, peer, 'above', 1)),
      versus('Hits from Redis, one at a time', lone, lone[1], 'at least', 0.95),
      ...local.slice(2).map((peer) => versus('Hits from memory, a copy each', local, peer, 'above', 1)),
      versus('Hits from memory, frozen', local.slice(1), local[3], 'at least', 1),
    ],
    sides: { many, lone, local },
  };
}
