import { setImmediate as settle } from 'node:timers/promises';
import { deferred } from '@freshet/runtime';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Outbox } from './outbox.ts';

const cache = { name: 'article', definition: 'd', watches: [{}] };
const FILLS_A_BATCH = ['x'.repeat(128 * 1024)];

/** A running outbox, whose sink takes a batch only when told to, and finishes it only when told to. */
function start() {
  const [deliveries, positions, congestion] = [[], [], []];
  let ready = deferred();
  const sink = {
    restMs: 3,
    ready: () => ready.promise,
    deliver(batch) {
      const { promise, resolve, reject } = deferred();
      const xids = batch.changes.flatMap(({ transactions }) => transactions.map(([xid]) => xid));
      deliveries.push({ batch, xids, finish: resolve, fail: reject });
      return promise;
    },
  };
  const progress = {
    delivered: (lsn) => positions.push(Number(lsn)),
    congested: (congested) => congestion.push(congested),
  };
  const pace = { noteBatch: vi.fn(), rest: vi.fn() };
  const outbox = new Outbox(sink, progress, pace);
  const halt = new AbortController();
  const running = outbox.run(halt.signal).catch((error) => error);
  onTestFinished(() => halt.abort());
  return {
    outbox,
    pace,
    deliveries,
    positions,
    congestion,
    halt,
    running,
    /** A transaction of one row, whose position is its id. */
    commit(xid, row = [String(xid)]) {
      outbox.begin(1000 + xid);
      outbox.addRow(cache, xid, row);
      outbox.addPosition(BigInt(xid));
    },
    async takeBatch() {
      await settle();
      const { resolve } = ready;
      ready = deferred();
      resolve();
      await settle();
      return deliveries.at(-1);
    },
  };
}

test('what piles up while the sink is busy goes as one batch, with the oldest commit time and the newest marker', async () => {
  const { outbox, commit, takeBatch, deliveries } = start();
  commit(1);
  await takeBatch();
  for (const xid of [2, 3, 4]) {
    commit(xid);
    outbox.addMarker({ time: xid });
    await settle();
  }
  expect((await takeBatch()).batch).toMatchObject({ committedAt: 1002, marker: { time: 4 } });
  expect(deliveries.map(({ xids }) => xids)).toEqual([[1], [2, 3, 4]]);
});

test('the pace rests for as long as the sink asks, while the sink is still busy', async () => {
  const { pace, commit, halt, deliveries } = start();
  commit(1);
  await settle();
  expect(pace.rest.mock.calls).toEqual([[halt.signal, 3]]);
  expect(deliveries).toEqual([]);
});

test('a batch fills for as long as the pace rests, unless it is full', async () => {
  const { pace, commit, takeBatch, deliveries } = start();
  const rested = deferred();
  pace.rest.mockReturnValueOnce(rested.promise).mockReturnValue(deferred().promise);
  commit(1);
  await settle();
  commit(2);
  expect(pace.rest).toHaveBeenCalledOnce();
  rested.resolve();
  await takeBatch();
  commit(3, FILLS_A_BATCH);
  await takeBatch();
  expect(deliveries.map(({ xids }) => xids)).toEqual([[1, 2], [3]]);
  expect(pace.noteBatch.mock.calls).toEqual([[expect.closeTo(0)], [expect.closeTo(1)]]);
});

test('the stream is told to wait when two full batches wait, and to go on when one has left', async () => {
  const { commit, takeBatch, congestion } = start();
  commit(1, FILLS_A_BATCH);
  expect(congestion).toEqual([]);
  commit(2, FILLS_A_BATCH);
  expect(congestion).toEqual([true]);
  // What the stream had read already still arrives.
  commit(3, FILLS_A_BATCH);
  expect((await takeBatch()).xids).toEqual([1]);
  expect(congestion).toEqual([true]);
  expect((await takeBatch()).xids).toEqual([2]);
  expect(congestion).toEqual([true, false]);
  expect((await takeBatch()).xids).toEqual([3]);
  expect(congestion).toEqual([true, false]);
});

