import { loadClientConfig } from '@freshet/model';
import { comparerOf } from '@freshet/operations/audit/comparer';
import { parseEntry } from '@freshet/store';
import { startPgBouncer, waitFor } from '@freshet/testing';
import pg from 'pg';
import { expect, test } from 'vitest';
import { connect } from '../support/clients.ts';
import { cacheOf, outcomes } from '../support/loads.ts';
import { scenarios } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

const scenario = scenarios();

test('a client that no one tells follows each migration, through PgBouncer', async () => {
  const world = await scenario({
    schema: `CREATE TABLE t (k int PRIMARY KEY, a int); INSERT INTO t VALUES (1, 1);
               CREATE VIEW v AS SELECT k, a FROM t`,
    caches: {
      row: cacheOf('row', { query: 'select * from v' }),
      constant: cacheOf('constant', { key: 'constant', query: 'select * from v' }),
    },
  });
  const pooler = await startPgBouncer(world.postgres.url, { default_pool_size: '2' });
  world.defer(() => pooler.stop());
  const pool = new pg.Pool({ connectionString: pooler.url.replace(/postgres$/, world.name) });
  world.defer(() => pool.end());
  const { client, events } = await connect(world, { postgres: pool });
  const viewed = (change) => `DROP VIEW v; ALTER TABLE t ${change}; CREATE VIEW v AS SELECT * FROM t`;

  for (const [migration, row] of [
    [viewed('ADD b int DEFAULT 2'), { k: 1, a: 1, b: 2 }],
    ['ALTER VIEW v RENAME a TO c', { k: 1, c: 1, b: 2 }],
    [viewed('DROP a'), { k: 1, b: 2 }],
    [viewed('ALTER b DROP DEFAULT, ALTER b TYPE int8'), { k: 1, b: '2' }],
    [viewed('ALTER b TYPE int8[] USING ARRAY[b]'), { k: 1, b: ['2'] }],
    [viewed("ALTER b TYPE text USING 'two'"), { k: 1, b: 'two' }],
    ['CREATE OR REPLACE VIEW v AS SELECT *, true AS d FROM t', { k: 1, b: 'two', d: true }],
    [viewed('ALTER k TYPE text'), { k: '1', b: 'two' }],
  ]) {
    await world.sql(migration);
    await world.redis.del('row:1', 'constant');
    for (const source of ['load', 'redis']) {
      const entries = [await client.cache('row').getEntry(1), await client.cache('constant').getEntry()];
      expect(entries, migration).toEqual(Array(2).fill({ value: row, stale: false, source }));
    }
  }
  expect(events.load.filter(({ error }) => error)).toEqual([]);

  await world.sql('ALTER VIEW v RENAME k TO other');
  await expect(client.cache('row').get(2)).rejects.toMatchObject({ code: 'FRESHET_CONFIG' });
  await world.sql('ALTER VIEW v RENAME other TO k');
  expect(await client.cache('row').get(2)).toBeNull();
});

test('ids are spelled and checked by the new type of a key column', async () => {
  const world = await scenario({
    schema: 'CREATE TABLE t (k int PRIMARY KEY); INSERT INTO t VALUES (7)',
    caches: { c: cacheOf('c', { query: 'select * from t' }) },
  });
  const [respelling, refusing, narrowing] = await Promise.all(
    [1, 2, 3].map(async () => (await connect(world)).client.cache('c')),
  );
  await world.sql("ALTER TABLE t ALTER k TYPE text; INSERT INTO t VALUES ('007'), ('abc')");
  expect(await respelling.getMany(['007', '7'])).toEqual([{ k: '007' }, { k: '7' }]);
  expect(await refusing.get('abc')).toEqual({ k: 'abc' });
  expect(await narrowing.get(8)).toBeNull();

  await world.sql("DELETE FROM t WHERE k <> '7'; ALTER TABLE t ALTER k TYPE int USING k::int");
  await world.redis.del(await world.keys());
  const reads = ['abc', '07'].map((k) => narrowing.get(k));
  expect(await outcomes(reads)).toEqual(['FRESHET_INVALID_KEY', { k: 7 }]);
  expect(await world.keys()).toEqual(['c:7']);
});

test('a warmup goes on across migrations, and stores no row in an earlier shape', async () => {
  const world = await scenario({
    schema: 'CREATE TABLE t (k int PRIMARY KEY); INSERT INTO t SELECT generate_series(1, 300)',
    caches: {
      c: cacheOf('c', { query: 'select * from t', warm: { keysPerSecond: 300 }, secondDelete: 'off' }),
    },
  });
  const freshet = await world.start();
  const rows = async () => {
    const keys = await world.keys();
    const entries = (keys.length > 0 ? await world.redis.mget(keys) : []).map((text) =>
      parseEntry(text ?? ''),
    );
    return entries.filter((entry) => entry?.fill).map(({ json }) => JSON.parse(json));
  };
  const { client } = await connect(world);
  const warmup = world.cli('warm', '--wait');
  await waitFor('the first rows', async () => (await rows()).length > 0);
  await world.sql('ALTER TABLE t ALTER k TYPE text');
  await waitFor('a row of the new type', async () => (await rows()).some(({ k }) => typeof k === 'string'));
  await world.sql('ALTER TABLE t ADD a int DEFAULT 1');
  expect(await warmup).toMatchObject({ code: 0 });
  await client.sync();
  await waitFor('every row', async () => (await rows()).length === 300);
  expect(await rows()).toEqual(
    numbered('', 300)
      .sort()
      .map((k) => ({ k, a: 1 })),
  );
  expect(freshet.warnings().filter(({ msg }) => !msg.startsWith('Sweeping'))).toEqual([]);
  // This client has loaded nothing, and must not take the entry of 7.
  expect(await client.cache('c').get('007')).toBeNull();
});

test('an audit compares with the columns of the moment', async () => {
  const world = await scenario({
    schema: "CREATE TABLE t (k int PRIMARY KEY, value text); INSERT INTO t VALUES (1, 'é')",
    caches: {
      row: cacheOf('row', { query: 'select * from t' }),
      plain: cacheOf('plain', { mode: 'plain', query: 'select *, 1 / (k - 1) as never_computed from t' }),
    },
  });
  const differences = [];
  for (const cache of loadClientConfig(world.configFile).caches.values()) {
    const compare = await comparerOf(cache, world.redis, world.pool);
    differences.push(async () => (await compare([{ key: `${cache.name}:1`, values: ['1'] }])).differences);
  }
  const [ofRow, ofPlain] = differences;
  await (await connect(world)).client.cache('row').get(1);
  await world.redis.set('plain:1', 'é');
  expect([await ofRow(), await ofPlain()]).toEqual([[], []]);

  await world.sql('ALTER TABLE t ADD a int');
  expect(await ofRow()).toMatchObject([{ columns: ['a'] }]);
  await world.sql("ALTER TABLE t ALTER value TYPE bytea USING '\\xff00'");
  expect(await ofPlain()).toHaveLength(1);
  await world.redis.set('plain:1', Buffer.from([0xff, 0]));
  expect(await ofPlain()).toEqual([]);
});
