import { setImmediate as nextTurn } from 'node:timers/promises';
import type { KafkaConfig } from '@freshet/model';
import { Lifecycle, retry } from '@freshet/runtime';
import { createKafka, giveUpUnlessBrief, RETRY_BACK_OFF } from './client.ts';
import { type Fetched, fetchFrom } from './fetch-request.ts';
import { type Cluster, clusterOf } from './kafkajs-internals.ts';
import { byLeader } from './leaders.ts';
import type { IncomingMessage, Position } from './positions.ts';
import { messagesOf, recordBatchesOf } from './record-batches.ts';

export interface MessageTaker {
  /** Whether it can take another message. */
  hasRoom(): boolean;
  /** Resolves when it has room. Rejects if `signal` aborts first. */
  room(signal: AbortSignal): Promise<void>;
  take(message: IncomingMessage): void;
  /** All before this position has been taken, or is no message: a transaction's end has an offset too. */
  reach(position: Position): void;
}

/** Reads partitions from their leaders, each in order, and follows them when they move. */
export class Fetcher {
  readonly #config: KafkaConfig;
  readonly #taker: MessageTaker;
  readonly #positions: Position[];
  /** The brokers that Kafka last listed, in case those of the configuration are down. */
  #listed: string[] = [];

  /** There must be a partition in `starts`, or kafkajs would ask about every topic. */
  constructor(config: KafkaConfig, starts: Position[], taker: MessageTaker) {
    this.#config = config;
    this.#taker = taker;
    this.#positions = starts.map(({ topic, partition, offset }) => ({ topic, partition, offset }));
  }

  /** Hands over nothing once `signal` has aborted. Rejects then, and on a failure that lasts. */
  async run(signal: AbortSignal): Promise<void> {
    const options = { signal, backOff: RETRY_BACK_OFF, onFailure: giveUpUnlessBrief };
    await retry((connected) => this.#connect(connected, signal), options);
  }

  /** With new connections each time, since kafkajs keeps the part of an answer that a broken one left. */
  async #connect(connected: () => void, signal: AbortSignal): Promise<void> {
    const brokers = [...new Set([...this.#config.brokers, ...this.#listed])];
    const cluster = clusterOf(createKafka({ ...this.#config, brokers }));
    const attempt = new Lifecycle({ stopping: signal, halted: signal });
    let reading: Promise<void>[] = [];
    try {
      for (const { topic } of this.#positions) cluster.targetTopics.add(topic);
      await cluster.connect();
      await cluster.refreshMetadata();
      this.#listed = cluster.brokerPool.metadata.brokers.map(({ host, port }) => `${host}:${port}`);
      const leaders = byLeader(cluster, this.#positions, ({ topic }) => topic);
      let silent = leaders.size;
      const answered = (): void => void (--silent === 0 && connected());
      reading = [...leaders].map(([nodeId, led]) =>
        this.#read(cluster, nodeId, led, answered, attempt.halted),
      );
      await Promise.all(reading);
    } finally {
      attempt.halt();
      void Promise.allSettled(reading).then(() => cluster.disconnect().catch(() => {}));
    }
  }

  async #read(
    cluster: Cluster,
    nodeId: number,
    positions: Position[],
    answered: () => void,
    signal: AbortSignal,
  ): Promise<void> {
    const broker = await cluster.findBroker({ nodeId });
    for (let isFirst = true; !signal.aborted; isFirst = false) {
      const answer = await fetchFrom(broker, positions);
      if (isFirst) answered();
      for (const fetched of answer.fetched) await this.#hand(fetched, signal);
      // The broker fills its answer from the front, so each partition has a turn there.
      positions.push(...positions.splice(0, 1));
      // The deletes go out first. A broker on the same machine could take this process's core to answer.
      await nextTurn();
    }
    throw signal.reason;
  }

  async #hand(fetched: Fetched, signal: AbortSignal): Promise<void> {
    const taker = this.#taker;
    const { position } = fetched;
    for (const batch of recordBatchesOf(fetched)) {
      for (const message of await messagesOf(batch, position)) {
        if (message.offset < position.offset) continue;
        while (!taker.hasRoom()) await taker.room(signal);
        signal.throwIfAborted();
        taker.take(message);
        position.offset = message.offset + 1n;
      }
      if (position.offset >= batch.nextOffset) continue;
      signal.throwIfAborted();
      position.offset = batch.nextOffset;
      taker.reach({ ...position });
    }
  }
}
