import type { KafkaConfig } from '@freshet/model';
import type { Producer } from 'kafkajs';
import { createKafka, hasErrorType, rootCause } from './client.ts';
import { kafkajs } from './kafkajs-internals.ts';
import { assertRights, isRefusal, lackOf, relayRights } from './rights.ts';
import { ensureTopic } from './topic-creation.ts';

export class MessageTooLargeError extends Error {}

export interface OutgoingMessage {
  partition: number;
  value: Buffer;
}

/** Writes to Freshet's topic. After a failure, close it and connect another. */
export class TopicProducer {
  readonly partitions: number;
  readonly #producer: Producer;
  readonly #config: KafkaConfig;

  private constructor(producer: Producer, config: KafkaConfig, partitions: number) {
    this.#producer = producer;
    this.#config = config;
    this.partitions = partitions;
  }

  static async connect(config: KafkaConfig, options: { mayCreate: boolean }): Promise<TopicProducer> {
    await assertRights(config, relayRights(config));
    const partitions = await ensureTopic(config, options);
    const producer = createKafka(config).producer({
      allowAutoTopicCreation: false,
      createPartitioner: kafkajs().Partitioners.DefaultPartitioner,
    });
    await producer.connect();
    return new TopicProducer(producer, config, partitions);
  }

  /** Resolves once every in-sync replica has the messages. */
  async send(messages: OutgoingMessage[]): Promise<void> {
    const { topic } = this.#config;
    try {
      await this.#producer.send({ topic, acks: -1, messages });
    } catch (error) {
      if (hasErrorType(error, 'MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE')) {
        throw new MessageTooLargeError(`a message exceeds max.message.bytes of topic ${topic}`);
      }
      if (isRefusal(error)) throw new Error(lackOf(this.#config, relayRights(this.#config)));
      throw rootCause(error);
    }
  }

  async close(): Promise<void> {
    await this.#producer.disconnect().catch(() => {});
  }
}
