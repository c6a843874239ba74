import assert from 'node:assert/strict';
import { valueTag } from '@freshet/model';
import { tagKey } from '@freshet/store';
import { waitFor } from '@freshet/testing';
import pg from 'pg';
import { createClient } from '../../dist/client.js';
import { pauseWalsender, settle, writeBacklog } from './harness/backlog.ts';
import { inWorld, PATIENT, startFreshet } from './harness/bench-world.ts';
import { count, spread, target } from './harness/report.ts';
import { interleave, ratios } from './harness/runs.ts';
import { countStatements, operations, PAGES, SHOP, visit, WRITES } from './sides/shop.ts';

const READERS = 16;
const TRACKING = { caches: null, config: { track: true } };

export async function connectTracked(world) {
  const pool = new pg.Pool({ connectionString: world.databaseUrl });
  const counter = countStatements(pool);
  const freshet = await createClient({ config: world.configFile, redis: world.redisServer.url });
  const close = () => Promise.all([freshet.close(), pool.ending || pool.end()]);
  world.defer(close);
  await freshet.sync();
  return {
    freshet,
    pool,
    counter,
    close,
    rows: async (sql, ...values) => (await pool.query(sql, values)).rows,
  };
}

const SHOP_SIDES = [
  { name: 'No cache', open: (_, load) => ({ read: load }) },
  {
    // As the caches of ORMs work: the application's own write drops every entry that read the table.
    name: 'Table-level cache',
    open: ({ world: { redis } }, load) => ({
      async read(page, id) {
        const [text, ...versions] = await redis.mget(`${page}:${id}`, ...PAGES[page].tables);
        const entry = JSON.parse(text);
        if (entry?.versions === versions.join()) return entry.rows;
        const rows = await load(page, id);
        await redis.set(`${page}:${id}`, JSON.stringify({ versions: versions.join(), rows }), 'EX', 600);
        return rows;
      },
      afterWrite: (table) => redis.incr(table),
    }),
  },
  {
    name: 'Tracked functions',
    open({ freshet, pool, run }, load) {
      freshet.track(pool);
      return { read: freshet.cached('page', load, { version: run }) };
    },
  },
];

function shop(servers, { runs, warmUp, operations: size }) {
  return inWorld(servers, { schema: SHOP, ...TRACKING }, async (world) => {
    const { check } = await startFreshet(world);
    const connection = await connectTracked(world);
    const results = [];
    for (const share of [0.01, 0.05, 0.2]) {
      const sides = await interleave(SHOP_SIDES, runs, async ({ open }, run) => {
        let loads = 0;
        const load = (page, id) => ++loads && connection.rows(PAGES[page].sql, id);
        const { read, afterWrite } = open({ ...connection, world, run: `${share}/${run}` }, load);
        const write = async (table, id) => {
          const [row] = await world.sql(WRITES[table], [id]);
          await afterWrite?.(table);
          return row?.price;
        };
        await visit(operations(`warm ${run}`, warmUp, share), READERS, { read, write });
        const before = { loads, statements: connection.counter.statements };
        const tally = await visit(operations(run, size, share), READERS, { read, write });
        const statements = connection.counter.statements - before.statements;
        return { ...tally, statements, hitRate: 100 * (1 - (loads - before.loads) / tally.reads) };
      });
      results.push({ share, sides });
    }
    check();
    return results;
  });
}

/** Calls a second, with `readers` at a time. */
async function rateOf(call, readers, ms) {
  let calls = 0;
  const started = performance.now();
  const reader = async () => {
    while (performance.now() - started < ms) await call(calls++);
  };
  await Promise.all(Array.from({ length: readers }, reader));
  return { rate: (1000 * calls) / (performance.now() - started) };
}

function calls(servers, { keys, ms, callRuns }) {
  const caches = { product: { mode: 'leased', table: 'products', key: 'product:{id}' } };
  return inWorld(servers, { schema: SHOP, ...TRACKING, caches }, async (world) => {
    await startFreshet(world);
    const { freshet, pool, rows, counter } = await connectTracked(world);
    freshet.track(pool);
    const byKey = (id) => rows('SELECT * FROM products WHERE id = $1', id);
    const leased = freshet.cache('product', { load: ({ id }) => byKey(id) });
    // With the epoch and the table's generation, which every entry holds, these have 3 and 10 tags.
    const tracked = [1, 8].map((size) =>
      freshet.cached(`rows-${size}`, (id) =>
        rows(
          'SELECT * FROM products WHERE id = ANY ($1) ORDER BY id LIMIT 1',
          Array.from({ length: size }, (_, n) => id + n * 100),
        ),
      ),
    );
    const readers = [
      { name: 'Leased cache', read: (id) => leased.get(id) },
      { name: 'Tracked, 3 tags', read: tracked[0] },
      { name: 'Tracked, 10 tags', read: tracked[1] },
    ];
    for (const { read } of readers) await Promise.all(Array.from({ length: keys }, (_, n) => read(n + 1)));
    const statements = counter.statements;
    const hits = [];
    for (const crowd of [64, 1])
      hits.push(
        await interleave(readers, callRuns, ({ read }) => rateOf((n) => read((n % keys) + 1), crowd, ms)),
      );
    assert.equal(counter.statements, statements, 'a hit was a miss');

    let fresh = 0;
    const missing = freshet.cached('missing', byKey);
    const untracked = new pg.Pool({ connectionString: world.databaseUrl });
    world.defer(() => untracked.end());
    const bare = (n, db = untracked) => db.query('SELECT * FROM products WHERE id = $1', [(n % keys) + 1]);
    // A miss waits for the entry, the lease, the schema's revision, the stamps and the fill.
    const withRoundTrips = async (n) => {
      for (let trip = 0; trip < 5; trip++) await world.redis.get('absent');
      await bare(n);
    };
    const misses = await interleave(
      [
        { name: 'The bare statement', call: bare },
        { name: 'The same on a tracked pool', call: (n) => bare(n, pool) },
        { name: 'The statement and five Redis round trips', call: withRoundTrips },
        { name: 'A miss of a tracked function', call: (n) => missing((n % keys) + 1, fresh++) },
      ],
      callRuns,
      ({ call }) => rateOf(call, 1, ms),
    );
    return { hits, misses };
  });
}

