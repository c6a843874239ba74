import { KeyTemplate } from '@freshet/model';
import { deferred } from '@freshet/runtime';
import { expect, test, vi } from 'vitest';
import { fakeTimers } from '../../../../test/support/fake-timers.ts';
import { Backpressure } from '../backpressure.ts';
import { EarlyDeletes } from './early-deletes.ts';

const plainCache = (name, options = {}) => ({
  name,
  templates: [new KeyTemplate(`${name}:{id}`)],
  watches: [{}],
  columns: ['id'],
  secondDeleteMs: [1000],
  ...options,
});
const [article, author] = ['article', 'author'].map((name) => plainCache(name));

/** Among stages that note what is asked of them. The invalidator's work lasts until the test ends it. */
function start({ known = [], areAwaited = false } = {}) {
  fakeTimers();
  const [calls, work] = [[], []];
  const backpressure = new Backpressure();
  const early = new EarlyDeletes(new AbortController().signal, {
    backpressure,
    replicas: { areAwaited },
    visibility: { areKnownVisible: (transactions) => transactions.every(([xid]) => known.includes(xid)) },
    deleter: { deleteEarly: ({ name }, rows) => calls.push(`${name} ${rows.map(([id]) => id)} early`) },
    invalidator: {
      invalidateRows({ cache, transactions }, committedAt) {
        calls.push(`${cache.name} ${transactions.map(([xid]) => xid)} since ${committedAt}`);
        work.push(deferred());
        return work.at(-1).promise;
      },
    },
  });
  return {
    early,
    work,
    backpressure,
    /** A transaction that committed at the time of its id. Undefined if it is not taken. */
    take: (cache, xid, { rows = [[`r${xid}`]], ...step } = {}) =>
      early.take({ cache, watch: cache.watches[0], transactions: [[xid, rows]], ...step }, xid)?.then(
        () => calls.push(`${xid} finished`),
        () => calls.push(`${xid} failed`),
      ),
    /** What has happened since this was last asked. */
    happened: (ms = 0) => vi.advanceTimersByTimeAsync(ms).then(() => calls.splice(0)),
  };
}

test('on a quiet stream the invalidator follows at once, and the step is finished only when it is', async () => {
  const { take, work, happened } = start();
  take(article, 1);
  expect(await happened()).toEqual(['article r1 early', 'article 1 since 1']);
  expect(await happened(1000)).toEqual([]);
  work[0].resolve();
  expect(await happened()).toEqual(['1 finished']);
});

test('the steps of 50 ms go early one by one, and to the invalidator as one for each cache', async () => {
  const { take, work, happened } = start();
  take(article, 1);
  await happened();
  take(article, 3);
  take(author, 4);
  take(article, 2);
  expect(await happened(49)).toEqual(['article r3 early', 'author r4 early', 'article r2 early']);
  expect(await happened(1)).toEqual(['article 3,2 since 2', 'author 4 since 4']);
  work[2].resolve();
  expect(await happened()).toEqual(['4 finished']);
  work[1].reject(new Error('halted'));
  expect(await happened()).toEqual(['3 failed', '2 failed']);
});

test('a step that comes after the invalidator was asked waits for its own turn', async () => {
  const { early, take, work, happened } = start();
  take(article, 1);
  await happened();
  take(article, 2);
  early.repeatNow();
  take(article, 3);
  work[1].resolve();
  expect(await happened()).toEqual([
    'article r2 early',
    'article 2 since 2',
    'article r3 early',
    '2 finished',
  ]);
  expect(await happened(50)).toEqual(['article 3 since 3']);
});

test('rows take up room while they wait for the invalidator', async () => {
  const { take, backpressure, happened } = start();
  take(article, 1);
  await happened();
  take(article, 2, { rows: [['a', 'x'.repeat(5 * 2 ** 20)]] });
  await happened(49);
  expect(backpressure.hasRoom).toBe(false);
  await happened(1);
  expect(backpressure.hasRoom).toBe(true);
});

test.each([
  ['a commit that an earlier snapshot shows', { world: { known: [1] } }],
  ['a worker with read replicas', { world: { areAwaited: true } }],
  ['a lookup', { step: { watch: { lookup: [] } } }],
  ['a batch of over 100 rows', { step: { rows: Array(101).fill(['a']) } }],
  ['a cache with no second delete', { cache: { secondDeleteMs: [] } }],
  ['a cache with leases', { cache: { mode: 'leased' } }],
  ['a cache with watched fills', { cache: { watchFills: {} } }],
  ['a cache with a query', { cache: { query: 'select 1' } }],
  ['a cache with a wildcard', { cache: { templates: [new KeyTemplate('a:{id}:{*}')] } }],
])('there is no early delete for %s', async (_, { world, cache, step }) => {
  const { take, happened } = start(world);
  expect(take(plainCache('article', cache), 1, step)).toBeUndefined();
  expect(await happened(1000)).toEqual([]);
});
