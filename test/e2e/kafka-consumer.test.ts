import { createRequire } from 'node:module';
import { OffsetOutOfRangeError } from '@freshet/kafka';
import { Condition } from '@freshet/runtime';
import { afterEach, expect, test, vi } from 'vitest';
import { consumerOf, kafkaTools } from '../support/kafka.ts';
import { pretendVersion } from '../support/older-broker.ts';
import { scenarios } from '../support/scenario.ts';

const require = createRequire(import.meta.url);
const Broker = require('kafkajs/src/broker');
const { createErrorFromCode } = require('kafkajs/src/protocol/error');
const scenario = scenarios();
afterEach(() => vi.restoreAllMocks());

/** A world with topics of so many partitions each. They are written by kafkajs's own producer. */
async function withTopics(...sizes) {
  const world = await scenario({ transport: 'kafka' });
  const { admin, kafka, producer } = await kafkaTools(world);
  const topics = sizes.map((_, index) => world.ownName + '_'.repeat(index));
  const configEntries = [{ name: 'max.message.bytes', value: '5000000' }];
  await admin.createTopics({
    topics: topics.map((topic, index) => ({ topic, numPartitions: sizes[index], configEntries })),
    waitForLeaders: false,
  });
  const send = (messages, topic = topics[0]) => producer.send({ topic, messages });
  return { world, admin, kafka, topics, send };
}

const valuesOf = (messages) => messages.map(({ value }) => value);
const fromValues = (...values) => values.map((value) => ({ value }));

test('it reads keys and values, present or not, from an offset inside a batch', async () => {
  const { world, topics, send } = await withTopics(1);
  await send([
    { value: 'before the start', timestamp: '1' },
    { key: 'é', value: 'x'.repeat(9000), headers: { some: 'header', more: ['a', 'b'] } },
    { key: 'gone', value: null },
    { key: '', value: '', timestamp: '0' },
  ]);
  await send(fromValues('next'));
  const { read } = await consumerOf(world, { startOf: () => 1n });
  const from = { topic: topics[0], partition: 0 };
  expect(await read(4)).toEqual([
    { ...from, offset: 1n, key: 'é', value: 'x'.repeat(9000) },
    { ...from, offset: 2n, key: 'gone' },
    { ...from, offset: 3n, key: '', value: '' },
    { ...from, offset: 4n, value: 'next' },
  ]);
});

test.each([4, 5, 7, 8, 9])('it reads from a broker whose latest fetch is version %i', async (maxVersion) => {
  const { world, topics, send } = await withTopics(2, 1);
  const older = pretendVersion('Fetch', maxVersion);
  await send([{ partition: 1, value: 'one' }]);
  await send(fromValues('two'), topics[1]);
  const { read } = await consumerOf(world, { topics });
  expect(valuesOf(await read(2)).sort()).toEqual(['one', 'two']);
  expect(older).toHaveBeenCalled();
});

test('a backlog of many answers arrives whole and in order, and no partition waits for the end of the others', async () => {
  const { world, topics, send } = await withTopics(3, 2);
  const partitions = [0, 1, 2, 3, 4].map((index) => [topics[Number(index > 2)], index % 3]);
  // Answers end inside a batch, and one batch is larger than an answer should be.
  const lengths = [...Array(10).fill(450_000), 3_000_000, 1];
  for (const [topic, partition] of partitions)
    for (const length of lengths) await send([{ partition, value: 'x'.repeat(length) }], topic);
  const taken = await (await consumerOf(world, { topics })).read(partitions.length * lengths.length);
  const isOf = (topic, partition) => (each) => each.topic === topic && each.partition === partition;
  for (const each of partitions) {
    expect(taken.filter(isOf(...each)).map(({ offset, value }) => [offset, value.length])).toEqual(
      lengths.map((length, offset) => [BigInt(offset), length]),
    );
    expect(taken.findIndex(isOf(...each))).toBeLessThan(taken.findIndex(({ offset }) => offset === 9n));
  }
});

