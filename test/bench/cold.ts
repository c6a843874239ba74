import assert from 'node:assert/strict';
import { waitFor } from '@freshet/testing';
import { settle } from './harness/backlog.ts';
import { allDeleted, cacheArticles, inWorld, PATIENT, startFreshet } from './harness/bench-world.ts';
import { count, spread, target } from './harness/report.ts';
import { interleave, ratios } from './harness/runs.ts';
import { recvlogicalSlot } from './sides/recvlogical.ts';

const PER_TRANSACTION = 1000;
const ROW_BYTES = 120;

const writeBacklog = (world, rows) =>
  world.sql(`DO $$ BEGIN FOR low IN 1..${rows} BY ${PER_TRANSACTION} LOOP
    INSERT INTO articles SELECT n, left(repeat(md5(n::text), 4), ${ROW_BYTES - 8}), 0
      FROM generate_series(low, low + ${PER_TRANSACTION - 1}) n;
    COMMIT; END LOOP; END $$`);

/** The milliseconds from the start of a process until it began to drain, and until it had finished. */
async function clock(begin, finish) {
  const started = performance.now();
  const begun = await begin();
  const beganMs = performance.now() - started;
  await finish(begun);
  return { beganMs, endedMs: performance.now() - started };
}

const RECVLOGICAL = {
  name: 'pg_recvlogical, to /dev/null',
  async measure(world, rows) {
    const slot = await recvlogicalSlot(world);
    await writeBacklog(world, rows);
    const [{ lsn }] = await world.sql('SELECT pg_current_wal_flush_lsn() AS lsn');
    const times = await clock(
      () => slot.attach('--endpos', lsn),
      async (reader) => assert.equal(await reader.exited, 0, reader.output()),
    );
    await slot.decoded(rows / PER_TRANSACTION);
    await slot.drop();
    return times;
  },
};

const EMBEDDED = {
  name: 'Freshet, embedded',
  async measure(world, rows) {
    const { processes } = await startFreshet(world);
    await processes[0].stop();
    await cacheArticles(world, { first: 1, last: rows });
    await writeBacklog(world, rows);
    let freshet;
    const times = await clock(
      () => {
        freshet = world.spawn();
        return waitFor('the first delete', async () => !(await world.redis.exists('article:1')), PATIENT);
      },
      () => allDeleted(world, `article:${rows}`),
    );
    const ended = performance.now();
    await settle(world);
    assert.deepEqual(freshet.sweeps(), []);
    return { ...times, settledMs: performance.now() - ended };
  },
};

export async function cold(servers, { runs, transactions }) {
  const rows = transactions * PER_TRANSACTION;
  const sides = await interleave([RECVLOGICAL, EMBEDDED], runs, (side) =>
    inWorld(servers, {}, (world) => side.measure(world, rows)),
  );
  const [baseline, embedded] = sides;
  const whole = ({ endedMs }) => (1000 * rows) / endedMs;
  const draining = ({ beganMs, endedMs }) => (1000 * rows) / (endedMs - beganMs);
  const table = {
    title: `${count(transactions)} transactions of ${count(PER_TRANSACTION)} rows of ${ROW_BYTES} bytes`,
    header: [
      'Side',
      'Starting',
      'Rows, start included',
      'To the first',
      'Rows, once started',
      'To the first',
      'Second deletes end after',
    ],
    rows: sides.map((side) => [
      side.name,
      spread(
        'ms',
        side.runs.map((run) => run.beganMs),
      ),
      ...[whole, draining].flatMap((rate) => [
        spread('rate', side.runs.map(rate)),
        spread('ratio', ratios(side, baseline, rate)),
      ]),
      side === baseline
        ? ''
        : spread(
            'ms',
            side.runs.map((run) => run.settledMs),
          ),
    ]),
  };
  const fromCold = target({
    work: 'Drain from a cold start, embedded',
    beside: 'pg_recvlogical',
    values: ratios(embedded, baseline, whole),
    bound: 'at least',
    limit: 1.2,
  });
  return { tables: [table], targets: [fromCold], sides };
}