/** As `drain` does, with a stamp for each row in place of its key. */
function drains(servers, { runs, rows }) {
  const backlogs = [
    { first: 1, last: rows / 5, perTransaction: 10 },
    { first: 1, last: rows, perTransaction: 1000 },
    { first: 1, last: rows / 4, perTransaction: 1 },
  ].map((backlog, at) => ({ ...backlog, first: at * rows + 1, last: at * rows + backlog.last }));
  const sides = [{ name: 'One plain cache' }, { name: 'track', options: TRACKING }];
  return interleave(sides, runs, ({ options }) =>
    inWorld(servers, { rows: 2.25 * rows, ...options }, async (world) => {
      const { check } = await startFreshet(world);
      const [{ oid }] = await world.sql("SELECT 'articles'::regclass::oid AS oid");
      const keyOf = (id) =>
        options ? tagKey(world.name, valueTag(oid, ['id'], [String(id)])) : `article:${id}`;
      const rates = [];
      for (const backlog of backlogs) {
        const keys = Array.from({ length: backlog.last - backlog.first + 1 }, (_, n) =>
          keyOf(backlog.first + n),
        );
        await world.fill(keys);
        const pid = await pauseWalsender(world);
        await writeBacklog(world, backlog).finally(() => process.kill(pid, 'SIGCONT'));
        const started = performance.now();
        await waitFor('the last key', async () => !(await world.redis.exists(keys.at(-1))), PATIENT);
        rates.push((1000 * keys.length) / (performance.now() - started));
        await settle(world);
        assert.equal(await world.redis.exists(keys.filter((_, at) => at % 100 === 0)), 0);
      }
      check();
      return { rates: rates.slice(1) };
    }),
  );
}

export async function tracked(servers, size) {
  const [shops, { hits, misses }, drained] = [
    await shop(servers, size),
    await calls(servers, size),
    await drains(servers, size),
  ];
  const of = (side, unit, field) =>
    spread(
      unit,
      side.runs.map((run) => run[field]),
    );
  const rate = (run) => run.rate;
  const rates = (title, sides) => ({
    title,
    header: ['Side', 'Calls', 'To the first'],
    rows: sides.map((side) => [
      side.name,
      of(side, 'rate', 'rate'),
      spread('ratio', ratios(side, sides[0], rate)),
    ]),
  });
  const shapes = ['1,000-row transactions', '1-row transactions'].map((label, at) => ({
    label,
    rate: (run) => run.rates[at],
  }));
  const [, tableLevel, functions] = shops[1].sides;
  const versus = (work, side, peer, figure, limit) =>
    target({ work, beside: peer.name, values: ratios(side, peer, figure), bound: 'at least', limit });
  return {
    tables: [
      {
        title: `${count(size.operations)} operations of the shop, ${READERS} at a time`,
        header: [
          'Writes',
          'Side',
          'Hit rate, %',
          'Statements for reads',
          'Operations',
          'Stale reads',
          'By over 100 ms',
        ],
        rows: shops.flatMap(({ share, sides }) =>
          sides.map((side) => [
            `${100 * share}%`,
            side.name,
            of(side, 'count', 'hitRate'),
            of(side, 'count', 'statements'),
            of(side, 'rate', 'rate'),
            of(side, 'count', 'stale'),
            of(side, 'count', 'longStale'),
          ]),
        ),
      },
      rates('Hits from Redis, 64 at a time', hits[0]),
      rates('Hits from Redis, one at a time', hits[1]),
      rates('A lookup by key, one at a time', misses),
      {
        title: 'Rows drained, embedded',
        header: ['Side', ...shapes.map(({ label }) => label)],
        rows: drained.map(({ name, runs }) => [
          name,
          ...shapes.map(({ rate }) => spread('rate', runs.map(rate))),
        ]),
      },
    ],
    targets: [
      versus(
        'Statements spared by tracked functions, at 5% writes',
        functions,
        tableLevel,
        (run) => 1 / run.statements,
        5,
      ),
      versus('Tracked hits with 10 tags, 64 at a time', hits[0][2], hits[0][0], rate, 0.5),
      versus('Tracked hits with 10 tags, one at a time', hits[1][2], hits[1][0], rate, 0.5),
      versus('Tracked misses by key', misses[3], misses[2], rate, 0.5),
      ...shapes.map(({ label, rate }) =>
        versus(`Drain ${label} with track`, drained[1], drained[0], rate, 0.7),
      ),
    ],
  };
}
