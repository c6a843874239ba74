// Sends the changed keys to Kafka, as one list for each message. It checks nothing, and stores no position.
import kafkajs from 'kafkajs';
import { followKeys } from './bare-stream.mjs';
import { mendedKafka } from './mended-kafka.mjs';

const [connectionString, slot, restMs, broker, topic] = process.argv.slice(2);

const producer = mendedKafka(broker).producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
await producer.connect();
await followKeys({ connectionString, slot, restMs: Number(restMs) }, (keys) =>
  producer.send({ topic, acks: -1, messages: [{ partition: 0, value: JSON.stringify(keys) }] }),
);