test('it reads only committed transactions, and its position passes their ends', async () => {
  const { world, kafka, topics } = await withTopics(1);
  const [one, other] = ['one', 'other'].map((name) =>
    kafka.producer({ transactionalId: world.ownName + name }),
  );
  await Promise.all([one.connect(), other.connect()]);
  world.defer(() => Promise.all([one.disconnect(), other.disconnect()]));
  const begin = async (producer, ...values) => {
    const transaction = await producer.transaction();
    await transaction.send({ topic: topics[0], messages: fromValues(...values) });
    return transaction;
  };
  const [aborted, committed] = [await begin(one, 'aborted', 'aborted'), await begin(other, 'first')];
  await aborted.abort();
  await committed.commit();
  await (await begin(one, 'second')).commit();
  const open = await begin(other, 'aborted later');

  const { taken, reached, until } = await consumerOf(world);
  await until('the end of the second', () => taken.length >= 2 && reached.length >= 4);
  await open.abort();
  // Five messages, and four ends.
  await until('the last end', () => reached.at(-1) === 9n);
  expect(valuesOf(taken)).toEqual(['first', 'second']);
});

test('it hands over nothing while there is no room, or once it has been told to stop', async () => {
  const { world, send } = await withTopics(1);
  await send(fromValues('a', 'b', 'c'));
  const changed = new Condition();
  let [places, waits] = [1, 0];
  const { consumer, taken, until } = await consumerOf(world, {
    hasRoom: () => places > 0,
    room: (signal) => {
      waits++;
      return changed.until(() => places > 0, signal);
    },
    take: ({ offset }) => (offset === 0n ? places-- : consumer.stopTaking()),
  });
  await until('a wait for room', () => waits === 1);
  expect(valuesOf(taken)).toEqual(['a']);
  places = 10;
  changed.notify();
  await until('the next', () => taken.length > 1);
  await consumer.leave();
  expect(valuesOf(taken)).toEqual(['a', 'b']);
});

test.each([
  ['has been deleted', 0n],
  ['is past the end', 3n],
])('an offset that %s breaks it, and nothing is skipped', async (_, start) => {
  const { world, admin, topics, send } = await withTopics(1);
  await send(fromValues('deleted', 'kept'));
  // kafkajs deletes only from a topic that it has looked up.
  await admin.fetchTopicOffsets(topics[0]);
  await admin.deleteTopicRecords({ topic: topics[0], partitions: [{ partition: 0, offset: '1' }] });
  const { consumer, taken } = await consumerOf(world, { startOf: () => start });
  await expect(consumer.broken).rejects.toThrow(OffsetOutOfRangeError);
  expect(taken).toEqual([]);
});

// A real coordinator cannot be made to move, and still be loading, at just this moment.
test('a rebalance whose join fails in passing breaks it, so that it is not left reading nothing', async () => {
  const { world } = await withTopics(1);
  const { consumer } = await consumerOf(world);
  const [NOT_COORDINATOR, LOADING] = [16, 14];
  vi.spyOn(Broker.prototype, 'heartbeat').mockRejectedValueOnce(createErrorFromCode(NOT_COORDINATOR));
  vi.spyOn(Broker.prototype, 'joinGroup').mockRejectedValueOnce(createErrorFromCode(LOADING));
  await expect(consumer.broken).rejects.toThrow('was not joined again');
});

test('a member without a partition asks about no topic', async () => {
  const { world } = await withTopics(1);
  const metadata = vi.spyOn(Broker.prototype, 'metadata');
  const heartbeat = vi.spyOn(Broker.prototype, 'heartbeat');
  const { until } = await consumerOf(world, {
    async assign() {
      metadata.mockClear();
      return [];
    },
  });
  await until('two heartbeats', () => heartbeat.mock.calls.length >= 2);
  expect(metadata).not.toHaveBeenCalled();
});
