import { deferred } from '@freshet/runtime';
import { BloomFilter, deleteOwnKeys, parseEntry } from '@freshet/store';
import { waitFor } from '@freshet/testing';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { connect, expire, PRODUCTS, productLoader, QUERY, setPrice } from '../support/clients.ts';
import { scenarios } from '../support/scenario.ts';
import { cacheOf, caches, createPipeline, open, untagged } from './one-pipeline.ts';
import { definitionsOf, reloaded, rewrite } from './support.ts';

const scenario = scenarios();
const NEW_QUERY = 'select id, price as cents from products';

const messagesOf = (events) => events.warning.map(({ message }) => message);

describe('beside one pipeline', () => {
  let world;
  beforeAll(async () => {
    world = await createPipeline();
    await world.start();
    await world.sync();
  });
  afterAll(() => world?.close());

  const versioned = (version, load, options = {}) =>
    open(world, 'loaded', { ...caches.loaded, version, ...options }, { load });

  test("each version gets its own shape, under load too, and the other's entry is no error", async () => {
    const sides = await Promise.all(['1', '2'].map((version) => versioned(version, () => version)));
    await sides[0].cache.get(1);
    expect(await world.redis.get('loaded:1')).toMatch(/^fr1\|v[\da-f]{15}\|/);
    expect(await sides[1].cache.getEntry(1)).toMatchObject({ value: '2', source: 'load' });
    expect(await sides[1].cache.getEntry(1)).toMatchObject({ value: '2', source: 'redis' });
    const answers = await Promise.all(
      sides.map(async ({ cache }) => {
        const seen = new Set();
        for (let round = 0; round < 50; round++)
          for (const value of await cache.getMany([1, 1, 2])) seen.add(value);
        return [...seen];
      }),
    );
    expect(answers).toEqual([['1'], ['2']]);
    expect(sides.flatMap(({ events }) => [...events.error, ...events.warning])).toEqual([]);
  });

  test("a reader does not wait out another shape's load, nor take its backup copy", async () => {
    const [began, gate] = [deferred(), deferred()];
    const slow = await versioned('1', () => Promise.resolve(began.resolve()).then(() => gate.promise), {
      staleIfError: '1h',
    });
    const quick = await versioned('2', () => 'new', { loadTimeout: '2s' });
    const loading = slow.cache.get(3);
    await began.promise;
    expect(await quick.cache.get(3)).toBe('new');
    gate.resolve('old');
    expect(await loading).toBe('old');

    await expire(world, 'loaded:3');
    const fail = () => Promise.reject(new Error('down'));
    const [same, other] = await Promise.all(
      ['1', '2'].map((version) => versioned(version, fail, { staleIfError: '1h' })),
    );
    await expect(other.cache.get(3)).rejects.toThrow('down');
    expect(await same.cache.getEntry(3)).toMatchObject({ value: 'old', stale: true });
  });

  test("a hot rebuild replaces another shape's entry", async () => {
    const { cache } = await versioned('1', () => 'own', { hot: 'all' });
    await cache.get(4);
    await world.redis.set('loaded:4', untagged('"theirs"'));
    const [channel] = await world.redis.pubsub('CHANNELS', '*announcements*');
    await world.redis.publish(channel, '0 {"keys":["loaded:4"]}');
    await waitFor('the rebuild', async () => (await world.redis.get('loaded:4')).endsWith('"own"'));
  });

  test('an untagged entry is taken, but not with a version, nor where the pipeline has another query', async () => {
    const { query: _query, ...loading } = caches.queried;
    const load = () => 'loaded';
    await world.redis.mset('loaded:5', untagged('"theirs"'), 'queried:5', untagged('"theirs"'));
    expect(await (await versioned(undefined, load)).cache.get(5)).toBe('theirs');
    expect(await (await versioned('1', load)).cache.get(5)).toBe('loaded');
    expect(await (await open(world, 'queried', caches.queried)).cache.get(5)).toBe('theirs');
    expect(await (await open(world, 'queried', loading, { load })).cache.get(5)).toBe('loaded');
    await world.redis.del('queried:5');
  });

  test('the audit skips an entry of another shape, and explain names it', async () => {
    const other = await open(world, 'queried', cacheOf('products', 'queried:{id}'), { load: () => 'other' });
    await other.cache.get(6);
    await (await open(world, 'queried', caches.queried)).cache.get(7);
    await waitFor('the hot key', async () => (await world.redis.get('queried:900'))?.endsWith('}'));
    const [audit, explained] = await Promise.all([
      world.cli('audit', 'queried', '--json'),
      world.cli('explain', 'queried:6'),
    ]);
    expect(audit.json()).toMatchObject({ checked: 2, stale: 0 });
    expect(explained.stdout).toContain('of another definition');
  });

  test.each([
    ['absent', cacheOf('products', 'absent:{id}'), 'has no such cache'],
    ['off', cacheOf('products', 'off:{id}'), '"enabled: false" in the pipeline'],
    ['plain', cacheOf('products', 'plain:{id}'), 'another mode'],
    ['loaded', cacheOf('products', 'moved:{id}'), 'another mode, key'],
    ['queried', cacheOf('products', 'queried:{id}', { query: `${QUERY} where true` }), 'query'],
    ['ignoring', cacheOf('products', 'ignoring:{id}'), 'tables'],
    [
      'loaded',
      cacheOf('products', 'loaded:{id}', { dependsOn: [{ table: 'things', match: { id: 'v' } }] }),
      'tables',
    ],
    [
      'loaded',
      cacheOf('products', 'loaded:{id}', {
        dependsOn: [{ table: 'loads', lookup: 'select {loads.id} + 1 as id' }],
      }),
      'tables',
    ],
  ])('%s, as %j, loads each time and says so once', async (name, definition, cause) => {
    const options = definition.query ? {} : { load: productLoader(world).load };
    const { client, events, cache } = await open(world, name, { ...definition, local: true }, options);
    const key = definition.key.replace('{id}', 10);
    const theirs = untagged('"theirs"');
    await world.redis.set(key, theirs);
    for (const id of [10, 10, 11, 11])
      expect(await cache.getEntry(id)).toEqual({ value: { id, price: 1 }, stale: false, source: 'load' });
    await client.sync();
    expect(await world.redis.mget(key, definition.key.replace('{id}', 11))).toEqual([theirs, null]);
    await cache.invalidate(10);
    expect(await world.redis.exists(key)).toBe(0);
    expect(events.warning).toMatchObject([
      { code: 'FRESHET_UNWATCHED', message: expect.stringContaining(cause) },
    ]);
    expect(events.error).toEqual([]);
  });

  test('a client that needs less than the pipeline follows is watched', async () => {
    const definition = cacheOf('products', 'loaded:{id}', { ignoreColumns: ['price'] });
    const { cache, events } = await open(world, 'loaded', definition, { load: () => 1 });
    await cache.get(12);
    expect([(await cache.getEntry(12)).source, events.warning]).toEqual(['redis', []]);
  });

  test('a bypass keeps its limits and its write locks, and gives no reader an earlier load', async () => {
    const loader = productLoader(world);
    const definition = cacheOf('products', 'absent:{id}', { limits: { concurrency: 1 } });
    const { cache } = await open(world, 'absent', definition, { load: loader.load });
    loader.hold();
    const early = cache.get(13);
    await waitFor('the load', () => loader.held.length);
    await expect(cache.get(14)).rejects.toMatchObject({ code: 'FRESHET_BUSY' });
    await setPrice(world, 13, 2);
    const late = cache.get(13);
    loader.release();
    expect([await early, await late]).toMatchObject([{ price: 1 }, { price: 2 }]);

    let reading;
    await cache.withWriteLock(13, async () => {
      reading = cache.get(13);
      await cache.get(14);
      await setPrice(world, 13, 3);
    });
    expect((await reading).price).toBe(3);
  });
});

