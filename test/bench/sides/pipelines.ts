import assert from 'node:assert/strict';
import { fileURLToPath } from 'node:url';
import { spawnOwned, waitFor } from '@freshet/testing';
import { settle } from '../harness/backlog.ts';
import { startFreshet } from '../harness/bench-world.ts';
import { withAdmin } from '../harness/kafka-admin.ts';
import { articlesSlot } from './recvlogical.ts';

// A pipeline's `start` resolves once a commit would be invalidated. It yields its processes' pids, and a
// check to call after the measurement. One that deletes twice has a `settle`, which waits for that.

export const EMBEDDED = { name: 'Freshet, embedded', start: (world) => startFreshet(world), settle };

export const THROUGH_KAFKA = {
  name: 'Freshet, through Kafka',
  kafka: true,
  start: (world) => startFreshet(world, ['relay', 'worker']),
  settle,
};

/** About the least that Node and kafkajs can do, with messages `restMs` apart. It unlinks each key once. */
export const barePipeline = (restMs) => ({
  name: 'Bare Node, through Kafka',
  kafka: true,
  async start(world) {
    const consumer = await startConsumer(world, 'lists');
    const [broker] = world.config.kafka.brokers;
    const relay = await startBare(world, 'bare-relay.mjs', restMs, broker, topicOf(world));
    return untilFlowing(world, [relay, consumer]);
  },
});

export const bareReader = (restMs) => ({
  name: 'Bare Node',
  start: async (world) =>
    untilFlowing(world, [await startBare(world, 'bare-reader.mjs', restMs, world.redisServer.url)]),
});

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
  const consumer = await startConsumer(world, 'debezium');
  await connect.addConnector(world.name, world.databaseUrl, settings);
  world.defer(() => connect.removeConnector(world.name));
  const { pids, check } = await untilFlowing(world, [consumer]).catch((error) => {
    throw new Error(`${error.message}\n${connect.output().slice(-4000)}`);
  });
  return { pids: [connect.pid, ...pids], check };
}

const topicOf = (world) => `${world.name}.public.articles`;

function startScript(world, file, ...args) {
  const script = spawnOwned(process.execPath, [fileURLToPath(new URL(file, import.meta.url)), ...args]);
  world.defer(() => script.end());
  return script;
}

const startBare = async (world, file, restMs, ...args) =>
  startScript(world, file, world.databaseUrl, await articlesSlot(world), String(restMs), ...args);

async function startConsumer(world, format) {
  const topic = topicOf(world);
  await withAdmin(world, (admin) =>
    admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false }),
  );
  world.defer(() => withAdmin(world, (admin) => admin.deleteTopics({ topics: [topic] })));
  const [broker] = world.config.kafka.brokers;
  return startScript(world, 'consumer.mjs', broker, topic, world.redisServer.url, format);
}

async function untilFlowing(world, scripts) {
  await world.redis.set('article:0', 'old');
  const isFlowing = async () => {
    await world.sql('UPDATE articles SET views = views + 1 WHERE id = 0');
    return !(await world.redis.exists('article:0'));
  };
  await waitFor('a change to pass through', isFlowing, { timeoutMs: 180_000, intervalMs: 100 }).catch(
    (error) => {
      throw new Error([`${error.message}:`, ...scripts.map((script) => script.output())].join('\n'));
    },
  );
  return {
    pids: scripts.map(({ child }) => child.pid),
    check() {
      for (const script of scripts) assert.ok(script.running(), script.output());
    },
  };
}
