import assert from 'node:assert/strict';
import { backlogsOf, drainBacklog, walsender, warmUp, writeBacklog } from './harness/backlog.ts';
import { inWorld } from './harness/bench-world.ts';
import { count, spread, target } from './harness/report.ts';
import { highest, interleave, ratios, sum } from './harness/runs.ts';
import { peakMegabytes, watchCpu } from './harness/usage.ts';
import { debeziumPipelines, EMBEDDED, THROUGH_KAFKA } from './sides/pipelines.ts';
import { recvlogicalSlot } from './sides/recvlogical.ts';

const RECVLOGICAL = { name: 'pg_recvlogical, to /dev/null' };

export async function drain(servers, size) {
  const backlogs = backlogsOf(size);
  const rows = backlogs.at(-1).last;
  const sides = await interleave(
    [RECVLOGICAL, EMBEDDED, THROUGH_KAFKA, ...debeziumPipelines(servers, 'throughput')],
    size.runs,
    (side) =>
      inWorld(servers, { kafka: side.kafka, rows }, (world) =>
        side.start
          ? throughPipeline(servers, world, side, size, backlogs)
          : throughRecvlogical(world, backlogs),
      ),
  );
  return { ...report(sides, backlogs, size), sides };
}

async function throughPipeline(servers, world, side, size, backlogs) {
  const pipeline = await side.start(world);
  await servers.warm(side, pipeline, () => warmUp(world, size.warmUp));
  const rates = [];
  const busy = [];
  for (const backlog of backlogs) {
    await side.settle?.(world);
    const used = watchCpu([await walsender(world)]);
    const rate = await drainBacklog(world, backlog);
    rates.push(rate);
    busy.push((100 * used() * rate) / (backlog.last - backlog.first + 1));
  }
  pipeline.check();
  return { rates, busy, megabytes: pipeline.pids.map(peakMegabytes) };
}

/** It must be told where to stop, so it connects after the backlog is written. The clock starts after that. */
async function throughRecvlogical(world, backlogs) {
  const rates = [];
  for (const backlog of backlogs) {
    const rows = backlog.last - backlog.first + 1;
    const slot = await recvlogicalSlot(world);
    await writeBacklog(world, backlog);
    const [{ lsn }] = await world.sql('SELECT pg_current_wal_flush_lsn() AS lsn');
    const reader = await slot.attach('--endpos', lsn);
    const started = performance.now();
    assert.equal(await reader.exited, 0, reader.output());
    rates.push((1000 * rows) / (performance.now() - started));
    await slot.decoded(rows / backlog.perTransaction);
    await slot.drop();
  }
  return { rates };
}

function report(sides, backlogs, size) {
  const [baseline, embedded, kafka, ...debezium] = sides;
  const shapes = backlogs.map(({ perTransaction }, index) => ({
    label: `${count(perTransaction)}-row transactions`,
    rate: (run) => run.rates[index],
  }));
  const total = (run) => sum(run.megabytes);
  const targets = shapes.map(({ label, rate }) =>
    target({
      work: `Drain ${label}, embedded`,
      beside: 'pg_recvlogical',
      values: ratios(embedded, baseline, rate),
      bound: 'at least',
      limit: 1,
    }),
  );
  if (debezium.length > 0) {
    const versus = (work, peer, figure, bound, limit) =>
      target({ work, beside: peer.name, values: ratios(kafka, peer, figure), bound, limit });
    targets.push(
      ...shapes.map(({ label, rate }) =>
        versus(`Drain ${label} through Kafka`, highest(debezium, rate), rate, 'at least', 2),
      ),
      versus(
        'Memory while draining through Kafka',
        highest(debezium, shapes[0].rate),
        total,
        'at most',
        0.25,
      ),
    );
  }
  const speeds = {
    title: `Rows drained: ${count(size.inLarge)} in large transactions, then ${count(size.inSmall)} in small ones`,
    header: ['Side', ...shapes.flatMap(({ label }) => [label, 'To pg_recvlogical'])],
    rows: sides.map((side) => [
      side.name,
      ...shapes.flatMap(({ rate }) => [
        spread('rate', side.runs.map(rate)),
        spread('ratio', ratios(side, baseline, rate)),
      ]),
    ]),
  };
  const walsenders = {
    title: "The share of that time in which Postgres's walsender was running, in %",
    header: ['Side', ...shapes.map(({ label }) => label)],
    rows: sides.slice(1).map(({ name, runs }) => [
      name,
      ...shapes.map((_, index) =>
        spread(
          'count',
          runs.map((run) => run.busy[index]),
        ),
      ),
    ]),
  };
  const memory = {
    title: 'Peak resident memory meanwhile',
    header: ['Side', 'Relay or Connect', 'Worker or consumer', 'Together'],
    rows: sides.slice(1).map(({ name, runs }) => [
      name,
      ...[0, 1].map((index) =>
        runs[0].megabytes.length === 1
          ? ''
          : spread(
              'megabytes',
              runs.map((run) => run.megabytes[index]),
            ),
      ),
      spread('megabytes', runs.map(total)),
    ]),
  };
  return { tables: [speeds, walsenders, memory], targets };
}
