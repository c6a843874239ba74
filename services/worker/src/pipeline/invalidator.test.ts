import { setImmediate as settle } from 'node:timers/promises';
import { KeyTemplate } from '@freshet/model';
import { deferred } from '@freshet/runtime';
import { expect, test, vi } from 'vitest';
import { Backpressure } from '../backpressure.ts';
import { Invalidator } from './invalidator.ts';

const watch = { lookup: [] };
const cache = {
  name: 'article',
  templates: [new KeyTemplate('a:{*}')],
  watches: [{}, watch],
  columns: [],
  secondDeleteMs: [1000],
};
const MB = 1024 * 1024;

/** An invalidator among stages that note what it asks of them. The `hidden` commits show when told to. */
function start({ hidden = [], known = [], replicas = undefined } = {}) {
  const waits = new Map(hidden.map((xid) => [xid, deferred()]));
  const backpressure = new Backpressure();
  const calls = [];
  /** What the next calls wait for. */
  const slow = { delete: undefined, sweep: undefined, scan: undefined, snapshot: undefined };
  const names = (rows) => rows.map(([name]) => name).join();
  const add = async ({ name }, { kind, rows, reason }) => {
    if (kind === 'lookup') calls.push(`look up ${names(rows)}`);
    if (kind === 'sweep') calls.push(`sweep ${name}: ${reason}`);
    await slow[kind];
  };
  const invalidator = new Invalidator(
    { config: { caches: new Map([[cache.name, cache]]) } },
    {
      backpressure,
      visibility: {
        async read() {
          await slow.snapshot;
          return (xid) => !waits.has(xid);
        },
        areKnownVisible: (transactions) => transactions.every(([xid]) => known.includes(xid)),
        visible: async (xid) => waits.get(xid)?.promise,
      },
      replicas: { exist: Boolean(replicas), caughtUp: () => replicas },
      backlogs: {
        add,
        addAfter: (cache, task, waits) => Promise.all(waits.map((wait) => wait.then(() => add(cache, task)))),
      },
      deleter: {
        async deleteAll({ rows }, visible) {
          calls.push(`delete ${names(rows)}; second: ${names(visible) || 'none'}`);
          await slow.delete;
        },
      },
    },
  );
  const track = (work) => work.then(() => calls.push('finished'));
  return {
    invalidator,
    backpressure,
    slow,
    track,
    /** `rows` holds each transaction's one row. */
    invalidate(rows, watch = undefined) {
      const transactions = Object.entries(rows).map(([xid, row]) => [Number(xid), [row]]);
      return track(invalidator.invalidateRows({ cache, watch, transactions }));
    },
    show(xid) {
      waits.get(xid).resolve();
      waits.delete(xid);
    },
    /** What has happened since this was last asked. */
    happened: () => settle().then(() => calls.splice(0)),
  };
}

test('visible commits share one delete, and all their rows get a second', async () => {
  const { invalidate, happened } = start();
  invalidate({ 1: ['a'], 2: ['b'] });
  expect(await happened()).toEqual(['delete a,b; second: a,b', 'finished']);
});

test('a hidden commit is deleted at once and again when it shows, and only then gets its second delete', async () => {
  const { invalidate, show, happened } = start({ hidden: [2] });
  invalidate({ 1: ['a'], 2: ['b'] });
  expect(await happened()).toEqual(['delete a,b; second: a']);
  show(2);
  expect(await happened()).toEqual(['delete b; second: b', 'finished']);
});

test('a delete waits for the snapshot, unless an earlier one shows all of its commits', async () => {
  const { invalidate, slow, happened } = start({ known: [1, 2] });
  const snapshot = deferred();
  slow.snapshot = snapshot.promise;
  invalidate({ 1: ['a'], 2: ['b'] });
  expect(await happened()).toEqual(['delete a,b; second: a,b', 'finished']);
  invalidate({ 2: ['b'], 3: ['c'] });
  expect(await happened()).toEqual([]);
  snapshot.resolve();
  expect(await happened()).toEqual(['delete b,c; second: b,c', 'finished']);
});

test('a lookup runs at once, and again when its commit shows', async () => {
  const { invalidate, show, happened } = start({ hidden: [2] });
  invalidate({ 1: ['a'], 2: ['b'] }, watch);
  expect(await happened()).toEqual(['look up a,b']);
  show(2);
  expect(await happened()).toEqual(['look up b', 'finished']);
});

