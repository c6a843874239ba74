import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { spawnOwned, waitFor } from '@freshet/testing';
import { settle } from '../harness/backlog.ts';
import { startFreshet } from '../harness/bench-world.ts';
import { withAdmin } from '../harness/kafka-admin.ts';

// A pipeline's `start` resolves once a commit would be invalidated. It yields its processes' pids, and a
// check to call after the measurement. One that deletes twice has a `settle`, which waits for that.

export const EMBEDDED = { name: 'Freshet, embedded', start: (world) => startFreshet(world), settle };

export const THROUGH_KAFKA = {
  name: 'Freshet, through Kafka',
  kafka: true,
  start: (world) => startFreshet(world, ['relay', 'worker']),
  settle,
};

const CONSUMER = fileURLToPath(new URL('debezium-consumer.mjs', import.meta.url));
const JSON_CONVERTER = 'org.apache.kafka.connect.json.JsonConverter';

/** The least that Debezium can send and still name the row: no schemas, no headers, next to no value. */
const LEAN = {
  'key.converter': JSON_CONVERTER,
  'key.converter.schemas.enable': 'false',
  'value.converter': JSON_CONVERTER,
  'value.converter.schemas.enable': 'false',
  'column.include.list': 'public.articles.id',
  'extended.headers.enabled': 'false',
  transforms: 'trim',
  'transforms.trim.type': 'org.apache.kafka.connect.transforms.ReplaceField$Value',
  'transforms.trim.include': 'op',
  'max.batch.size': '8192',
  'max.queue.size': '32768',
  'producer.override.batch.size': '524288',
};

const TUNED_FOR = {
  throughput: { ...LEAN, 'poll.interval.ms': '10', 'producer.override.linger.ms': '20' },
  latency: { ...LEAN, 'poll.interval.ms': '1', 'producer.override.linger.ms': '0' },
};

export const [SHIPPED, TUNED] = ['Debezium as shipped', 'Debezium tuned'];

/** Debezium as shipped and tuned for `goal`, unless the run leaves them out. */
export function debeziumPipelines(servers, goal) {
  const pipeline = (name, settings) => ({
    name,
    kafka: true,
    start: async (world) => startConnector(world, await servers.connect(name), settings),
  });
  return [pipeline(SHIPPED, {}), pipeline(TUNED, TUNED_FOR[goal])].filter(({ name }) =>
    servers.debeziums.includes(name),
  );
}

async function startConnector(world, connect, settings) {
  const topic = `${world.name}.public.articles`;
  await withAdmin(world, (admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false }),
  );
  world.defer(() => withAdmin(world, (admin) => admin.deleteTopics({ topics: [topic] })));
  const [broker] = world.config.kafka.brokers;
  const consumer = spawnOwned(process.execPath, [CONSUMER, broker, topic, world.redisServer.url]);
  world.defer(() => consumer.end());
  await connect.addConnector(world.name, world.databaseUrl, settings);
  world.defer(() => connect.removeConnector(world.name));

  await world.redis.set('article:0', 'old');
  const isFlowing = async () => {
    await world.sql('UPDATE articles SET views = views + 1 WHERE id = 0');
    return !(await world.redis.exists('article:0'));
  };
  await waitFor('a change to pass through Debezium', isFlowing, {
    timeoutMs: 180_000,
    intervalMs: 100,
  }).catch((error) => {
    throw new Error(`${error.message}:\n${connect.output().slice(-4000)}\n${consumer.output()}`);
  });
  return {
    pids: [connect.pid, consumer.child.pid],
    check: () => assert.ok(consumer.running(), consumer.output()),
  };
}
