import { TopicProducer } from '@freshet/kafka';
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
    admin,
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
