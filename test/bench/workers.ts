import { waitFor } from '@freshet/testing';
import { drainBacklog, settle, walsender, warmUp } from './harness/backlog.ts';
import { forbidSweeps, inWorld, startFreshet } from './harness/bench-world.ts';
import { withAdmin } from './harness/kafka-admin.ts';
import { count, spread } from './harness/report.ts';
import { interleave, median, ratios, sum } from './harness/runs.ts';
import { watchCpu } from './harness/usage.ts';

const GROUPS = [1, 2, 4].map((members) => ({ name: `${members} of them`, members }));

async function measure(world, members, size) {
  const { processes, pids } = await startFreshet(world, ['relay', ...Array(members).fill('worker')]);
  await waitFor(
    'every worker to be in the group',
    async () => {
      const [group] = (await withAdmin(world, (admin) => admin.describeGroups([world.ownName]))).groups;
      return group.state === 'Stable' && group.members.length === members;
    },
    { intervalMs: 200 },
  );
  await warmUp(world, size.warmUp);
  await settle(world);
  const check = forbidSweeps(processes);

  const watches = [await walsender(world), ...pids].map((pid) => watchCpu([pid]));
  const backlog = { first: size.warmUp + 1, last: size.warmUp + size.rows, perTransaction: 1000 };
  const rate = await drainBacklog(world, backlog);
  await settle(world);
  const [sender, relay, ...each] = watches.map((used) => used());
  check();
  return { rate, sender, relay, each: each.sort((a, b) => b - a) };
}

export async function workers(servers, size) {
  const sides = await interleave(GROUPS, size.runs, ({ members }) =>
    inWorld(servers, { kafka: true, rows: size.warmUp + size.rows }, (world) =>
      measure(world, members, size),
    ),
  );
  const rate = (run) => run.rate;
  const shares = ({ members, runs }) =>
    Array.from({ length: members }, (_, rank) => median(runs.map(({ each }) => each[rank] / sum(each))))
      .map((share) => `${Math.round(100 * share)}%`)
      .join(', ');
  const table = {
    title: `Draining ${count(size.rows)} rows through Kafka, and the CPU time that it took`,
    header: ['Workers', 'Rows', 'To one worker', 'Walsender', 'Relay', 'All workers', "Each worker's share"],
    rows: sides.map((side) => [
      side.members,
      spread('rate', side.runs.map(rate)),
      spread('ratio', ratios(side, sides[0], rate)),
      ...[(run) => run.sender, (run) => run.relay, (run) => sum(run.each)].map((seconds) =>
        spread('seconds', side.runs.map(seconds)),
      ),
      shares(side),
    ]),
  };
  return { tables: [table], sides };
}
