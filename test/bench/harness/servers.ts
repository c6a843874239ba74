import { availableParallelism, cpus, totalmem } from 'node:os';
import { startDebezium, startKafka, startPostgres, startRedis } from '@freshet/testing';
import { Redis } from 'ioredis6';
import pg from 'pg';
import { untilCompiled, warmBroker, watchCompilers } from './jvm.ts';

// What kafka-run-class.sh gives every Kafka program. The first two undo the test kit's quick start.
const SHIPPED_JVM = [
  ...['-XX:-UseSerialGC', '-XX:TieredStopAtLevel=4'],
  ...['-XX:+UseG1GC', '-XX:MaxGCPauseMillis=20', '-XX:InitiatingHeapOccupancyPercent=35'],
  ...['-XX:+ExplicitGCInvokesConcurrent', '-XX:MaxInlineLevel=15', '-Djava.awt.headless=true'],
];
// The JVM would otherwise end compiler threads whose CPU time is being read.
const JVM = [...SHIPPED_JVM, '-XX:-UseDynamicNumberOfCompilerThreads'];
// From kafka-server-start.sh and connect-standalone.sh.
const BROKER_HEAP = ['-Xms1G', '-Xmx1G'];
const CONNECT_HEAP = ['-Xms256M', '-Xmx2G'];

async function startBroker() {
  const before = process.env._JAVA_OPTIONS;
  // The JVM reads this variable after its command line, so it wins.
  process.env._JAVA_OPTIONS = [...JVM, ...BROKER_HEAP].join(' ');
  try {
    // Another program can take a port between its choice and the broker's bind.
    return await startKafka().catch((error) => {
      if (!error.message.includes('Address already in use')) throw error;
      return startKafka();
    });
  } finally {
    if (before === undefined) delete process.env._JAVA_OPTIONS;
    else process.env._JAVA_OPTIONS = before;
  }
}

/** Postgres now, and each JVM when a side first asks for it. JVMs stay up, and warm, between runs. */
export async function lazyServers({ debeziums, compiling }) {
  // A local process, so that its walsenders can be paused. No checkpoint falls into a measurement.
  const settings = { max_wal_size: '16GB', checkpoint_timeout: '1h' };
  const postgres = await startPostgres({ local: true, settings });
  const started = new Map();
  const warmed = new Set();
  const once = async (name, start) => {
    if (!started.has(name)) started.set(name, await start());
    return started.get(name);
  };
  const kafka = async () => {
    const isNew = !started.has('kafka');
    const broker = await once('kafka', startBroker);
    if (isNew) await warmBroker(broker, compiling.firstSeconds);
    return broker;
  };
  return {
    postgres,
    kafka,
    debeziums,
    /** Warms a pipeline with `round`. Returns a way to watch its JVMs' compilers. */
    async warm(side, { pids }, round) {
      const all = side.kafka ? [...pids, (await kafka()).pid()] : pids;
      await untilCompiled(
        all,
        warmed.has(side.name) ? compiling.laterSeconds : compiling.firstSeconds,
        round,
      );
      warmed.add(side.name);
      return () => watchCompilers(all);
    },
    /** One Connect worker per name, so that each has a heap and a JIT profile of its own. */
    connect: (name) =>
      once(name, async () =>
        startDebezium({ kafka: (await kafka()).url, jvmArguments: [...JVM, ...CONNECT_HEAP] }),
      ),
    stop: () => Promise.all([postgres, ...started.values()].map((server) => server.stop())),
  };
}

export async function describeMachine({ postgres }) {
  const database = new pg.Client(postgres.url);
  await database.connect();
  const { rows } = await database.query('SHOW server_version').finally(() => database.end());
  const server = await startRedis();
  const redis = new Redis(server.url);
  const [, redisVersion] = /redis_version:(\S+)/.exec(await redis.info('server'));
  redis.disconnect();
  await server.stop();
  return (
    `${availableParallelism()} cores (${cpus()[0].model.trim()}) and ${Math.round(totalmem() / 2 ** 30)} GB, ` +
    `with Node ${process.versions.node}, Postgres ${rows[0].server_version.split(' ')[0]} and Redis ${redisVersion}`
  );
}