test('through a deploy, old and new clients get their own shapes, see updates, and keep their definitions alive', async () => {
  const [same, moved] = [
    cacheOf('products', 'same:{id}', { query: QUERY }),
    cacheOf('products', 'old:{id}', { query: QUERY }),
  ];
  const world = await scenario({ schema: PRODUCTS, caches: { same, moved } });
  const freshet = await world.start();
  const before = await connect(world);
  rewrite(world, {
    caches: {
      same: { ...same, query: NEW_QUERY, warm: { onStart: false } },
      moved: { ...moved, key: 'new:{id}', query: NEW_QUERY },
    },
  });
  const after = await connect(world);
  await reloaded(freshet, () => freshet.child.kill('SIGHUP'));

  for (const price of [2, 3]) {
    await setPrice(world, 1, price);
    await Promise.all([before.client.sync(), after.client.sync()]);
    for (const name of ['same', 'moved']) {
      for (const [{ client }, value] of [
        [before, { id: 1, price }],
        [after, { id: 1, cents: price }],
      ]) {
        expect(await client.cache(name).get(1)).toEqual(value);
        expect(await client.cache(name).getEntry(1)).toEqual({ value, stale: false, source: 'redis' });
      }
    }
  }
  expect([before.events.warning, before.events.error, after.events.error]).toEqual([[], [], []]);
  const { records } = await definitionsOf(world).read();
  const uses = () => Promise.all(records.map(({ definition }) => definitionsOf(world).isInUse(definition)));
  await expect.poll(uses).toEqual(records.map(({ state }) => state === 'retired'));

  // The worker fills in its own shape, over the old one's entries and over those that could be either's.
  await before.client.cache('same').get(2);
  await world.redis.set('same:3', untagged('{"id":3,"price":1}'));
  expect((await world.cli('warm', 'same', '--wait')).code).toBe(0);
  const filled = (await world.redis.mget('same:2', 'same:3')).map((text) =>
    JSON.parse(parseEntry(text).json),
  );
  expect(filled).toEqual([
    { id: 2, cents: 1 },
    { id: 3, cents: 1 },
  ]);
});

