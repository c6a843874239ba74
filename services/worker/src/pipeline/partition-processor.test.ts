import { EventEmitter } from 'node:events';
import { KeyTemplate } from '@freshet/model';
import { expect, test, vi } from 'vitest';
import { Backpressure } from '../backpressure.ts';
import { PartitionProcessor } from './partition-processor.ts';

test('each batch is noted as it arrives, and only a marker or a lack of room hurries the deletes that are gathered', async () => {
  const precedence = { noteArrival: vi.fn() };
  const backpressure = new Backpressure();
  const gathering = { hurry: vi.fn() };
  const earlyDeletes = { repeatNow: vi.fn() };
  const processor = new PartitionProcessor(
    { config: { caches: new Map() }, events: new EventEmitter() },
    {
      earlyDeletes,
      gathering,
      precedence,
      backpressure,
      replicas: {},
      rollout: { compare() {}, agreesWith: () => false },
    },
    0,
  );
  await processor.process({ changes: [], sweeps: [] });
  expect(gathering.hurry).not.toHaveBeenCalled();
  await processor.process({ changes: [], sweeps: [], marker: { time: 1 } });
  expect(gathering.hurry).toHaveBeenCalledOnce();
  backpressure.holdBytes(2 ** 30, new Promise(() => {}));
  await processor.process({ changes: [], sweeps: [] });
  expect(gathering.hurry).toHaveBeenCalledTimes(2);
  expect(earlyDeletes.repeatNow).toHaveBeenCalledTimes(2);
  expect(precedence.noteArrival).toHaveBeenCalledTimes(3);
});

test('a late batch from Debezium holds no second delete back', async () => {
  const precedence = { noteArrival: vi.fn() };
  const processor = new PartitionProcessor(
    { config: { caches: new Map(), debezium: {} }, events: new EventEmitter() },
    { precedence, backpressure: new Backpressure(), replicas: {} },
    0,
  );
  await processor.process({ changes: [], sweeps: [], committedAt: 1 });
  expect(precedence.noteArrival).not.toHaveBeenCalled();
});

test('batches that share the work after their early deletes enter the history with their own commit times', () => {
  const cache = { name: 'a', definition: 'd', templates: [new KeyTemplate('a')], columns: [], watches: [] };
  const times = [];
  const events = new EventEmitter().on('invalidating', ({ committedAt }) => times.push(committedAt));
  const shared = new Promise(() => {});
  const processor = new PartitionProcessor(
    { config: { caches: new Map([['a', cache]]), history: {} }, events },
    {
      earlyDeletes: { take: () => shared },
      precedence: { noteArrival() {} },
      backpressure: new Backpressure(),
    },
    0,
  );
  for (const committedAt of [10, 30])
    processor.process({
      changes: [{ definition: 'd', transactions: [[1, [['1']]]] }],
      sweeps: [],
      committedAt,
    });
  expect(times).toEqual([10, 30]);
});
