import type { KafkaConfig } from '@freshet/model';
import { retry } from '@freshet/runtime';
import { createKafka, giveUpUnlessBrief, hasErrorType, RETRY_BACK_OFF, rootCause } from './client.ts';
import { type Cluster, clusterOf } from './kafkajs-internals.ts';
import { byLeader } from './leaders.ts';
import { type OutgoingMessage, produce } from './produce-request.ts';
import { assertRights, isRefusal, lackOf, relayRights } from './rights.ts';
import { ensureTopic } from './topic-creation.ts';

export type { OutgoingMessage };

export class MessageTooLargeError extends Error {}

/** Writes to Freshet's topic. After a failure, close it and connect another. */
export class TopicProducer {
  readonly partitions: number;
  readonly #cluster: Cluster;
  readonly #config: KafkaConfig;
  readonly #closed = new AbortController();
  /** Not after a failure, since they may have moved. */
  #knowsLeaders = false;

  private constructor(cluster: Cluster, config: KafkaConfig, partitions: number) {
    this.#cluster = cluster;
    this.#config = config;
    this.partitions = partitions;
  }

  static async connect(config: KafkaConfig, options: { mayCreate: boolean }): Promise<TopicProducer> {
    await assertRights(config, relayRights(config));
    const partitions = await ensureTopic(config, options);
    const cluster = clusterOf(createKafka(config));
    cluster.targetTopics.add(config.topic);
    await cluster.connect();
    return new TopicProducer(cluster, config, partitions);
  }

  /** Takes at most one message for each partition. Resolves once every in-sync replica has them, perhaps twice. */
  async send(messages: OutgoingMessage[]): Promise<void> {
    const options = { signal: this.#closed.signal, backOff: RETRY_BACK_OFF, onFailure: this.#onFailure };
    try {
      await retry(() => this.#sendToLeaders(messages), options);
    } catch (error) {
      if (hasErrorType(error, 'MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE')) {
        throw new MessageTooLargeError(`a message exceeds max.message.bytes of topic ${this.#config.topic}`);
      }
      if (isRefusal(error)) throw new Error(lackOf(this.#config, relayRights(this.#config)));
      throw rootCause(error);
    }
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#cluster.disconnect().catch(() => {});
  }

  readonly #onFailure = (error: unknown, failures: number): void => {
    giveUpUnlessBrief(error, failures);
    this.#knowsLeaders = false;
  };

  async #sendToLeaders(messages: OutgoingMessage[]): Promise<void> {
    const [cluster, { topic }] = [this.#cluster, this.#config];
    if (!this.#knowsLeaders) {
      await cluster.connect();
      await cluster.refreshMetadata();
      this.#knowsLeaders = true;
    }
    const sends = [...byLeader(cluster, messages, () => topic)].map(async ([nodeId, led]) =>
      produce(await cluster.findBroker({ nodeId }), topic, led),
    );
    await Promise.all(sends);
  }
}
