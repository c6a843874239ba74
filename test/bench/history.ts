import { backlogsOf, drainBacklog, settle, warmUp } from './harness/backlog.ts';
import { inWorld, startFreshet } from './harness/bench-world.ts';
import { count, spread, target } from './harness/report.ts';
import { interleave, ratios } from './harness/runs.ts';
import { watchCpu } from './harness/usage.ts';

const PAIRS_PER_RUN = 3;
const SIDES = [
  { name: 'With history', config: {} },
  { name: 'Without', config: { history: 'off' } },
];

/**
 * What the history of keys costs the embedded drain. The difference is smaller than that between two runs, so both
 * sides are up at once, and take turns to drain the same backlog.
 */
export async function history(servers, size) {
  const backlogs = backlogsOf(size);
  const rows = backlogs.at(-1).last;
  const sides = SIDES.map((side) => ({ ...side, runs: [] }));
  for (let run = 0; run < size.runs; run++) {
    const [first, second] = SIDES.map(({ config }) => ({ rows, config }));
    const measured = await inWorld(servers, first, (a) =>
      inWorld(servers, second, (b) => drainInTurns([a, b], backlogs, size)),
    );
    for (const [index, { runs }] of measured.entries()) sides[index].runs.push(...runs);
  }
  return report(sides, backlogs);
}

async function drainInTurns(worlds, backlogs, size) {
  const pipelines = [];
  for (const world of worlds) {
    pipelines.push({ world, ...(await startFreshet(world)) });
    await warmUp(world, size.warmUp);
    await settle(world);
  }
  return interleave(pipelines, PAIRS_PER_RUN, async ({ world, pids: [pid], check }) => {
    const drains = [];
    for (const backlog of backlogs) {
      const used = watchCpu([pid]);
      const rate = await drainBacklog(world, backlog);
      await settle(world);
      drains.push({ rate, cpu: used() });
    }
    check();
    return drains;
  });
}

function report([on, off], backlogs) {
  const shapes = backlogs.map(({ perTransaction }, index) => ({
    label: `${count(perTransaction)}-row transactions`,
    rate: (run) => run[index].rate,
    cpu: (run) => run[index].cpu,
  }));
  const table = {
    title: `What the history of keys costs the embedded drain, in ${on.runs.length} pairs`,
    header: ['Backlog', on.name, off.name, 'Rate, with to without', "Freshet's CPU time, with to without"],
    rows: shapes.map(({ label, rate, cpu }) => [
      label,
      ...[on, off].map(({ runs }) => spread('rate', runs.map(rate))),
      ...[rate, cpu].map((figure) => spread('ratio', ratios(on, off, figure))),
    ]),
  };
  const targets = shapes.map(({ label, rate }) =>
    target({
      work: `Drain ${label}, with history to without`,
      values: ratios(on, off, rate),
      bound: 'at least',
      limit: 0.95,
    }),
  );
  return { tables: [table], targets };
}
