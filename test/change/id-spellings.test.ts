import { afterAll, beforeAll, expect, test } from 'vitest';
import { QUERY, setPrice } from '../support/clients.ts';
import { caches, createPipeline, open, UUID, untagged } from './one-pipeline.ts';

let world;
beforeAll(async () => {
  world = await createPipeline();
  await world.start();
  await world.sync();
});
afterAll(() => world?.close());

const keysOf = async (prefix) => (await world.keys()).filter((key) => key.startsWith(prefix));

test('every method spells an id as Postgres does, and so does the id that the loader gets', async () => {
  const loadMany = async (ids) => {
    const rows = await world.sql(`${QUERY} where id = ANY ($1)`, [ids.map(({ id }) => id)]);
    return ids.map(({ id }) => rows.find((row) => String(row.id) === String(id)));
  };
  const { client, cache } = await open(world, 'loaded', { ...caches.loaded, local: true }, { loadMany });
  const spellings = ['077', '+77', 77];
  for (const price of [1, 2]) {
    for (const _source of ['load', 'local'])
      expect(await cache.getMany(spellings)).toEqual(spellings.map(() => ({ id: 77, price })));
    expect((await cache.getEntry('077')).source).toBe('local');
    await setPrice(world, 77, 2);
    await client.sync();
  }
  for (const remove of [() => cache.invalidate('077'), () => cache.withWriteLock('+77', () => {})]) {
    await cache.get(77);
    expect((await keysOf('loaded:')).filter((key) => key.includes('77'))).toEqual(['loaded:77']);
    await remove();
    expect(await world.redis.exists('loaded:77')).toBe(0);
  }
});

test("a loader gets a boolean as its caller wrote it, and the key is Postgres's", async () => {
  const { cache } = await open(world, 'flag', caches.flag, { load: ({ flag }) => [flag] });
  expect(await cache.getMany(['true', false])).toEqual([['true'], [false]]);
  expect(await keysOf('flag:')).toEqual(['flag:f', 'flag:t']);
});

test('an id that is no value of its type gets the answer of the loader, which is not stored', async () => {
  const { cache } = await open(
    world,
    'ignoring',
    { ...caches.ignoring, local: true },
    { load: ({ id }) => id },
  );
  for (const id of ['me', 'me', '7.0', 2 ** 31])
    expect(await cache.getEntry(id)).toEqual({ value: id, stale: false, source: 'load' });
  expect(await keysOf('ignoring:')).toEqual([]);
});

test.each([
  ['uuid', UUID, [UUID.toUpperCase(), UUID.replaceAll('-', '')]],
  ['amount', '1.50', [1.5, '01.50', '15e-1']],
  ['email', 'Bob@example.com', ['bob@example.com']],
  ['at', '2024-03-01 10:00:00.5+00', ['2024-03-01T10:00:00.5Z', '2024-03-01 10:00:00.50+00']],
])(
  '%s: every spelling sees an update, and only that of Postgres is stored',
  async (column, printed, others) => {
    const load = async (id) =>
      (await world.sql(`SELECT * FROM things WHERE ${column} = $1`, [id[column]]))[0];
    const { client, cache } = await open(world, column, { ...caches[column], local: true }, { load });
    const spellings = [...others, printed];
    for (const v of [2, 3]) {
      await world.sql('UPDATE things SET v = $1', [v]);
      await client.sync();
      expect(await cache.getMany(spellings)).toMatchObject(spellings.map(() => ({ v })));
      expect(await keysOf(`${column}:`)).toEqual([`${column}:${printed}`]);
    }
  },
);

test('a misspelled entry from before the types were known is a miss, and an absent row is not stored', async () => {
  const { cache } = await open(world, 'email', caches.email, { load: () => null });
  await world.redis.set('email:BOB@example.com', untagged('{"email":"Bob@example.com"}'));
  expect(await cache.getEntry('BOB@example.com')).toMatchObject({ value: null, source: 'load' });
  expect(await world.redis.exists('email:BOB@example.com')).toBe(0);
});