test('a client that keeps its loader and its Bloom filter finds new rows, keeps its definition, and warns of a teardown', async () => {
  const bloom = { capacity: 2000, errorRate: 0.01 };
  const [filtered, loaded] = [cacheOf('products', 'filtered:{id}'), cacheOf('products', 'loaded:{id}')];
  const world = await scenario({ schema: PRODUCTS, caches: { filtered: { ...filtered, bloom }, loaded } });
  const freshet = await world.start();
  await freshet.logged(/^Built a Bloom/);
  const { client, events } = await connect(world);
  const products = client.cache('filtered', { load: productLoader(world).load });
  await reloaded(freshet, () =>
    rewrite(world, { caches: { filtered, loaded: { ...loaded, query: QUERY } } }),
  );
  const inserted = async (id) => {
    await world.sql('INSERT INTO products VALUES ($1, 1)', [id]);
    await client.sync();
    return products.get(id);
  };
  expect(await inserted(5001)).toEqual({ id: 5001, price: 1 });

  // As a worker that still has the earlier file does, after the sweep.
  const filter = new BloomFilter(world.redis, world.name, 'filtered');
  await waitFor('a filter', async () => (await filter.beginBuild(bloom, 0, 60_000))?.finish());
  expect(await inserted(5002)).toEqual({ id: 5002, price: 1 });

  const { records } = await definitionsOf(world).read();
  const own = records.find(({ name, state }) => name === 'loaded' && state === 'retired');
  await waitFor('the report of its use', () => definitionsOf(world).isInUse(own.definition));

  await freshet.stop();
  expect(events.warning).toEqual([]);
  await deleteOwnKeys(world.redis, world.name);
  await waitFor('the warning', () => events.warning.length);
  expect(messagesOf(events)).toEqual([expect.stringContaining('Redis shows no pipeline')]);
});

test('a suspended cache is bypassed with no old copy to degrade to, through a flush too, and then resumes', async () => {
  const product = cacheOf('products', 'product:{id}', { local: true, staleIfError: '1h', hot: 'all' });
  const world = await scenario({ schema: PRODUCTS, caches: { product } });
  const freshet = await world.start();
  const { client, events } = await connect(world);
  const loader = productLoader(world);
  const products = client.cache('product', { load: loader.load });
  await products.get(1);
  await world.sql('ALTER TABLE products RENAME TO goods');
  await waitFor('the warning', () => events.warning.length);
  await expect(products.get(1)).rejects.toMatchObject({ code: 'FRESHET_LOAD_FAILED' });

  await world.sql('CREATE VIEW products AS SELECT * FROM goods');
  await client.sync();
  const warnings = messagesOf(events);
  expect(warnings[0]).toMatch(/"product" loads on every read, because it is suspended: .*products/);
  await freshet.pausedDuring(async () => {
    await world.redis.flushall();
    await world.redis.config('RESETSTAT');
    await waitFor('two looks', async () =>
      /cmdstat_hget:calls=[2-9]/.test(await world.redis.info('commandstats')),
    );
    await products.get(1);
    expect([(await products.getEntry(1)).source, await world.keys()]).toEqual(['load', []]);
  });
  await client.sync();
  expect(messagesOf(events)).toEqual(warnings);

  const storedMeanwhile = untagged('{"id":1,"price":1}');
  await world.sql('UPDATE goods SET price = 2; DROP VIEW products; ALTER TABLE goods RENAME TO products');
  await client.sync();
  // As if the sweep had not reached it yet.
  await world.redis.set('product:1', storedMeanwhile);
  expect((await products.get(1)).price).toBe(2);
  expect((await products.getEntry(1)).source).not.toBe('load');
});
