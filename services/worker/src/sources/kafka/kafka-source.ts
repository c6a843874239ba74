import {
  assertRights,
  GroupConsumer,
  isRefusal,
  kafkaLabel,
  OffsetOutOfRangeError,
  TopicIds,
  workerRights,
} from '@freshet/kafka';
import type { KafkaConfig, ServiceContext } from '@freshet/model';
import { abortable, Batcher, describeError, Lifecycle, pause, repeat } from '@freshet/runtime';
import type { Backpressure } from '../../backpressure.ts';
import type { KafkaGaps } from '../../recovery/kafka-gaps.ts';
import { Assignment } from './assignment.ts';

import type { TopicReader } from './topic-reader.ts';

const COMMIT_INTERVAL_MS = 500;
const VERIFY_INTERVAL_MS = 1000;
const REMEMBER_INTERVAL_MS = 5000;
const REJOIN_AFTER_MS = 100;
/** A new broker sets its coordinator up when the first group asks for it. */
const COORDINATOR_STARTING = /coordinator is (loading|not available)|not the correct coordinator/;
const QUIET_TRIES = 10;

class TopicAppearedError extends Error {}

interface Uses {
  backpressure: Backpressure;
  reader: TopicReader;
  gaps: KafkaGaps;
}

/** What one membership of the group has to go on. */
interface Membership {
  topicIds: Map<string, string>;
  /** Rejects, and ends the membership, unless the topics are still those of `topicIds`. */
  verify(): Promise<void>;
  ended: AbortSignal;
  connected(): void;
}

/** Keeps a worker in the consumer group, and starts over whenever the topics change under it. */
export class KafkaSource {
  joined = false;
  readonly #context: ServiceContext;
  readonly #config: KafkaConfig;
  readonly #backpressure: Backpressure;
  readonly #reader: TopicReader;
  readonly #gaps: KafkaGaps;
  readonly #awaited = new Set<string>();

  constructor(context: ServiceContext, config: KafkaConfig, { backpressure, reader, gaps }: Uses) {
    this.#context = context;
    this.#config = config;
    this.#backpressure = backpressure;
    this.#reader = reader;
    this.#gaps = gaps;
  }

  run(): Promise<void> {
    const { health, stopping } = this.#context;
    let quietTries = QUIET_TRIES;
    const session = (connected: () => void): Promise<void> =>
      this.#session(connected).catch(async (error) => {
        // Kafka does not say which right was taken away.
        if (isRefusal(error)) await this.#assertRights();
        if (COORDINATOR_STARTING.test(describeError(error)) && quietTries-- > 0)
          return pause(REJOIN_AFTER_MS, stopping);
        // Neither is an outage. The next membership finds the gap, or reads the new topic.
        if (!(error instanceof OffsetOutOfRangeError || error instanceof TopicAppearedError)) throw error;
        return pause(REJOIN_AFTER_MS, stopping);
      });
    return health.keepRunning(kafkaLabel(this.#config), session, stopping, this.#context.isProven);
  }

  #assertRights(): Promise<void> {
    const rights = workerRights(this.#config, this.#reader.topics);
    return abortable(assertRights(this.#config, rights), this.#context.stopping);
  }

  async #session(connected: () => void): Promise<void> {
    const { stopping, halted } = this.#context;
    const { topics } = this.#reader;
    await this.#assertRights();
    await abortable(Promise.resolve(this.#reader.prepare?.()), stopping);
    const ids = new TopicIds(this.#config);
    const membership = new Lifecycle(this.#context);
    try {
      const topicIds = await abortable(ids.read(topics), stopping);
      await abortable(this.#noteMissing(topics.filter((topic) => !topicIds.has(topic))), stopping);
      const checks = new Batcher<void>(async () => {
        try {
          assertSameTopics(topicIds, await ids.read(topics));
        } catch (error) {
          membership.stop(error);
          throw error;
        }
      });
      const ended = membership.stopping;
      const verify = (): Promise<void> => checks.add();
      const verifying = repeat(VERIFY_INTERVAL_MS, ended, () => verify().catch(() => {}));
      if (topicIds.size > 0) {
        await this.#consume({ topicIds, verify, ended, connected });
      } else {
        this.joined = true;
        connected();
        await verifying;
      }
      if (!stopping.aborted) throw ended.reason;
    } finally {
      this.joined = false;
      membership.halt();
      await abortable(ids.close(), halted);
    }
  }

  async #noteMissing(topics: string[]): Promise<void> {
    if (topics.length === 0) return;
    if (!this.#reader.foreign) throw new Error(`topic ${topics} does not exist`);
    await this.#gaps.awaitTopics(topics);
    for (const topic of topics.filter((name) => !this.#awaited.has(name))) {
      this.#awaited.add(topic);
      this.#context.log.warn({ topic }, `Topic ${topic} does not exist. It will be read once it does.`);
    }
  }

  async #consume({ topicIds, verify, ended, connected }: Membership): Promise<void> {
    const { log, stopping, halted } = this.#context;
    const consumer = new GroupConsumer(this.#config, [...topicIds.keys()]);
    let assignment: Assignment | undefined;
    let rebalances = 0;
    let partitions: number[] = [];
    // Refused during a rebalance, which costs only a replay.
    const commit = async (): Promise<void> =>
      assignment?.commit(consumer).catch((error) => log.debug({}, describeError(error)));
    try {
      const joining = consumer.join({
        assign: async (assigned) => {
          const rebalance = ++rebalances;
          void assignment?.revoke();
          assignment = undefined;
          partitions = assigned.map(({ partition }) => partition);
          // Or a recreated topic would be judged by its predecessor's id.
          await verify();
          const starts = await this.#gaps.findStarts(assigned, topicIds);
          if (rebalance === rebalances) assignment = new Assignment(starts, this.#gaps, this.#reader, verify);
          return starts;
        },
        hasRoom: () => this.#backpressure.hasRoom,
        room: (signal) => this.#backpressure.room(signal),
        take: (message) => assignment?.take(message),
        reach: (position) => assignment?.reach(position),
      });
      await abortable(joining.then(commit), ended);
      this.joined = true;
      connected();
      log.info({ partitions }, `Joined consumer group ${this.#config.groupId}.`);
      await Promise.race([
        consumer.broken,
        repeat(COMMIT_INTERVAL_MS, ended, commit),
        repeat(REMEMBER_INTERVAL_MS, ended, async () => assignment?.remember().catch(() => {})),
      ]);
      if (!stopping.aborted) return;

      consumer.stopTaking();
      if (assignment) await abortable(assignment.revoke().then(commit), halted);
    } finally {
      this.joined = false;
      rebalances++;
      void assignment?.revoke();
      await abortable(consumer.leave(), halted);
    }
  }
}

function assertSameTopics(known: Map<string, string>, current: Map<string, string>): void {
  for (const [topic, id] of known)
    if (current.get(topic) !== id) throw new Error(`topic ${topic} was deleted`);
  if (current.size > known.size) throw new TopicAppearedError();
}
