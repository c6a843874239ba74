// What one would write behind Debezium or the bare relay: it reads only the keys, and deletes a batch at a time.
import { Redis } from 'ioredis6';
import { mendedKafka } from './mended-kafka.mjs';

const KEYS_PER_UNLINK = 1000;
const COMMIT_EVERY_MS = 1000;
const KEYS_IN = {
  debezium: (messages) =>
    messages.map((message) => {
      const key = JSON.parse(message.key);
      return `article:${(key.payload ?? key).id}`;
    }),
  lists: (messages) => messages.flatMap((message) => JSON.parse(message.value)),
};
const [broker, topic, redisUrl, format] = process.argv.slice(2);

const redis = new Redis(redisUrl);
const kafka = mendedKafka(broker);
const consumer = kafka.consumer({ groupId: topic, maxWaitTimeInMs: 500, maxBytesPerPartition: 2 ** 21 });
await consumer.connect();
await consumer.subscribe({ topic, fromBeginning: true });

let committedAt = 0;
await consumer.run({
  // kafkajs would otherwise wait for a commit after every batch.
  autoCommit: false,
  eachBatch: async ({ batch }) => {
    const keys = KEYS_IN[format](batch.messages);
    const deletes = [];
    for (let start = 0; start < keys.length; start += KEYS_PER_UNLINK) {
      deletes.push(redis.unlink(keys.slice(start, start + KEYS_PER_UNLINK)));
    }
    await Promise.all(deletes);
    if (Date.now() - committedAt < COMMIT_EVERY_MS) return;
    committedAt = Date.now();
    const offset = String(BigInt(batch.lastOffset()) + 1n);
    consumer.commitOffsets([{ topic, partition: batch.partition, offset }]).catch(console.error);
  },
});
