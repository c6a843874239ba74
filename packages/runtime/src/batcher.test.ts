import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { fakeTimers } from '../../../test/support/fake-timers.ts';
import { deferred } from './async.ts';
import { Batcher } from './batcher.ts';

/** A batcher whose rounds the test ends. */
function held(rest) {
  const rounds = [];
  const batcher = new Batcher((items) => {
    rounds.push({ items, ...deferred() });
    return rounds.at(-1).promise;
  }, rest);
  return { batcher, rounds, taken: () => rounds.map(({ items }) => items) };
}

test('what is added during a round waits for the next, and gets the result of that one', async () => {
  const { batcher, rounds, taken } = held();
  const results = [batcher.add('a'), batcher.add('b')];
  await nextTurn();
  results.push(batcher.add('c'));
  await nextTurn();
  results.push(batcher.add('d'));
  expect(taken()).toEqual([['a', 'b']]);
  rounds[0].resolve(1);
  await nextTurn();
  expect(taken()[1]).toEqual(['c', 'd']);
  rounds[1].resolve(2);
  expect(await Promise.all(results)).toEqual([1, 1, 2, 2]);
});

test('a failed round fails its own callers alone, and an idle batcher starts again', async () => {
  const { batcher, rounds } = held();
  const failed = batcher.add('a');
  await nextTurn();
  rounds[0].reject(new Error('down'));
  await expect(failed).rejects.toThrow('down');
  await nextTurn();
  const later = batcher.add('b');
  await nextTurn();
  rounds[1].resolve('up');
  expect(await later).toBe('up');
});

test('a rest delays the next round but not the callers, and ends with its signal', async () => {
  const stop = new AbortController();
  const { batcher, rounds, taken } = held({ ms: 3_600_000, signal: stop.signal });
  const first = batcher.add('a');
  await nextTurn();
  rounds[0].resolve();
  await first;
  batcher.add('b');
  await nextTurn();
  expect(taken()).toEqual([['a']]);
  stop.abort();
  await nextTurn();
  expect(taken()).toEqual([['a'], ['b']]);
});

test('a rest counts from the end of the last round, and sets no timer until a round waits for it', async () => {
  fakeTimers();
  const { batcher, rounds, taken } = held({ ms: 100, signal: new AbortController().signal });
  batcher.add('a');
  await vi.advanceTimersByTimeAsync(500);
  rounds[0].resolve();
  await vi.advanceTimersByTimeAsync(60);
  expect(vi.getTimerCount()).toBe(0);
  batcher.add('b');
  await vi.advanceTimersByTimeAsync(39);
  batcher.add('c');
  await vi.advanceTimersByTimeAsync(1);
  expect(taken()).toEqual([['a'], ['b', 'c']]);
});
