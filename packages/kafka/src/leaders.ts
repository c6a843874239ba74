import type { Cluster } from './kafkajs-internals.ts';

/** No broker has this id, and kafkajs counts asking for it as a failure that may pass. */
const NO_LEADER = -1;

/** By the id of the broker that led each one's partition, when `cluster` last refreshed its metadata. */
export function byLeader<Item extends { partition: number }>(
  cluster: Cluster,
  items: Item[],
  topicOf: (item: Item) => string,
): Map<number, Item[]> {
  const led = new Map<number, Item[]>();
  for (const item of items) {
    const partitions = cluster.findTopicPartitionMetadata(topicOf(item));
    const leader = partitions.find(({ partitionId }) => partitionId === item.partition)?.leader ?? NO_LEADER;
    if (!led.get(leader)?.push(item)) led.set(leader, [item]);
  }
  return led;
}
