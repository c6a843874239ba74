// A JVM compiles for minutes after its start, on cores that the measured side needs. In production that is long over.
import { readdirSync, readFileSync } from 'node:fs';
import { GroupConsumer, TopicProducer, withAdmin } from '@freshet/kafka';
import { deferred } from '@freshet/runtime';
import { waitFor } from '@freshet/testing';
import { watchCpu } from './usage.ts';

const QUIET_SHARE_OF_A_CORE = 0.05;
const MESSAGES_PER_ROUND = 3000;
const PARTITIONS = 6;

function compilerThreads(pid) {
  const threads = readdirSync(`/proc/${pid}/task`).map((id) => `${pid}/task/${id}`);
  return threads.filter((thread) => {
    try {
      return /^C\d Compiler/.test(readFileSync(`/proc/${thread}/comm`, 'utf8'));
    } catch {
      return false; // it has ended
    }
  });
}

/** Returns a way to ask what share of a core the JVMs among these processes have spent compiling, from now on. */
export function watchCompilers(pids) {
  const used = watchCpu(pids.flatMap(compilerThreads));
  const started = performance.now();
  return () => (1000 * used()) / (performance.now() - started);
}

/** Runs `round`, and repeats it until the compilers were quiet during one, or the time is up. */
export async function untilCompiled(pids, seconds, round) {
  const end = performance.now() + 1000 * seconds;
  let share;
  do {
    share = watchCompilers(pids);
    await round();
  } while (share() >= QUIET_SHARE_OF_A_CORE && performance.now() < end);
}

/** A topic's whole life: messages of all sizes for a consumer that waits, and its commits. */
async function exercise(config) {
  const producer = await TopicProducer.connect(config, { mayCreate: true });
  // A new broker refuses groups for a while.
  const offsets = (admin) => admin.fetchOffsets({ groupId: config.groupId, topics: [config.topic] });
  await waitFor("the group's coordinator", () => withAdmin(config, offsets));
  const consumer = new GroupConsumer(config, [config.topic]);
  let arrival;
  await consumer.join({
    assign: async (partitions) => partitions.map((partition) => ({ ...partition, offset: 0n })),
    hasRoom: () => true,
    take: (message) => arrival.resolve(message),
    reach() {},
  });
  for (let sent = 0; sent < MESSAGES_PER_ROUND; sent++) {
    arrival = deferred();
    const value = Buffer.alloc(sent % 100 === 0 ? 100_000 : 200 + sent);
    await producer.send([{ partition: sent % PARTITIONS, value }]);
    const { topic, partition, offset } = await Promise.race([arrival.promise, consumer.broken]);
    if (sent % 5 === 0) await consumer.commit([{ topic, partition, offset: offset + 1n }]);
  }
  await Promise.all([producer.close(), consumer.leave()]);
  await withAdmin(config, (admin) => admin.deleteTopics({ topics: [config.topic] }));
}

export async function warmBroker(broker, seconds) {
  if (seconds === 0) return;
  let rounds = 0;
  await untilCompiled([broker.pid()], seconds, () => {
    const name = `warm-up-${rounds++}`;
    return exercise({ brokers: [broker.url], topic: name, groupId: name, partitions: PARTITIONS });
  });
}
