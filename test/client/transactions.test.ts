import { AsyncLocalStorage } from 'node:async_hooks';
import { deferred } from '@freshet/runtime';
import { waitFor } from '@freshet/testing';
import { expect, test } from 'vitest';
import { connect, leased, QUERY } from '../support/clients.ts';
import { scenarios } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

const scenario = scenarios();

const priced = (id, price) => ({ id, price });
const read = async (db, id) => (await db.query(`${QUERY} where id = $1`, [id])).rows[0];

const warnedOf = ({ warning }) =>
  warning.filter(({ code }) => code === 'FRESHET_IN_TRANSACTION').map(({ message }) => message.split('"')[1]);

/** A connection of the pool, in a transaction that has set every price to 2. */
async function begin(world) {
  const connection = await world.pool.connect();
  world.defer(() => connection.release());
  await connection.query('BEGIN');
  await connection.query('UPDATE products SET price = 2');
  return connection;
}

test('a query on a single connection caches nothing while that is in a transaction', async () => {
  const world = await scenario(leased({ query: 'select * from products', local: true }));
  const connection = await begin(world);
  const products = (await connect(world, { postgres: connection })).client.cache('product');
  await connection.query('DELETE FROM products WHERE id = 2');
  expect(await products.getMany([1, 2])).toEqual([priced(1, 2), null]);
  await connection.query('ALTER TABLE products RENAME price TO cost');
  expect(await products.get(1)).toEqual({ id: 1, cost: 2 });
  expect(await world.keys()).toEqual([]);

  await connection.query('ROLLBACK');
  expect(await products.getMany([1, 2])).toEqual([priced(1, 1), priced(2, 1)]);
  expect(await world.keys()).toEqual(['product:1', 'product:2']);
});

test("what a loader reads in its caller's transaction reaches that caller alone", async () => {
  const { schema, caches } = leased({ local: true });
  const outer = { ...caches.product, key: 'outer:{id}' };
  const world = await scenario({ schema, caches: { ...caches, outer } });
  const connection = await begin(world);
  const { client, events } = await connect(world);
  const [hasRead, mayReturn] = [deferred(), deferred()];
  const inside = client.cache('product', {
    load: async ({ id }) => {
      await world.redis.ping();
      const row = await read(connection, id);
      hasRead.resolve();
      await mayReturn.promise;
      return row;
    },
  });
  const outside = client.cache('product', { load: ({ id }) => read(world.pool, id) });

  // The second begins before the load does, so that it may take any ordinary value.
  const reads = Promise.all([inside.get(1), outside.get(1)]);
  await hasRead.promise;
  await waitFor('both to miss', () => events.miss.length === 2);
  mayReturn.resolve();
  expect(await reads).toEqual([priced(1, 2), priced(1, 1)]);

  expect(await inside.get(2)).toEqual(priced(2, 2));
  expect(await client.cache('outer', { load: ({ id }) => inside.get(id) }).get(3)).toEqual(priced(3, 2));
  expect(await world.keys()).toEqual([]);
  expect(warnedOf(events)).toEqual(['product', 'outer']);
  await connection.query('ROLLBACK');
  expect(await inside.get(2)).toEqual(priced(2, 1));
  expect(await world.keys()).toEqual(['product:2']);
});

test('a load in a transaction is cached if that is READ COMMITTED and has written nothing', async () => {
  const { schema, caches } = leased();
  const queried = { ...caches.product, key: 'queried:{id}', query: QUERY };
  const world = await scenario({ schema, caches: { ...caches, queried } });
  const connection = await world.session();
  const { client } = await connect(world, { postgres: connection });
  const write = 'UPDATE products SET price = 2';
  let id = 0;
  for (const [before, afterRead, stored] of [
    ['BEGIN', '', 2],
    ['BEGIN READ ONLY', '', 2],
    ['BEGIN ISOLATION LEVEL REPEATABLE READ', '', 0],
    [`BEGIN; WITH written AS (${write}) SELECT 1`, '', 0],
    [`BEGIN; SAVEPOINT s; ${write}`, 'ROLLBACK TO s', 0],
    [`BEGIN; ${write}`, `ROLLBACK AND CHAIN`, 0],
  ]) {
    const load = ({ id }) => read(connection, id).finally(() => afterRead && connection.query(afterRead));
    await connection.query(before);
    await client.cache('queried').get(++id);
    await client.cache('product', { load }).get(id);
    await connection.query('ROLLBACK');
    expect(await world.redis.exists(`product:${id}`, `queried:${id}`), before).toBe(stored);
  }
});

