import { waitFor } from '@freshet/testing';
import kafkajs from 'kafkajs';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import { kafkaTools } from '../support/kafka.ts';
import { sharedPostgres } from '../support/postgres.ts';
import { ARTICLES, createWorld, numbered } from '../support/world.ts';

// The connector's messages are written here, to send what a healthy one would not. One worker reads them all.

const schema = `${ARTICLES};
  CREATE TABLE reviews (id int PRIMARY KEY, article_id bigint);
  ALTER TABLE reviews REPLICA IDENTITY FULL;
  CREATE TABLE prices (id int PRIMARY KEY, amount text);
  INSERT INTO prices VALUES (1, 'low')`;
const caches = {
  article: {
    table: 'articles',
    key: 'article:{id}',
    secondDelete: 'off',
    dependsOn: [{ table: 'reviews', lookup: 'select id from articles where id = {reviews.article_id}' }],
  },
  price: { table: 'prices', key: 'price:{id}', query: 'select id, amount as value from prices', hot: 'all' },
};

let world;
let freshet;
let tools;
let producer;
let config;
const topicOf = (table) => `${world.name}.public.${table}`;

beforeAll(async () => {
  world = await createWorld({ postgres: sharedPostgres(), kafka: inject('kafka'), schema, caches });
  tools = await kafkaTools(world);
  const kafka = new kafkajs.Kafka({ brokers: [inject('kafka')], logLevel: kafkajs.logLevel.NOTHING });
  producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await producer.connect();
  world.defer(() => producer.disconnect());
  config = { debezium: { topics: ['articles', 'reviews', 'prices'].map(topicOf) } };
  await tools.admin.createTopics({
    topics: config.debezium.topics.map((topic) => ({ topic, numPartitions: 1 })),
  });
  freshet = await world.start({ config });
});
afterAll(() => world?.close());

const send = (table, ...values) =>
  producer.send({ topic: topicOf(table), messages: values.map((value) => ({ value })) });
const change = (table, op, after, txId = 3) =>
  JSON.stringify({ op, before: null, after, source: { schema: 'public', table, txId, ts_ms: Date.now() } });
const update = (id, txId = undefined) => change('articles', 'u', { id }, txId);
const sweeps = (reason) =>
  freshet.sweeps().filter((line) => line.reason === reason && line.cache === 'article');

async function uncommitted(table = 'articles') {
  const topic = topicOf(table);
  const [{ high }] = await tools.admin.fetchTopicOffsets(topic);
  const [{ partitions }] = await tools.admin.fetchOffsets({ groupId: world.ownName, topics: [topic] });
  return Number(high) - Number(partitions[0].offset);
}
const drained = (table) =>
  waitFor('the offset to be committed', async () => (await uncommitted(table)) === 0);

test('hot keys are filled and refilled, and lookups run, with no slot and no watermark', async () => {
  await expect.poll(() => world.redis.get('price:1'), { timeout: 60_000 }).toBe('low');
  await world.sql("UPDATE prices SET amount = 'high'");
  await send('prices', change('prices', 'u', { id: 1 }));
  await expect.poll(() => world.redis.get('price:1'), { timeout: 60_000 }).toBe('high');

  await world.fill(['article:1', 'article:2']);
  await send('reviews', change('reviews', 'c', { id: 2, article_id: 1 }));
  await world.gone('article:1');
  expect(await world.keys()).toEqual(['article:2', 'price:1']);
  expect([await world.slot(), ...freshet.sweeps()]).toEqual([undefined]);
});

test('many messages share a delete', async () => {
  const keys = numbered('article:', 5000);
  await world.fill(keys);
  await world.redis.config('RESETSTAT');
  await send('articles', ...keys.map((_, index) => update(index + 1)));
  await drained();
  expect(await world.redis.exists(keys)).toBe(0);
  const [, unlinks] = /cmdstat_unlink:calls=(\d+)/.exec(await world.redis.info('commandstats'));
  expect(Number(unlinks)).toBeLessThan(100);
});

test.each(['names', 'does not name'])(
  'a key refilled before its commit is visible still goes, if the event %s the transaction',
  async (naming) => {
    // To readers, a commit that is streamed but not yet visible is an open transaction.
    const session = await world.session();
    await session.query("BEGIN; UPDATE articles SET title = 'second' WHERE id = 1");
    const [{ xid }] = (await session.query('SELECT pg_current_xact_id()::text AS xid')).rows;
    await world.fill(['article:1', 'article:2']);
    await send('articles', update(1, naming === 'names' ? Number(xid) : null));
    await world.gone('article:1');
    await send('articles', update(2, null));
    await world.gone('article:2');
    await world.fill(['article:1']);
    // Once a later message is committed, these two would be as well, if they were finished.
    await send('prices', change('prices', 'u', { id: 1 }));
    await drained('prices');
    const heldBack = await uncommitted();
    await session.query('COMMIT');
    await drained();
    expect(await world.redis.exists('article:1')).toBe(0);
    expect(heldBack).toBe(2);
  },
);

test('broken messages share a sweep and an error, and the partition moves on', async () => {
  await world.fill(['article:7']);
  await send('articles', ...Array(300).fill('{"op":"u","secret'));
  await drained();
  expect(await world.redis.exists('article:7')).toBe(0);
  expect(sweeps('undecodable-message').length).toBeLessThan(5);
  expect(freshet.logs().filter(({ msg }) => /^Cannot read a message.*not JSON/.test(msg))).toHaveLength(1);
  expect(freshet.output()).not.toContain('secret');
});

test('Avro is one error, no sweep and no commit, until the topic holds JSON again', async () => {
  const avro = Buffer.from([0, 0, 0, 0, 1, 0, 2, 14]);
  const earlier = freshet.sweeps().length;
  await world.fill(['article:7']);
  await send('articles', avro, null, avro);
  await freshet.unready();
  expect(JSON.stringify((await freshet.get('/readyz')).body)).toMatch(/Avro or Protobuf/);
  expect(await freshet.stop()).toBe(0);
  expect(freshet.logs().filter(({ msg }) => /Avro or Protobuf.*JsonConverter/.test(msg))).toHaveLength(1);
  expect(freshet.sweeps()).toHaveLength(earlier);
  expect(await uncommitted()).toBe(3);

  freshet = world.spawn({ config });
  await freshet.logged(/Avro or Protobuf/);
  expect(await world.redis.exists('article:7')).toBe(1);
  await send('articles', update(1));
  await drained();
  expect(await world.redis.exists('article:7')).toBe(0);
  await freshet.ready();
  expect(sweeps('catalog-changed')).toEqual([]);
});

test('what emits no event is swept, also across a restart, and a cache that no longer fits is suspended', async () => {
  const sweptBy = async (action) => {
    await world.fill(['article:7']);
    await action();
    await world.gone('article:7');
  };
  await sweptBy(() => world.sql('ALTER TABLE reviews REPLICA IDENTITY DEFAULT'));
  await freshet.logged(/is suspended.*ALTER TABLE public.reviews REPLICA IDENTITY FULL/);
  await sweptBy(() => world.sql('ALTER TABLE reviews REPLICA IDENTITY FULL'));
  await freshet.logged(/is resumed/);
  expect(await freshet.stop()).toBe(0);
  await sweptBy(async () => {
    await world.sql('TRUNCATE articles');
    freshet = await world.start({ config });
  });
});
