import { createRequire } from 'node:module';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { AT, messagesOf, recordBatchesOf } from './record-batches.ts';

// What a broker of today cannot be made to send at will. kafkajs writes it.
const require = createRequire(import.meta.url);
const MessageSet = require('kafkajs/src/protocol/messageSet');
const { RecordBatch } = require('kafkajs/src/protocol/recordBatch/v0');
const Record = require('kafkajs/src/protocol/recordBatch/record/v0');

const from = { topic: 't', partition: 0 };

async function read(...parts) {
  const batches = recordBatchesOf({ batches: Buffer.concat(parts), aborted: [] });
  const messages = await Promise.all(batches.map((batch) => messagesOf(batch, from)));
  return {
    messages: messages.flat().map(({ offset, value }) => `${offset} ${value}`),
    nextOffsets: batches.map(({ nextOffset }) => nextOffset),
  };
}

async function batchOf(firstOffset, lastOffsetDelta, deltas) {
  const records = deltas.map((offsetDelta) => Record({ offsetDelta, key: 'k', value: 'v' }));
  return (await RecordBatch({ firstOffset, lastOffsetDelta, records })).buffer;
}

test('a batch ends where it did before compaction, even if none of its records is left', async () => {
  expect(await read(await batchOf(10, 5, [1, 3]), await batchOf(2 ** 40, 3, []))).toEqual({
    messages: ['11 v', '13 v'],
    nextOffsets: [16n, 2n ** 40n + 4n],
  });
});

test('a batch that is cut short, at any byte, is left for the next fetch', async () => {
  const [first, second] = [await batchOf(0, 0, [0]), await batchOf(1, 0, [0])];
  for (let length = 0; length < second.length; length++)
    expect(await read(first, second.subarray(0, length))).toEqual({ messages: ['0 v'], nextOffsets: [1n] });
});

test('a batch with fewer records than it says is an error', async () => {
  const batch = await batchOf(0, 1, [0]);
  batch.writeInt32BE(2, AT.count);
  await expect(read(batch)).rejects.toThrow('ends before its last message');
});

test.each([0, 1])('messages of format %i are read, compressed or not', async (messageVersion) => {
  const setOf = (offset, entries) => {
    const { buffer } = MessageSet({ messageVersion, entries });
    buffer.writeBigInt64BE(offset);
    return buffer;
  };
  // Offsets inside a compressed message count from its start in format 1.
  const first = messageVersion === 0 ? 8n : 0n;
  const inner = Buffer.concat([setOf(first, [{ value: 'b' }]), setOf(first + 1n, [{ value: 'c' }])]);
  const GZIP = 1;
  expect(
    await read(setOf(7n, [{ value: 'a' }]), setOf(9n, [{ value: gzipSync(inner), compression: GZIP }])),
  ).toEqual({
    messages: ['7 a', '8 b', '9 c'],
    nextOffsets: [8n, 10n],
  });
});