test('a stuck commit holds up no other, in its own batch or a later one', async () => {
  const { invalidate, show, happened } = start({ hidden: [1, 2] });
  invalidate({ 1: ['stuck'], 2: ['b'] });
  expect(await happened()).toEqual(['delete stuck,b; second: none']);
  show(2);
  expect(await happened()).toEqual(['delete b; second: b']);
  invalidate({ 3: ['c'] });
  expect(await happened()).toEqual(['delete c; second: c', 'finished']);
  show(1);
  expect(await happened()).toEqual(['delete stuck; second: stuck', 'finished']);
});

test.each([
  ['first', []],
  ['repeated', [1]],
])('the work includes the scan that follows the %s delete', async (_, hidden) => {
  const { invalidate, slow, show, happened } = start({ hidden });
  const scan = deferred();
  invalidate({ 1: ['a'] });
  if (hidden.length > 0) await happened();
  slow.scan = scan.promise;
  hidden.forEach(show);
  expect(await happened()).toEqual(['delete a; second: a']);
  scan.resolve();
  expect(await happened()).toEqual(['finished']);
});

test('rows take up room until their first delete, and not while they wait for their commit', async () => {
  const { invalidate, backpressure, slow, happened } = start({ hidden: [1] });
  const deleted = deferred();
  slow.delete = deleted.promise;
  invalidate({ 1: ['a', 'x'.repeat(5 * MB)] });
  await happened();
  expect(backpressure.hasRoom).toBe(false);
  deleted.resolve();
  expect([await happened(), backpressure.hasRoom]).toEqual([[], true]);
});

test('waiting rows past their bound become a sweep after their commit, until there is room again', async () => {
  const { invalidate, show, happened } = start({ hidden: [1, 2, 3] });
  const large = 'x'.repeat(10 * MB);
  invalidate({ 1: ['a', large], 2: ['b', large] });
  expect(await happened()).toEqual(['delete a,b; second: none']);
  show(1);
  expect(await happened()).toEqual(['delete a; second: a']);
  show(2);
  expect(await happened()).toEqual(['sweep article: overflow', 'finished']);

  invalidate({ 3: ['c', large] });
  await happened();
  show(3);
  expect(await happened()).toEqual(['delete c; second: c', 'finished']);
});

test('a sweep runs at once, and again after each of its hidden commits', async () => {
  const { invalidator, track, show, happened } = start({ hidden: [2, 3] });
  track(invalidator.sweep({ cache }, 'truncate', [1]));
  expect(await happened()).toEqual(['sweep article: truncate', 'finished']);
  track(invalidator.sweep({ cache }, 'truncate', [1, 2, 3]));
  expect(await happened()).toEqual(['sweep article: truncate']);
  show(3);
  expect(await happened()).toEqual(['sweep article: truncate']);
  show(2);
  expect(await happened()).toEqual(['sweep article: truncate', 'finished']);
});

test('a sweep with no commit to wait for runs again when the read replicas have caught up', async () => {
  const caughtUp = deferred();
  const { invalidator, track, happened } = start({ replicas: caughtUp.promise });
  track(invalidator.sweepAll('slot-lost', undefined, []));
  expect(await happened()).toEqual(['sweep article: slot-lost']);
  caughtUp.resolve();
  expect(await happened()).toEqual(['sweep article: slot-lost', 'finished']);
});

test.each([
  ['once its last sweep has ended', 'resolve', 1],
  ['never, if that sweep is given up', 'reject', 0],
])('a pending sweep is settled %s', async (_, end, settlements) => {
  const { invalidator, slow, show, happened } = start({ hidden: [1] });
  const pending = { reason: 'catalog-changed', scopes: [{ cache }], xids: [1], settle: vi.fn() };
  const work = Promise.allSettled([
    invalidator.sweepPending(pending, { retryForever: (attempt) => attempt() }),
  ]);
  expect(await happened()).toEqual(['sweep article: catalog-changed']);
  const lastSweep = deferred();
  slow.sweep = lastSweep.promise;
  show(1);
  expect(await happened()).toEqual(['sweep article: catalog-changed']);
  expect(pending.settle).not.toHaveBeenCalled();
  lastSweep[end]();
  await work;
  expect(pending.settle).toHaveBeenCalledTimes(settlements);
});
