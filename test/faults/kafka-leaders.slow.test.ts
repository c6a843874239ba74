import { createRequire } from 'node:module';
import { Fetcher } from '@freshet/kafka';
import { startKafkaCluster, waitFor } from '@freshet/testing';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { kafkaTools, producerAndTap } from '../support/kafka.ts';
import { scenarios } from '../support/scenario.ts';

const Cluster = createRequire(import.meta.url)('kafkajs/src/cluster');
const PARTITIONS = [0, 1, 2];
const scenario = scenarios();
let brokers = [];
beforeAll(async () => {
  brokers = await startKafkaCluster(3, async (address) => address);
});
afterAll(() => Promise.all(brokers.map((broker) => broker.stop())));

async function withThreeLeaders() {
  const world = await scenario({ kafka: brokers[1].url });
  const { admin } = await kafkaTools(world);
  await waitFor('three brokers', async () => (await admin.describeCluster()).brokers.length === 3);
  const { producer } = await producerAndTap(world, { brokers: [brokers[0].url], partitions: 3 });
  const send = (text) =>
    producer.send(PARTITIONS.map((partition) => ({ partition, value: Buffer.from(text) })));
  return { world, admin, send };
}

/** `taken` fills with each message's partition and text. */
function startFetcher(world) {
  const taken = new Set();
  const stop = new AbortController();
  const fetching = new Fetcher(
    { brokers: [brokers[0].url] },
    PARTITIONS.map((partition) => ({ topic: world.ownName, partition, offset: 0n })),
    { hasRoom: () => true, take: ({ partition, value }) => taken.add(`${partition} ${value}`) },
  ).run(stop.signal);
  world.defer(() => Promise.allSettled([fetching, stop.abort()]));
  return { taken, fetching };
}

// A broker that is really down is soon listed as down, and then no leader is asked.
test('a fetcher gives up when one leader stays out of reach, though the others answer', async () => {
  const { world, send } = await withThreeLeaders();
  await send('unread');
  const { findBroker } = Cluster.prototype;
  const outOfReach = Object.assign(new Error('out of reach'), { retriable: true });
  let tries = 0;
  const spy = vi.spyOn(Cluster.prototype, 'findBroker').mockImplementation(function (options) {
    if (options.nodeId !== 3) return findBroker.call(this, options);
    return Promise.reject(++tries < 10 ? outOfReach : new Error('it would try for ever'));
  });
  onTestFinished(() => spy.mockRestore());
  await expect(startFetcher(world).fetching).rejects.toBe(outOfReach);
});

test('a producer and a fetcher follow their partitions to other leaders, even from the one broker that they were told of', async () => {
  const { world, admin, send } = await withThreeLeaders();
  const { taken, fetching } = startFetcher(world);
  const leaders = async () =>
    (await admin.fetchTopicMetadata({ topics: [world.ownName] })).topics[0].partitions.map(
      ({ leader }) => leader,
    );
  const hasArrived = (text) => PARTITIONS.every((partition) => taken.has(`${partition} ${text}`));
  const arrival = (text) => Promise.race([fetching, waitFor(`"${text}"`, () => hasArrived(text))]);
  await send('before');
  await arrival('before');
  expect((await leaders()).sort()).toEqual([1, 2, 3]);

  // The old leader stays up, and refuses.
  const partitionAssignment = PARTITIONS.map((partition) => ({ partition, replicas: [1, 3] }));
  await admin.alterPartitionReassignments({ topics: [{ topic: world.ownName, partitionAssignment }] });
  await waitFor('broker 2 to lead nothing', async () => !(await leaders()).includes(2));
  await send('moved');
  await arrival('moved');
  for (const each of partitionAssignment) each.replicas = [1, 3, 2];
  await admin.alterPartitionReassignments({ topics: [{ topic: world.ownName, partitionAssignment }] });
  await waitFor('three copies', async () => (await admin.listPartitionReassignments({})).topics.length === 0);

  expect(await leaders()).toContain(1);
  await brokers[0].halt();
  await send('after');
  await arrival('after');

  // Only the brokers that they have heard of since can tell them of this move.
  for (const each of partitionAssignment) each.replicas = [2];
  await waitFor('broker 2 to lead all', async () => {
    await admin.alterPartitionReassignments({ topics: [{ topic: world.ownName, partitionAssignment }] });
    return (await leaders()).every((leader) => leader === 2);
  });
  await send('last');
  await arrival('last');
});
