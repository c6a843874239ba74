import { waitFor } from '@freshet/testing';
import { expect, test } from 'vitest';
import { scenarios, TRANSPORTS } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

// One test sets synchronous_standby_names.
const scenario = scenarios({ exclusive: true });

const SHOP = `
  CREATE TABLE categories (id text PRIMARY KEY, name text);
  CREATE TABLE products (id int PRIMARY KEY, category_id text);
  CREATE TABLE reviews (id int PRIMARY KEY, product_id bigint); ALTER TABLE reviews REPLICA IDENTITY FULL;
  INSERT INTO categories VALUES ('a'), ('b'), ('''; DROP TABLE products; --');
  INSERT INTO products VALUES (1, 'a'), (2, 'a'), (3, 'b'), (4, '''; DROP TABLE products; --');
  INSERT INTO reviews VALUES (1, 1)`;
const LOOKUP = {
  table: 'categories',
  lookup: "select id from products where category_id = {categories.id} and '{}' <> '' -- {no}",
};
const product = (dependsOn, options = {}) => ({
  product: { table: 'products', key: 'product:{id}', secondDelete: 'off', dependsOn, ...options },
});

/** The products whose keys a statement deletes. */
async function deletedBy(world, statement) {
  await world.fill(numbered('product:', 4));
  await world.sql(statement);
  await world.sync();
  const left = await world.keys();
  return [1, 2, 3, 4].filter((id) => !left.includes(`product:${id}`));
}

test.each(TRANSPORTS)(
  '%s: lookup and match find the keys of a joined value, old and new',
  async (transport) => {
    const world = await scenario({
      transport,
      schema: SHOP,
      caches: product([LOOKUP, { table: 'reviews', match: { id: 'reviews.product_id' } }]),
    });
    const freshet = await world.start();
    expect(await deletedBy(world, "UPDATE categories SET name = 'x' WHERE id = 'a'")).toEqual([1, 2]);
    expect(await deletedBy(world, "UPDATE categories SET id = 'c' WHERE id = 'b'")).toEqual([3]);
    expect(await deletedBy(world, "DELETE FROM categories WHERE id LIKE '%DROP%'")).toEqual([4]);
    expect(await deletedBy(world, 'UPDATE reviews SET product_id = 3')).toEqual([1, 3]);
    expect(await deletedBy(world, 'INSERT INTO reviews VALUES (2, NULL)')).toEqual([]);
    expect(freshet.sweeps()).toEqual([]);
    expect(await deletedBy(world, 'TRUNCATE reviews')).toEqual([1, 2, 3, 4]);
  },
);

test('a match on a column outside the key looks the rows up, twice deleted, and a constant key needs neither', async () => {
  const world = await scenario({
    schema: SHOP,
    caches: {
      ...product({ table: 'categories', match: { category_id: 'id' } }, { secondDelete: '2s' }),
      menu: { table: 'products', key: 'menu:{*}', dependsOn: ['categories'] },
    },
  });
  await world.start();
  await world.fill(['menu:top']);
  expect(await deletedBy(world, "UPDATE categories SET name = 'x' WHERE id = 'a'")).toEqual([1, 2]);
  expect(await world.redis.exists('menu:top')).toBe(0);
  await world.fill(['product:1']);
  await world.gone('product:1');
});

test('a lookup runs again once its commit is visible', async () => {
  const world = await scenario({
    schema: `${SHOP}; CREATE TABLE picks (id int PRIMARY KEY, product_id int)`,
    caches: product({
      table: 'picks',
      lookup: 'select product_id as id from picks where id = {picks.id} union all select 2',
    }),
  });
  await world.start();
  const configure = (names) =>
    world
      .sql(`ALTER SYSTEM SET synchronous_standby_names = '${names}'`)
      .then(() => world.sql('SELECT pg_reload_conf()'));
  await configure('absent');
  world.defer(() => configure(''));
  const [prober, writer] = [await world.session(), await world.session()];
  let probing;
  await waitFor('a commit that waits', async () => {
    probing ??= prober.query('INSERT INTO categories VALUES (random()::text)').finally(() => {
      probing = undefined;
    });
    return (await world.sql("SELECT FROM pg_stat_activity WHERE wait_event = 'SyncRep'")).length;
  });
  await world.fill(['product:1', 'product:2']);
  const writing = writer.query('INSERT INTO picks VALUES (1, 1)');
  await world.gone('product:2');
  expect(await world.keys()).toEqual(['product:1']);
  await configure('');
  await Promise.all([writing, probing]);
  await world.sync();
  expect(await world.keys()).toEqual([]);
});

test('one row fans out to many keys, and many rows share a statement', async () => {
  const world = await scenario({
    schema: `${SHOP}; INSERT INTO products SELECT generate_series(5, 60000), 'a'; INSERT INTO categories SELECT generate_series(1, 5000)`,
    caches: product(LOOKUP),
  });
  const freshet = await world.start();
  await world.fill(numbered('product:', 60000));
  await world.sql("UPDATE categories SET name = 'x' WHERE id <> 'b'");
  await world.sync();
  expect([await world.keys(), freshet.sweeps()]).toEqual([['product:3'], []]);
  await freshet.stop();
  const lookups = async () =>
    Number(
      (await world.sql('SELECT xact_rollback FROM pg_stat_database WHERE datname = current_database()'))[0]
        .xact_rollback,
    );
  await waitFor('the statistics', async () => (await lookups()) > 5);
  expect(await lookups()).toBeLessThan(200);
});

test('a lookup that fails says why, and sweeps', async () => {
  // It fails for a row. If the schema broke it, the catalog check might suspend the cache first.
  const lookup = 'select id / (id - 3) as id from products where category_id = {categories.id}';
  const world = await scenario({ schema: SHOP, caches: product({ table: 'categories', lookup }) });
  const freshet = await world.start();
  expect(await deletedBy(world, "UPDATE categories SET name = 'x' WHERE id = 'b'")).toEqual([1, 2, 3, 4]);
  await freshet.logged(/^Sweeping/);
  expect(freshet.warnings().slice(0, 2)).toMatchObject([
    { msg: expect.stringContaining('failed: division by zero') },
    { reason: 'lookup-failed' },
  ]);
});

test.each([
  [{ table: 'categories', lookup: 'select 1 as n' }, 'lookup.id does not exist'],
  [
    { table: 'categories', lookup: 'select id from products where category_id = {categories.name}' },
    'ALTER TABLE public.categories REPLICA IDENTITY FULL',
  ],
  [{ table: 'categories', match: { id: 'categories.id' } }, 'Use "lookup"'],
])('%j stops the start', async (dependency, message) => {
  const world = await scenario({ schema: SHOP, caches: product(dependency) });
  expect(await world.cli('run')).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});
