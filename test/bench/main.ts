import { parseArgs } from 'node:util';
import { cold } from './cold.ts';
import { drain } from './drain.ts';
import { fills } from './fills.ts';
import { growth } from './growth.ts';
import { markdown, section, targetsTable } from './harness/report.ts';
import { openResults } from './harness/results.ts';
import { describeMachine, lazyServers } from './harness/servers.ts';
import { watchSteal } from './harness/usage.ts';
import { history } from './history.ts';
import { hits } from './hits.ts';
import { isolation } from './isolation.ts';
import { latency } from './latency.ts';
import { memory } from './memory.ts';
import { orms } from './orms.ts';
import { penetration } from './penetration.ts';
import { race } from './race.ts';
import { SHIPPED, TUNED } from './sides/pipelines.ts';
import { COMPILING, FULL, QUICK, SMOKE } from './sizes.ts';
import { stampede } from './stampede.ts';
import { tracked } from './tracked.ts';
import { warmup } from './warmup.ts';
import { wildcards } from './wildcards.ts';
import { workers } from './workers.ts';
import { writes } from './writes.ts';

const BENCHMARKS = {
  drain,
  cold,
  history,
  latency,
  isolation,
  memory,
  hits,
  tracked,
  orms,
  race,
  fills,
  wildcards,
  stampede,
  growth,
  writes,
  workers,
  penetration,
  warmup,
};
const NAMES = Object.keys(BENCHMARKS);
const HEADLINES = Object.keys(QUICK);
const SIZES = { full: FULL, quick: QUICK, smoke: SMOKE };

const USAGE = `Usage: npm run bench -- [OPTION...] [NAME...]
  NAME           ${NAMES.join(', ')}; all by default
  --quick        one short run of ${HEADLINES.join(', ')}, in three minutes
  --smoke        a tiny scale, which only shows that the harness works
  --no-debezium  leave the Debezium pipelines out
  --report       measure nothing, and print the stored results
  --publish      measure nothing, and write the stored results into docs/; with a NAME, only its tables`;

function readArguments() {
  const flag = { type: 'boolean' };
  const options = { quick: flag, smoke: flag, 'no-debezium': flag, report: flag, publish: flag };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.quick && values.smoke) throw new Error('Choose one of --quick and --smoke.');
  const scale = ['quick', 'smoke'].find((name) => values[name]) ?? 'full';
  const known = NAMES.filter((name) => SIZES[scale][name]);
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown) throw new Error(`There is no ${values.quick ? 'quick ' : ''}benchmark "${unknown}".`);
  if (scale !== 'full' && values.publish) throw new Error('Only full results are for publishing.');
  if (process.platform !== 'linux') throw new Error('The benchmarks read /proc, so they need Linux.');
  const debeziums = values['no-debezium'] ? [] : values.quick ? [TUNED] : [SHIPPED, TUNED];
  const names = positionals.length > 0 ? positionals : known;
  return { ...values, scale, debeziums, compiling: COMPILING[scale], names };
}

function print(name, result) {
  console.log(`\n## ${name}\n\n${section(result)}`);
}

/** One benchmark's failure does not cost the others their results. */
async function measure(options, results) {
  for (const name of options.names) {
    const started = performance.now();
    // Fresh for each, so that none inherits another's WAL, topics or heap.
    const servers = await lazyServers(options);
    try {
      const machine = await describeMachine(servers);
      const stolen = watchSteal();
      const measured = await BENCHMARKS[name](servers, SIZES[options.scale][name]);
      const result = { targets: [], ...measured, machine, stolen: stolen() };
      results.store(name, result);
      print(name, result);
    } catch (error) {
      console.error(`\n${name} failed:`, error);
      results.store(name, undefined);
      process.exitCode = 1;
    } finally {
      await servers.stop();
    }
    console.error(`\n${name} took ${Math.round((performance.now() - started) / 1000)} s.`);
  }
}

let options;
try {
  options = readArguments();
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exit(2);
}

const results = openResults(options.scale, NAMES, HEADLINES);
if (options.report || options.publish) {
  for (const [name, result] of results.stored(options.names)) print(name, result);
} else {
  await measure(options, results);
}
const targets = results.stored(options.names).flatMap(([, result]) => result.targets);
if (targets.length > 0) console.log(`\n## targets\n\n${markdown(targetsTable(targets))}`);
console.log(`\n${results.machines()}\n\nResults: ${results.file}`);
if (options.publish) results.publish(options.names);
// After a failure, a peer's client may still be reconnecting.
process.stdout.write('', () => process.exit());
