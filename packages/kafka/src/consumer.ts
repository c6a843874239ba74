import type { KafkaConfig } from '@freshet/model';
import { deferred } from '@freshet/runtime';
import type { Consumer } from 'kafkajs';
import { BRIEF_RETRY, createKafka, rootCause } from './client.ts';
import { registerCodecs } from './codecs.ts';
import { Fetcher, type MessageTaker } from './fetcher.ts';
import type { Position, TopicPartition } from './positions.ts';

export interface MessageHandler extends MessageTaker {
  /** Called after every rebalance. Nothing is read until it has said where to start each partition. */
  assign(partitions: TopicPartition[]): Promise<Position[]>;
}

const HEARTBEAT_MS = 1000;
const SESSION_TIMEOUT_MS = 10_000;

/**
 * One membership of the consumer group. It never restarts by itself: after `broken`, make another.
 * kafkajs's consumer keeps the membership and commits offsets. It stays paused, and a `Fetcher` does the reading.
 */
export class GroupConsumer {
  /** Rejects on any crash, so that the process is never alive and deaf. */
  readonly broken: Promise<never>;
  readonly #crash = deferred<never>();
  readonly #started = deferred();
  readonly #config: KafkaConfig;
  readonly #consumer: Consumer;
  readonly #topics: string[];
  /** Ends the reading of the partitions that the last rebalance gave it. */
  #assignment = new AbortController();
  #taking = true;
  #joining: Promise<void> | undefined;

  constructor(config: KafkaConfig, topics: string[]) {
    registerCodecs();
    this.#config = config;
    this.#topics = topics;
    this.#consumer = createKafka(config).consumer({
      groupId: config.groupId,
      allowAutoTopicCreation: false,
      sessionTimeout: SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_MS,
      // How long a paused consumer sleeps before it looks whether a heartbeat is due.
      maxWaitTimeInMs: HEARTBEAT_MS / 2,
      retry: { ...BRIEF_RETRY, restartOnFailure: async () => false },
    });
    this.broken = this.#crash.promise;
    this.broken.catch(() => this.stopTaking());
    this.#consumer.on(this.#consumer.events.CRASH, ({ payload }) =>
      this.#crash.reject(rootCause(payload.error)),
    );
  }

  /** Resolves once the group is joined, and reading has begun. */
  async join(handler: MessageHandler): Promise<void> {
    const consumer = this.#consumer;
    consumer.on(consumer.events.REBALANCING, () => this.#assignment.abort());
    // If a join fails in passing, kafkajs goes on as the member that it was, and nothing would be read.
    consumer.on(consumer.events.HEARTBEAT, () => {
      if (this.#taking && this.#assignment.signal.aborted)
        this.#crash.reject(new Error('the consumer group was not joined again after a rebalance'));
    });
    consumer.on(consumer.events.GROUP_JOIN, ({ payload }) => {
      consumer.pause(this.#topics.map((topic) => ({ topic })));
      this.#assignment.abort();
      if (!this.#taking) return;
      this.#assignment = new AbortController();
      const { signal } = this.#assignment;
      this.#read(handler, payload.memberAssignment, signal).catch((error) => {
        if (!signal.aborted) this.#crash.reject(rootCause(error));
      });
    });
    this.#joining = this.#run();
    await Promise.race([this.broken, Promise.all([this.#joining, this.#started.promise])]);
  }

  /** Hands over no more messages. They stay uncommitted. */
  stopTaking(): void {
    this.#taking = false;
    this.#assignment.abort();
  }

  async commit(positions: Position[]): Promise<void> {
    await this.#consumer.commitOffsets(
      positions.map(({ topic, partition, offset }) => ({ topic, partition, offset: String(offset) })),
    );
  }

  async leave(): Promise<void> {
    this.stopTaking();
    // kafkajs cannot stop a consumer that is still joining. It would stay in the group, and hold partitions unread.
    await this.#joining?.catch(() => {});
    await this.#consumer.disconnect().catch(() => {});
  }

  async #run(): Promise<void> {
    await this.#consumer.connect();
    await this.#consumer.subscribe({ topics: this.#topics, fromBeginning: true });
    if (this.#taking) await this.#consumer.run({ autoCommit: false });
  }

  async #read(
    handler: MessageHandler,
    assignment: Record<string, number[]>,
    signal: AbortSignal,
  ): Promise<void> {
    const starts = await handler.assign(
      Object.entries(assignment).flatMap(([topic, all]) => all.map((partition) => ({ topic, partition }))),
    );
    if (signal.aborted) return;
    this.#started.resolve();
    if (starts.length > 0) await new Fetcher(this.#config, starts, handler).run(signal);
  }
}