test('a position is reported only once all before it is delivered, in whatever order deliveries finish', async () => {
  const action = fc.oneof(fc.constantFrom('commit', 'large commit', 'take', 'take'), fc.nat());
  await fc.assert(
    fc.asyncProperty(fc.array(action, { maxLength: 40, size: 'max' }), async (actions) => {
      const { commit, takeBatch, deliveries, positions } = start();
      const finished = new Set();
      const unfinished = () => deliveries.filter((delivery) => !finished.has(delivery));
      const finish = async (delivery) => {
        finished.add(delivery);
        delivery.finish();
        await settle();
      };
      let commits = 0;
      const act = async (action) => {
        if (action === 'take') await takeBatch();
        else if (typeof action === 'string') commit(++commits, action === 'commit' ? ['x'] : FILLS_A_BATCH);
        else if (unfinished().length > 0) await finish(unfinished()[action % unfinished().length]);
        const safe = new Set([...finished].flatMap(({ xids }) => xids));
        for (let xid = positions.at(-1) ?? 0; xid > 0; xid--) expect(safe).toContain(xid);
      };
      for (const action of actions) await act(action);
      for (let batches = 0; batches <= commits; batches++) await act('take');
      while (unfinished().length > 0) await act(unfinished().length - 1);

      const all = Array.from({ length: commits }, (_, index) => index + 1);
      expect(deliveries.flatMap(({ xids }) => xids)).toEqual(all);
      expect(positions).toEqual(all.filter((xid) => positions.includes(xid)));
      expect(positions.at(-1) ?? 0).toBe(commits);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a position with nothing to send costs no delivery, and still waits for what came before', async () => {
  const { outbox, commit, takeBatch, deliveries, positions } = start();
  commit(1);
  const first = await takeBatch();
  outbox.addPosition(2n);
  await takeBatch();
  expect([deliveries.length, positions]).toEqual([1, []]);
  first.finish();
  await settle();
  expect(positions).toEqual([2]);
});

test('a failed delivery holds the position and its sweep, whatever is delivered after it', async () => {
  const { outbox, commit, takeBatch, positions } = start();
  const swept = vi.fn();
  commit(1);
  (await takeBatch()).finish();
  commit(2);
  outbox.addSweep({ cache }, 'truncate', [2]).then(swept);
  (await takeBatch()).fail(new Error('halted'));
  commit(3);
  (await takeBatch()).finish();
  await settle();
  expect(positions).toEqual([1]);
  expect(swept).not.toHaveBeenCalled();
});

test('a sweep resolves when the batch that holds it is delivered', async () => {
  const { outbox, takeBatch } = start();
  const swept = [];
  const sweep = (schema) =>
    outbox.addSweep({ cache, schema }, 'truncate', [1]).then(() => swept.push(schema));
  sweep('a');
  sweep('b');
  const first = await takeBatch();
  sweep('c');
  const second = await takeBatch();
  expect([first.batch.sweeps.map(({ schema }) => schema), swept]).toEqual([['a', 'b'], []]);
  first.finish();
  await settle();
  expect(swept).toEqual(['a', 'b']);
  second.finish();
  await settle();
  expect(swept).toEqual(['a', 'b', 'c']);
});

test('it is drained when nothing waits and nothing is under way', async () => {
  const { outbox, commit, takeBatch, halt } = start();
  await outbox.drained(halt.signal);
  commit(1);
  const drained = vi.fn();
  outbox.drained(halt.signal).then(drained);
  const first = await takeBatch();
  commit(2);
  (await takeBatch()).finish();
  await settle();
  expect(drained).not.toHaveBeenCalled();
  first.finish();
  await settle();
  expect(drained).toHaveBeenCalled();
});

test('once halted, it delivers nothing more, and is never drained', async () => {
  const { outbox, commit, takeBatch, deliveries, halt, running } = start();
  commit(1);
  await settle();
  halt.abort('halted');
  await takeBatch();
  expect([await running, deliveries]).toEqual(['halted', []]);
  await expect(outbox.drained(halt.signal)).rejects.toBe('halted');
});

test('a batch grows with the number of its caches, up to half of what Kafka takes', async () => {
  const { outbox, takeBatch } = start();
  const caches = Array.from({ length: 1000 }, (_, index) => ({ ...cache, name: `c${index}`, watches: [{}] }));
  for (let id = 0; id < 100; id++) for (const each of caches) outbox.addRow(each, 1, [String(id)]);
  const { length } = JSON.stringify((await takeBatch()).batch);
  expect(length).toBeGreaterThan(256 * 1024);
  expect(length).toBeLessThanOrEqual(512 * 1024);
});
