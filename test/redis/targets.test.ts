import { KeyMatcher, KeyPatterns, parseConfig, yamlSource } from '@freshet/model';
import { deleteKeys, deleteMatching, sendKeys, sweepCaches, targetOf } from '@freshet/store';
import { startRedis } from '@freshet/testing';
import { Redis } from 'ioredis';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { stringify } from 'yaml';

// `entries` are those of one row. A space parts a hash from its field. `others` only look like entries.
const KINDS = [
  {
    name: 'plain',
    options: { key: ['plain:{id}', 'plain:{id}:title'] },
    entries: (id) => [`plain:${id}`, `plain:${id}:title`],
    others: ['plain:count', 'plain:1:body'],
  },
  {
    name: 'leased',
    options: { key: 'leased:{id}', mode: 'leased' },
    entries: (id) => [`leased:${id}`],
    others: ['leased:count'],
  },
  {
    name: 'fields',
    options: { key: 'fields', field: 'row:{id}' },
    entries: (id) => [`fields row:${id}`],
    others: ['fields row:count', 'fields-too row:1'],
  },
  {
    name: 'wildcard',
    options: { key: ['wildcard:{id}', 'wildcard:{id}:page:{*}'] },
    entries: (id) => [`wildcard:${id}`, `wildcard:${id}:page:1`, `wildcard:${id}:page:2:de`],
    others: ['wildcard:1:pages', 'wildcard:all:page:1'],
  },
];
const IDS = ['1', '2', '11'];
const EVERYTHING = KINDS.flatMap(({ entries, others }) => [...IDS.flatMap(entries), ...others]);
const TYPES = new Map(KINDS.map(({ name }) => [name, new Map([['id', 'int4']])]));
const { signal } = new AbortController();

let server;
let redis;
beforeAll(async () => {
  server = await startRedis();
  redis = new Redis(server.url);
});
afterAll(() => {
  redis?.disconnect();
  return server?.stop();
});

let caches;
beforeEach(async () => {
  const file = stringify({
    postgres: { url: 'postgres://127.0.0.1/unused' },
    redis: { url: server.url },
    caches: Object.fromEntries(KINDS.map(({ name, options }) => [name, { table: 'rows', ...options }])),
  });
  ({ caches } = parseConfig(yamlSource(file, 'freshet.yaml'), {}));
  await redis.flushall();
  for (const [key, field] of EVERYTHING.map((entry) => entry.split(' ')))
    await (field ? redis.hset(key, field, 'old') : redis.set(key, 'old'));
  await redis.config('RESETSTAT');
});

async function gone() {
  const exists = ([key, field]) => (field ? redis.hexists(key, field) : redis.exists(key));
  const found = await Promise.all(EVERYTHING.map((entry) => exists(entry.split(' '))));
  return EVERYTHING.filter((_, index) => !found[index]);
}

const scans = async () => Number(/cmdstat_scan:calls=(\d+)/.exec(await redis.info('commandstats'))?.[1] ?? 0);
const sweep = (swept) =>
  sweepCaches(redis, 'shop', swept, new KeyMatcher(swept, caches.values(), TYPES), signal);

test.each(KINDS)('$name: it deletes the entries of its rows, and no others', async ({ name, entries }) => {
  const cache = caches.get(name);
  const target = targetOf(cache);
  const rows = [['1'], ['2'], ['404']];
  let deleted = await target.delete(redis, 'shop', rows);
  expect(await scans()).toBe(0);
  if (target.needsScan) deleted += await deleteMatching(redis, new KeyPatterns().add(cache, rows), signal);
  const expected = ['1', '2'].flatMap(entries);
  expect([await gone(), deleted]).toEqual([expected, expected.length]);
});

test.each(KINDS)('$name: it sweeps all of its entries, and no others', async ({ name, entries }) => {
  const deleted = await sweep([caches.get(name)]);
  const expected = IDS.flatMap(entries);
  expect([await gone(), deleted]).toEqual([expected, expected.length]);
});

test('all kinds swept together share one scan', async () => {
  await sweep([...caches.values()]);
  expect([await gone(), await scans()]).toEqual([KINDS.flatMap(({ entries }) => IDS.flatMap(entries)), 1]);
});

test('a target that sweeps no pages costs no scan, and still has its turn before and after', async () => {
  const cache = caches.get('plain');
  // Each test parses its own caches, so no other sees this target.
  Object.assign(targetOf(cache), {
    sweepPage: undefined,
    beforeSweep: (redis) => redis.rpush('turns', 'before'),
    afterSweep: (redis) => redis.rpush('turns', 'after'),
  });
  await sweep([cache]);
  expect([await gone(), await scans()]).toEqual([[], 0]);
  expect(await redis.lrange('turns', 0, -1)).toEqual(['before', 'after']);
});

test.each([
  ['ASCII', 'a\r\n$3\r\n'],
  ['other letters', 'é東😀'],
])('a short or long list of keys in %s is read and deleted, key for key', async (_, text) => {
  const keys = Array.from({ length: 40 }, (_, index) => (index === 7 ? text : `listed:${index}`));
  await redis.mset(keys.slice(1).flatMap((key) => [key, `${key}é`]));
  expect(await sendKeys(redis, 'mget', [text])).toEqual([`${text}é`]);
  expect(await sendKeys(redis, 'mget', keys)).toEqual([null, ...keys.slice(1).map((key) => `${key}é`)]);
  expect(await deleteKeys(redis, keys.slice(0, -1))).toBe(38);
  expect([await redis.exists(keys), await redis.exists('listed:39')]).toEqual([1, 1]);
});

test.each([2, 40])("a list of %i keys gets the prefix from its connection's URL", async (length) => {
  const prefixed = new Redis(`${server.url}?keyPrefix=app:`);
  onTestFinished(() => prefixed.disconnect());
  const keys = Array.from({ length }, (_, index) => `listed:${index}`);
  await redis.mset(keys.flatMap((key) => [key, 'of another', `app:${key}`, 'own']));
  expect(await sendKeys(prefixed, 'mget', keys)).toEqual(keys.map(() => 'own'));
  await deleteKeys(prefixed, keys);
  expect([await redis.exists(keys), await prefixed.exists(keys)]).toEqual([length, 0]);
});
