import { waitFor } from '@freshet/testing';
import { expect, test } from 'vitest';
import { connect } from '../support/clients.ts';
import { queueOf } from '../support/queue.ts';
import { scenarios } from '../support/scenario.ts';

const scenario = scenarios();
const schema = `
  CREATE TABLE categories (id int PRIMARY KEY, name text);
  CREATE TABLE products (id int PRIMARY KEY, category_id int, price int, views int DEFAULT 0);
  ALTER TABLE products REPLICA IDENTITY FULL;
  INSERT INTO categories VALUES (1, 'tea'), (2, 'pots');
  INSERT INTO products SELECT n, CASE WHEN n <= 10 THEN 1 ELSE 2 END, 1 FROM generate_series(1, 100) n`;
const joined = 'from products p join categories c on c.id = p.category_id';
const product = {
  mode: 'leased',
  table: 'products',
  key: 'product:{id}',
  query: `select p.id, p.price, p.views, c.name as category ${joined}`,
  ignoreColumns: ['views'],
  ignoreTables: ['categories'],
  // The absent row is counted, so it must outlast a slow run.
  notFoundTtl: '10m',
};
const ids = Array.from({ length: 101 }, (_, index) => index + 1);

async function filled(options = {}) {
  const world = await scenario({ schema, caches: { product }, ...options });
  const freshet = await world.start();
  await (await connect(world)).client.cache('product').getMany(ids);
  return { world, freshet };
}

test('it catches an unwatched table in each kind of cache, and repairs on request', async () => {
  const label = {
    table: 'products',
    query: `select p.id, c.name as value ${joined}`,
    secondDelete: 'off',
    ignoreTables: ['categories'],
  };
  const caches = {
    product,
    label: { ...label, key: 'label:{id}' },
    hashed: { ...label, key: 'hashed:{id|md5}' },
    page: { table: 'products', key: 'page:{id}' },
  };
  const { world } = await filled({ caches });
  await world.cli('warm', 'label', 'hashed', '--wait');
  await world.fill(['label:lock', 'page:1']);
  await world.sql('UPDATE products SET views = 5 WHERE id = 50');
  await world.sync();
  const clean = await world.cli('audit', '--json');
  expect([clean.code, clean.json()]).toMatchObject([
    0,
    { checked: 299, stale: 0, consistency: 1, skipped: ['page'] },
  ]);

  await world.sql("UPDATE categories SET name = 'coffee' WHERE id = 1");
  const found = await world.cli('audit', 'product');
  expect(found.code).toBe(1);
  expect(found.stdout).toMatch(/^product: 101 keys checked, 10 stale, 90\.099% consistent/);
  expect(found.stdout).toContain('"product:1" differs in category');

  const before = await world.keys();
  const repaired = (await world.cli('audit', '--repair', '--json')).json();
  expect(repaired.caches.map(({ stale, repaired }) => [stale, repaired])).toEqual(Array(3).fill([10, 10]));
  expect(before.length - (await world.keys()).length).toBe(30);
  const sampled = await world.cli('audit', '--sample', '20', '--json');
  expect([sampled.code, sampled.json().caches[0].checked]).toEqual([0, 20]);
  expect(await world.cli('audit', 'page')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no "query"'),
  });
});

test('a change in flight is not counted, and a stopped pipeline is named', async () => {
  const { world, freshet } = await filled();
  await freshet.stop();
  await world.sql('UPDATE products SET price = 2 WHERE id <= 5');
  const stopped = await world.cli('audit', '--timeout', '200ms', '--json');
  expect([stopped.code, stopped.json()]).toMatchObject([1, { stale: 0, unconfirmed: 5 }]);

  const listener = world.redis.duplicate();
  world.defer(() => listener.disconnect());
  let waiting = false;
  await listener
    .on('message', () => {
      waiting = true;
    })
    .subscribe(world.watermark.requestChannel);
  const auditing = world.cli('audit', '--timeout', '60s', '--json');
  await waitFor('the audit to wait for the watermark', () => waiting);
  await world.start();
  const result = await auditing;
  expect([result.code, result.json()]).toMatchObject([0, { checked: 101, stale: 0 }]);
});

test('a raced fill is not called stale while its second delete is late', async () => {
  const query = 'select id, price as value from products';
  const price = { table: 'products', key: 'price:{id}', query, secondDelete: '50ms' };
  const world = await scenario({ schema, caches: { price } });
  await world.start();
  const queue = queueOf(world);
  await queue.pause();
  await world.sql('UPDATE products SET price = 2 WHERE id = 1');
  await world.sync();
  await world.redis.set('price:1', '1');
  const late = await world.cli('audit', '--timeout', '2s', '--json');
  expect(late.json()).toMatchObject({ stale: 0, unconfirmed: 1 });

  await queue.resume();
  await world.gone('price:1');
  await world.redis.set('price:1', '1');
  expect((await world.cli('audit', '--json')).json()).toMatchObject({ stale: 1, unconfirmed: 0 });
});

test('a worker audits samples by itself', async () => {
  const { world, freshet } = await filled({
    config: { audit: { every: '200ms', sample: 30, repair: true } },
  });
  await world.sql("UPDATE categories SET name = 'coffee' WHERE id = 1");
  expect(await freshet.logged(/audit found stale/)).toMatchObject({
    cache: 'product',
    checked: 30,
    columns: ['category'],
  });
  await world.gone(...ids.slice(0, 10).map((id) => `product:${id}`));
  expect(await world.keys()).toHaveLength(91);
});

test("explain names a key's cache, row, dependencies and age", async () => {
  const lookup = 'select id from products where category_id = {categories.id}';
  const caches = {
    product: { ...product, dependsOn: { table: 'categories', lookup } },
    list: { table: 'products', key: 'list:{category_id}:{*}' },
  };
  const { world } = await filled({ caches });
  const { stdout } = await world.cli('explain', 'product:7');
  expect(stdout).toMatch(/Cache +product \(leased\)\n.*\nTable +public.products, where id = 7\n/);
  expect(stdout).toContain(`public.categories: ${lookup}`);
  expect(stdout).toMatch(/Age +\d+\.\d s/);
  expect(stdout).not.toContain('tea');
  expect((await world.cli('explain', 'list:2:page:9', '--json')).json()).toMatchObject({
    cache: 'list',
    values: { category_id: '2' },
    exists: false,
    ageMs: null,
  });
  expect(await world.cli('explain', 'product:lock')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('No cache owns'),
  });
});