test('readers of one key, each in a transaction that has written, load side by side', async () => {
  const world = await scenario(leased());
  const { client, events } = await connect(world);
  const connections = await Promise.all([1, 2, 3].map(() => world.pool.connect()));
  const together = deferred();
  let calls = 0;
  const load = async (connection, id) => {
    if (++calls === connections.length) together.resolve();
    if (calls === 1) await waitFor('all to miss', () => events.miss.length === connections.length);
    else await together.promise;
    return read(connection, id);
  };
  for (const connection of connections) {
    world.defer(() => connection.release(true));
    await connection.query('BEGIN; INSERT INTO loads VALUES (1)');
  }
  const reads = connections.map((each) =>
    client.cache('product', { load: ({ id }) => load(each, id) }).get(1),
  );
  expect(await Promise.all(reads)).toEqual(Array(3).fill(priced(1, 1)));
  expect([calls, await world.keys(), warnedOf(events)]).toEqual([3, [], ['product']]);
});

test("a batch that ran in one reader's transaction answers no other", async () => {
  const world = await scenario(leased());
  const { client } = await connect(world);
  const connection = await begin(world);
  const ambient = new AsyncLocalStorage();
  world.defer(() => ambient.disable());
  const products = client.cache('product', {
    loadMany: async (ids) => {
      const db = ambient.getStore() ?? world.pool;
      return (await db.query(`${QUERY} where id = any ($1) order by id`, [ids.map(({ id }) => id)])).rows;
    },
  });
  const reads = [ambient.run(connection, () => products.getMany([1, 2])), products.get(3)];
  expect(await Promise.all(reads)).toEqual([[priced(1, 2), priced(2, 2)], priced(3, 1)]);
  expect(await world.keys()).toEqual(['product:3']);

  // Each batch takes its own turns, so a loader can read its own cache during one.
  const nesting = client.cache('product', {
    loadMany: async (ids) => {
      await read(connection, 1);
      if (ids[0].id === 11) await nesting.getMany([20, 21]);
      return ids;
    },
  });
  expect(await nesting.getMany([10, 11])).toEqual([{ id: 10 }, { id: 11 }]);
});

test("a loader is cached beside another's busy transaction, and with one of its own", async () => {
  const world = await scenario(leased());
  const listeners = world.pool.listenerCount('acquire');
  const { client } = await connect(world);
  const unrelated = await begin(world);
  const [hasBegun, mayRead] = [deferred(), deferred()];
  const waiting = client.cache('product', {
    load: async ({ id }) => {
      hasBegun.resolve();
      await mayRead.promise;
      return read(world.pool, id);
    },
  });
  const reading = waiting.get(1);
  await hasBegun.promise;
  await read(unrelated, 1);
  mayRead.resolve();
  expect(await reading).toEqual(priced(1, 1));

  const transactional = client.cache('product', {
    load: async ({ id }) => {
      const own = await world.pool.connect();
      await own.query('BEGIN');
      const row = await read(own, id);
      await own.query('COMMIT');
      own.release();
      return row;
    },
  });
  expect(await transactional.getMany([2, 3])).toEqual([priced(2, 1), priced(3, 1)]);
  expect(await world.keys()).toEqual(numbered('product:', 3));
  await client.close();
  expect(world.pool.listenerCount('acquire')).toBe(listeners);
});
