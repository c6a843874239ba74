import type { ChangeSink, ServiceContext } from '@freshet/model';
import { createPool } from '@freshet/postgres';
import { abortable, aborted, type Service, untilStopped } from '@freshet/runtime';
import { BacklogRecords } from '@freshet/store';
import { createBacklogs } from './backlog/create.ts';
import { Backpressure } from './backpressure.ts';
import { connectPostgres, Databases } from './connections.ts';
import { auditContinuously } from './continuous-audit.ts';
import { Confirmation } from './deletes/confirmation.ts';
import { Deleter } from './deletes/deleter.ts';
import { Gathering } from './deletes/gathering.ts';
import { Precedence } from './deletes/precedence.ts';
import { SecondDeletes } from './deletes/second-deletes.ts';
import { WatchedFills } from './fills/watched-fills.ts';
import { CommitVisibility } from './pipeline/commit-visibility.ts';
import { EarlyDeletes } from './pipeline/early-deletes.ts';
import { Invalidator } from './pipeline/invalidator.ts';
import { PartitionProcessor } from './pipeline/partition-processor.ts';
import { Replicas } from './pipeline/replicas.ts';
import { Rollout } from './pipeline/rollout.ts';
import { Queues } from './queues.ts';
import { watchForAbandonedBacklogs } from './recovery/abandoned-backlogs.ts';
import { sweepWhenPending, watchForLostWrites } from './recovery/background-sweeps.ts';
import { KafkaGaps } from './recovery/kafka-gaps.ts';
import { untilLogsCompared } from './recovery/logs-compared.ts';
import { LostJobs } from './recovery/lost-jobs.ts';
import { RefillScheduler } from './refill/scheduler.ts';
import { debeziumTopics } from './sources/debezium/debezium-topics.ts';
import { KafkaSource } from './sources/kafka/kafka-source.ts';
import { relayTopic } from './sources/kafka/relay-topic.ts';
import { consumeSecondDeletes } from './sources/second-delete-jobs.ts';
import { checkServers } from './start-checks.ts';
import { IndexedKeys } from './wildcards/indexed-keys.ts';

export interface Worker extends Service {
  /** Where a relay in this process puts its batches when there is no Kafka. */
  sink: ChangeSink;
}

/** A change flows from sources/ through pipeline/ to deletes/, or to backlog/ if it is slow work. They are built in reverse, so none knows an earlier one. */
export function createWorker(context: ServiceContext): Worker {
  const { config, stopping, halted } = context;
  const postgres = connectPostgres(context);
  const databases = new Databases(context);
  const redis = databases.main;
  const queues = new Queues(context);
  // Filling and auditing have connections of their own, so that they cannot delay invalidation.
  const background = { pool: createPool(config.postgres), databases: new Databases(context), queues };

  const backpressure = new Backpressure();
  const confirmation = new Confirmation(context, databases, queues.redis);
  const secondDeletes = new SecondDeletes(halted, queues, confirmation);
  const types = new Map<string, ReadonlyMap<string, string>>();
  const fills = new WatchedFills(context, { databases, confirmation, types });
  const indexed = new IndexedKeys(context, databases);
  const gathering = new Gathering();
  const deleter = new Deleter(context, { databases, secondDeletes, confirmation, gathering, fills, indexed });
  const records = new BacklogRecords(redis.connection, config.name);
  const slow = createBacklogs(context, {
    postgres,
    databases,
    records,
    confirmation,
    deleter,
    secondDeletes,
    fills,
    indexed,
    types,
  });
  const { backlogs } = slow;

  const replicas = new Replicas(context, postgres, backpressure);
  const visibility = new CommitVisibility(context, postgres, replicas);
  const invalidator = new Invalidator(context, {
    backpressure,
    visibility,
    replicas,
    backlogs,
    deleter,
    postgres,
  });
  const earlyDeletes = new EarlyDeletes(halted, {
    backpressure,
    visibility,
    replicas,
    invalidator,
    deleter,
  });
  const rollout = new Rollout(context, { invalidator, visibility, redis });
  const precedence = new Precedence();
  const stages = {
    backpressure,
    earlyDeletes,
    invalidator,
    replicas,
    rollout,
    confirmation,
    gathering,
    precedence,
    redis,
  };
  const processorFor = (partition: number): PartitionProcessor =>
    new PartitionProcessor(context, stages, partition);
  const pipeline = { backpressure, invalidator, visibility, processorFor };
  const { positions } = confirmation;

  const debezium =
    config.debezium && debeziumTopics(context, config.debezium.topics, pipeline, postgres, redis);
  let kafka: KafkaSource | undefined;
  if (config.kafka) {
    const reader = debezium ?? relayTopic(context, config.kafka, pipeline);
    const gaps = new KafkaGaps(config, config.kafka, { invalidator, positions, redis }, reader.foreign);
    kafka = new KafkaSource(context, config.kafka, { backpressure, reader, gaps });
  }
  const embedded = processorFor(0);

  let started = false;
  const start = async (): Promise<void> => {
    slow.sweeper.learnTypes(await checkServers(context, { postgres, databases, queues }));
    await debezium?.catalog.start();
    consumeSecondDeletes(context, { queues, invalidator, precedence });
    started = true;
  };

  return {
    sink: { ready: () => backpressure.room(halted), deliver: (batch) => embedded.process(batch), positions },

    waitingFor() {
      if (!started) return 'Postgres and Redis';
      if (!fills.hasStarted) return "Redis's keyspace events";
      return kafka && !kafka.joined ? 'the consumer group' : debezium?.formats.waitingFor();
    },

    async run() {
      fills.start();
      indexed.start();
      if (replicas.areAwaited) sweepWhenPending(context, replicas, invalidator, redis);
      await untilStopped(start(), stopping);
      if (!started) return;
      const compared = untilLogsCompared(context, redis.connection, kafka);
      for (const server of confirmation.servers) watchForLostWrites(context, server, invalidator, compared);
      void new LostJobs(context, queues, confirmation).watch();
      watchForAbandonedBacklogs(context, { records, backlogs, invalidator, rollout, redis });
      await Promise.all([
        kafka?.run() ?? aborted(stopping),
        debezium?.catalog.run(),
        new RefillScheduler(context, background).run(debezium && kafka),
        auditContinuously(context, background),
      ]);
    },

    async close() {
      // Jobs that wait for a server which is down must not keep the other connections open.
      await abortable(queues.stopConsuming(), halted).catch(() => {});
      await Promise.all([slow.close(), fills.close()]);
      indexed.close();
      await abortable(queues.close(), halted).catch(() => {});
      databases.close();
      background.databases.close();
      await Promise.all([postgres.connection.end(), background.pool.end(), replicas.close()]);
    },
  };
}
