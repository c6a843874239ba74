import { GroupConsumer, TopicProducer } from '@freshet/kafka';
import { waitFor } from '@freshet/testing';
import kafkajs from 'kafkajs';

/** A plain Kafka client, to look at and tamper with a world's topic. */
export async function kafkaTools(world) {
  const kafka = new kafkajs.Kafka({
    brokers: world.config.kafka.brokers,
    logLevel: kafkajs.logLevel.NOTHING,
  });
  const topic = world.ownName;
  const admin = kafka.admin();
  const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
  await Promise.all([admin.connect(), producer.connect()]);
  world.defer(() => Promise.all([admin.disconnect(), producer.disconnect()]));
  return {
    kafka,
    admin,
    producer,
    send: (...values) => producer.send({ topic, messages: values.map((value) => ({ value, partition: 0 })) }),
    /** A list that fills with every message in the topic: its text, unless `describe` says otherwise. */
    async tap(describe = ({ message }) => String(message.value)) {
      const values = [];
      const consumer = kafka.consumer({ groupId: `${topic}_tap`, maxWaitTimeInMs: 100 });
      await consumer.connect();
      world.defer(() => consumer.disconnect());
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({ eachMessage: async (each) => void values.push(describe(each)) });
      return values;
    },
  };
}

/** The relay's producer on the world's topic, and a way to wait until at least `count` messages can be read. */
export async function producerAndTap(world, config) {
  const { brokers } = world.config.kafka;
  const producer = await TopicProducer.connect(
    { brokers, topic: world.ownName, ...config },
    { mayCreate: true },
  );
  world.defer(() => producer.close());
  const { tap } = await kafkaTools(world);
  let messages;
  const read = async (count) => {
    messages ??= await tap(({ partition, message }) => ({ ...message, partition }));
    return waitFor(`${count} messages`, () => messages.length >= count && messages);
  };
  return { producer, read };
}

/** The worker's consumer, from offset 0 unless `startOf` says otherwise. `taken` fills with its messages, as text. */
export async function consumerOf(world, { topics = [world.ownName], startOf = () => 0n, ...handler } = {}) {
  const config = { brokers: world.config.kafka.brokers, groupId: `${world.ownName}_reader` };
  // A new broker sets its coordinator up when it is first asked for, and only the worker waits for that.
  const { admin } = await kafkaTools(world);
  await waitFor('the coordinator', () => admin.describeGroups([config.groupId]));
  const consumer = new GroupConsumer(config, topics);
  world.defer(() => consumer.leave());
  const taken = [];
  const reached = [];
  await consumer.join({
    assign: async (partitions) => partitions.map((each) => ({ ...each, offset: startOf(each) })),
    hasRoom: () => true,
    reach: ({ offset }) => reached.push(offset),
    ...handler,
    take(message) {
      taken.push({ ...message, key: message.key?.toString(), value: message.value?.toString() });
      handler.take?.(message);
    },
  });
  const until = (what, holds) => Promise.race([consumer.broken, waitFor(what, holds)]);
  const read = (count) => until(`${count} messages`, () => taken.length >= count && taken);
  return { consumer, taken, reached, until, read };
}
