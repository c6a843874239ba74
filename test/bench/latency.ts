import { warmUp } from './harness/backlog.ts';
import { inWorld } from './harness/bench-world.ts';
import { loadPlanner, measureDelays, NOTIFYING } from './harness/delays.ts';
import { count, spell, spread, target } from './harness/report.ts';
import { interleave, ratios } from './harness/runs.ts';
import {
  barePipeline,
  debeziumPipelines,
  EMBEDDED,
  SHIPPED,
  THROUGH_KAFKA,
  TUNED,
} from './sides/pipelines.ts';

/** Its messages are about as far apart as those of a warm Freshet. */
const BARE = barePipeline(3);

export async function latency(servers, { bare: hasBare = true, ...size }) {
  const planner = loadPlanner(size.warmUp);
  const firstSeconds = planner.next(size.rates[0], size.firstSeconds, 0);
  // A backlog comes in few messages, so it leaves the code for each message cold.
  const settling = planner.next(size.rates[0], size.settlingSeconds);
  const loads = size.rates.map((rate, index) => planner.next(rate, size.seconds[index]));
  const options = { rows: planner.last, redisSettings: NOTIFYING };
  const inNode = [EMBEDDED, THROUGH_KAFKA, ...(hasBare ? [BARE] : [])];
  const sides = await interleave([...inNode, ...debeziumPipelines(servers, 'latency')], size.runs, (side) =>
    inWorld(servers, { ...options, kafka: side.kafka }, async (world) => {
      const pipeline = await side.start(world);
      // Connect's JVM is warm by then, so Debezium has no first seconds.
      const cold = inNode.some(({ name }) => name === side.name)
        ? await measureDelays(world, firstSeconds)
        : undefined;
      const watchCompilers = await servers.warm(side, pipeline, async () => {
        await warmUp(world, size.warmUp);
        // Rounds share their rows, and the second deletes of one would take the keys of the next.
        await side.settle?.(world);
        await measureDelays(world, settling);
      });
      const warm = [];
      for (const load of loads) {
        const compiling = watchCompilers();
        warm.push({ ...(await measureDelays(world, load)), compiling: 100 * compiling() });
      }
      pipeline.check();
      return { cold, warm };
    }),
  );
  return report(sides, size);
}

function report(sides, size) {
  const [, kafka] = sides;
  const [shipped, tuned] = [SHIPPED, TUNED].map((peer) => sides.find(({ name }) => name === peer));
  const tables = size.rates.map((rate, index) => ({
    title: `Commit to delete at ${count(rate)} transactions/s, for ${size.seconds[index]} s a run`,
    header: [
      'Side',
      'p50',
      'p99',
      'Rate reached',
      'Mean start lag',
      'Runs that held the rate',
      'JVMs compiling, % of a core',
    ],
    rows: sides.map(({ name, runs }) => {
      const all = (field) => runs.map((run) => run.warm[index][field]);
      return [
        name,
        spread('ms', all('p50')),
        spread('ms', all('p99')),
        spread('rate', all('perSecond')),
        `up to ${spell('ms', Math.max(...all('lagMs')))}`,
        `${all('held').filter(Boolean).length} of ${runs.length}`,
        name === EMBEDDED.name ? '' : spread('count', all('compiling')),
      ];
    }),
  }));
  const targets = size.rates.flatMap((rate, index) => {
    const mostlyHeld = ({ runs }) => runs.filter((run) => run.warm[index].held).length > runs.length / 2;
    const versus = (peer, bound, limit) => {
      const behind = [kafka, peer].filter((side) => !mostlyHeld(side)).map(({ name }) => name);
      return target({
        work: `p99 at ${count(rate)} transactions/s through Kafka`,
        beside: peer.name,
        values: ratios(kafka, peer, (run) => run.warm[index].p99),
        bound,
        limit,
        doubt: behind.length > 0 ? `the rate was not held with ${behind.join(' or ')}` : undefined,
      });
    };
    return [shipped && versus(shipped, 'at most', 1 / 3), tuned && versus(tuned, 'at most', 1)].filter(
      Boolean,
    );
  });
  const toWarm = ({ runs }) => runs.map(({ cold, warm }) => cold.p99 / warm[0].p99);
  tables.push({
    title: `The same in a process's first ${size.firstSeconds} s, at ${count(size.rates[0])} transactions/s`,
    header: ['Side', 'p50', 'p99', 'p99 to warm'],
    rows: sides
      .filter(({ runs }) => runs[0].cold)
      .map((side) => [
        side.name,
        ...['p50', 'p99'].map((field) =>
          spread(
            'ms',
            side.runs.map(({ cold }) => cold[field]),
          ),
        ),
        spread('ratio', toWarm(side)),
      ]),
  });
  const work = 'p99 through Kafka in the first seconds, to warm';
  targets.push(target({ work, values: toWarm(kafka), bound: 'at most', limit: 2 }));
  return { tables, targets, sides };
}
