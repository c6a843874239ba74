import type { KafkaConfig } from '@freshet/model';
import { deferred } from '@freshet/runtime';
import type { Consumer, EachBatchHandler, TopicPartitionOffset } from 'kafkajs';
import { BRIEF_RETRY, createKafka, rootCause } from './client.ts';
import { registerCodecs } from './codecs.ts';

export interface TopicPartition {
  topic: string;
  partition: number;
}

/** The offset of the next message to read. */
export interface Position extends TopicPartition {
  offset: bigint;
}

export interface IncomingMessage extends TopicPartition {
  offset: string;
  key: Buffer | null;
  value: Buffer | null;
}

export interface MessageHandler {
  /** Called after every rebalance. Nothing is read until it has said where to start each partition. */
  assign(partitions: TopicPartition[]): Promise<Position[]>;
  /** Whether the handler can take another message. */
  hasRoom(): boolean;
  /** Resolves when it has room, or after `ms`. */
  waitForRoom(ms: number): Promise<void>;
  take(message: IncomingMessage): void;
  /** All before this position has been taken, or is no message: a transaction's end has an offset too. */
  reach(position: Position): void;
}

const HEARTBEAT_MS = 1000;
const SESSION_TIMEOUT_MS = 10_000;

/** One membership of the consumer group. It never restarts by itself: after `broken`, make another. */
export class GroupConsumer {
  /** Rejects on any crash, so that the process is never alive and deaf. */
  readonly broken: Promise<never>;
  readonly #crash = deferred<never>();
  readonly #started = deferred();
  readonly #consumer: Consumer;
  readonly #topics: string[];
  #generation = 0;
  /** The generation whose starting positions are set. */
  #reading = -1;
  #taking = true;
  #joining: Promise<void> | undefined;

  constructor(config: KafkaConfig, topics: string[]) {
    registerCodecs();
    this.#topics = topics;
    this.#consumer = createKafka(config).consumer({
      groupId: config.groupId,
      allowAutoTopicCreation: false,
      sessionTimeout: SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_MS,
      maxWaitTimeInMs: 500,
      maxBytes: 2 * 1024 * 1024,
      retry: { ...BRIEF_RETRY, restartOnFailure: async () => false },
    });
    this.broken = this.#crash.promise;
    this.broken.catch(() => {});
    this.#consumer.on(this.#consumer.events.CRASH, ({ payload }) =>
      this.#crash.reject(rootCause(payload.error)),
    );
  }

  /** Resolves once the group is joined, and reading has begun. */
  async join(handler: MessageHandler): Promise<void> {
    const consumer = this.#consumer;
    const { GROUP_JOIN, START_BATCH_PROCESS, END_BATCH_PROCESS } = consumer.events;
    consumer.on(GROUP_JOIN, ({ payload }) => {
      this.#begin(handler, payload.memberAssignment).catch((error) => this.#crash.reject(rootCause(error)));
    });
    // Batches are handled one at a time. One that a rebalance overtook is read again.
    let batchGeneration = 0;
    const isCurrent = (): boolean => this.#taking && batchGeneration === this.#generation;
    consumer.on(START_BATCH_PROCESS, () => {
      batchGeneration = this.#reading;
    });
    consumer.on(END_BATCH_PROCESS, ({ payload: { topic, partition, lastOffset } }) => {
      if (isCurrent()) handler.reach({ topic, partition, offset: BigInt(lastOffset) + 1n });
    });
    this.#joining = this.#run(async ({ batch: { topic, partition, messages }, heartbeat, isStale }) => {
      if (isStale()) batchGeneration = -1;
      for (const { offset, key, value } of messages) {
        while (isCurrent() && !handler.hasRoom()) {
          await handler.waitForRoom(HEARTBEAT_MS);
          await heartbeat();
        }
        if (!isCurrent()) return;
        handler.take({ topic, partition, offset, key, value });
      }
    });
    await Promise.race([this.broken, Promise.all([this.#joining, this.#started.promise])]);
  }

  /** Hands over no more messages. They stay uncommitted. */
  stopTaking(): void {
    this.#taking = false;
  }

  async commit(positions: Position[]): Promise<void> {
    await this.#consumer.commitOffsets(positions.map(spelled));
  }

  async leave(): Promise<void> {
    this.stopTaking();
    // kafkajs cannot stop a consumer that is still joining. It would stay in the group, and hold partitions unread.
    await this.#joining?.catch(() => {});
    await this.#consumer.disconnect().catch(() => {});
  }

  async #run(eachBatch: EachBatchHandler): Promise<void> {
    await this.#consumer.connect();
    await this.#consumer.subscribe({ topics: this.#topics, fromBeginning: true });
    if (this.#taking) await this.#consumer.run({ autoCommit: false, eachBatch });
  }

  async #begin(handler: MessageHandler, assignment: Record<string, number[]>): Promise<void> {
    const generation = ++this.#generation;
    const topics = this.#topics.map((topic) => ({ topic }));
    this.#consumer.pause(topics);
    const positions = await handler.assign(
      Object.entries(assignment).flatMap(([topic, all]) => all.map((partition) => ({ topic, partition }))),
    );
    if (generation !== this.#generation || !this.#taking) return;
    for (const position of positions) this.#consumer.seek(spelled(position));
    this.#reading = generation;
    this.#consumer.resume(topics);
    this.#started.resolve();
  }
}

function spelled({ topic, partition, offset }: Position): TopicPartitionOffset {
  return { topic, partition, offset: String(offset) };
}
