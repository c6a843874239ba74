import { GroupConsumer } from '@freshet/kafka';
import { loadConfig } from '@freshet/model';
import { waitFor } from '@freshet/testing';
import { expect, test } from 'vitest';
import { kafkaTools } from '../support/kafka.ts';
import { scenarios } from '../support/scenario.ts';

const scenario = scenarios();

// A reload can come at any moment. A member that stayed would hold its partitions, and read none of them.
test.each(['it connects', 'the group rebalances'])(
  'a consumer that leaves while %s is no member',
  async (moment) => {
    const world = await scenario({ transport: 'kafka' });
    const { admin } = await kafkaTools(world);
    const { kafka } = loadConfig(world.configFile);
    const group = async () => (await admin.describeGroups([kafka.groupId])).groups[0];
    const freshet = await world.start();
    const consumer = new GroupConsumer(kafka, [kafka.topic]);
    world.defer(() => consumer.leave());

    let left;
    // The rebalance waits for the worker.
    await freshet.pausedDuring(async () => {
      consumer.join({ assign: async () => [] }).catch(() => {});
      if (moment === 'the group rebalances')
        await waitFor('its request to join', async () => (await group()).members.length === 2);
      left = consumer.leave();
    });
    await left;

    await world.sync();
    expect((await group()).members).toHaveLength(1);
  },
);
