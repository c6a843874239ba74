import pg from 'pg';
import { expect, test } from 'vitest';
import { connect } from '../support/clients.ts';
import { cacheOf, outcomes } from '../support/loads.ts';
import { scenarios } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

const scenario = scenarios();

const uuid = (number) => `00000000-0000-0000-0000-${String(number).padStart(12, '0')}`;
const WRAPPERS = {
  bare: (error) => error,
  cause: (error) => new Error('failed', { cause: new Error('failed', { cause: error }) }),
  original: (original) => Object.assign(new Error('failed'), { original }),
  driverError: (driverError) => Object.assign(new Error('failed'), { driverError }),
  meta: ({ code }) => Object.assign(new Error('failed'), { code: 'P2010', meta: { code } }),
};

async function setUp() {
  const world = await scenario({
    schema: `CREATE TABLE t (k uuid PRIMARY KEY, n numeric);
               INSERT INTO t SELECT lpad(n::text, 32, '0')::uuid, n FROM generate_series(1, 100) n`,
    caches: { c: cacheOf('c'), queried: cacheOf('queried', { key: 'q:{n}', query: 'select n from t' }) },
  });
  // A pool would close its connection after each error.
  const session = await world.session();
  const find = async (ids) => {
    const { rows } = await session.query('SELECT k FROM t WHERE k = ANY ($1)', [ids.map(({ k }) => k)]);
    return ids.map(({ k }) => rows.find((row) => row.k === k));
  };
  return { world, session, find, ...(await connect(world, { postgres: session })) };
}

test('they leave the breaker closed, however the error is wrapped, and an outage opens it', async () => {
  const { client, session, find } = await setUp();
  let good = 0;
  const inTurn = async (cache, ids) => {
    const results = [];
    for (const id of ids) results.push(...(await outcomes([cache.get(id)])));
    return results;
  };
  const malformed = numbered('bad', 6);
  for (const [name, wrap] of Object.entries(WRAPPERS)) {
    const loadMany = (ids) => find(ids).catch((error) => Promise.reject(wrap(error)));
    for (const options of [{ loadMany }, { load: async (id) => (await loadMany([id]))[0] }]) {
      const k = uuid(++good);
      expect(await inTurn(client.cache('c', options), [...malformed, k]), name).toEqual([
        ...Array(6).fill('FRESHET_LOAD_FAILED'),
        { k },
      ]);
    }
  }
  expect(await inTurn(client.cache('queried'), [...malformed, 1])).toEqual([
    ...Array(6).fill('FRESHET_INVALID_KEY'),
    { n: '1' },
  ]);

  await session.end();
  const outage = [...Array(5).fill('FRESHET_LOAD_FAILED'), 'FRESHET_BUSY'];
  const ids = numbered('5', 6);
  expect(await inTurn(client.cache('c', { loadMany: find }), ids.map(uuid))).toEqual(outage);
  expect(await inTurn(client.cache('queried'), ids)).toEqual(outage);
});

test('they fail no neighbour in a batch, and cost a bounded number of calls', async () => {
  const { client, events, find } = await setUp();
  const cache = client.cache('c', { loadMany: find });
  const ids = numbered('', 100).map((number, index) => (index % 15 === 3 ? `bad${number}` : uuid(number)));
  expect(await outcomes(ids.map((k) => cache.get(k)))).toEqual(
    ids.map((k) => (k.startsWith('bad') ? 'FRESHET_LOAD_FAILED' : { k })),
  );

  events.load.length = 0;
  const flood = await outcomes(numbered('worse', 1000).map((k) => cache.get(k)));
  expect(new Set(flood)).toEqual(new Set(['FRESHET_LOAD_FAILED']));
  expect(events.load.length).toBeLessThanOrEqual(35);
  expect(await cache.get(uuid(4))).toEqual({ k: uuid(4) });
});

test("a mistake in the loader's own SQL costs one call a batch, and opens the breaker", async () => {
  const { world, session } = await setUp();
  await session.query("CREATE TYPE mood AS ENUM ('glad')");
  const ids = numbered('', 10).map(uuid);
  for (const [statement, calls, last] of [
    [() => "SELECT 'sorry'::mood", 5, 'FRESHET_BUSY'],
    [() => 'SELECT 1 / 0', 5, 'FRESHET_BUSY'],
    // An id is to blame all the same where it is written into the statement.
    [([{ k }]) => `SELECT ${pg.escapeLiteral(k)}::mood`, 6 * 19, 'FRESHET_LOAD_FAILED'],
  ]) {
    const { client, events } = await connect(world, { postgres: session });
    const cache = client.cache('c', { loadMany: (batch) => session.query(statement(batch)) });
    const read = async () => (await outcomes(ids.map((k) => cache.get(k))))[0];
    for (let batch = 0; batch < 5; batch++) expect(await read()).toBe('FRESHET_LOAD_FAILED');
    expect([await read(), events.load.length]).toEqual([last, calls]);
  }
});
