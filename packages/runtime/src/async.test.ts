import { getEventListeners } from 'node:events';
import { expect, test, vi } from 'vitest';
import { fakeTimers } from '../../../test/support/fake-timers.ts';
import { abortable, deferred, pause, resultWithin } from './async.ts';

test('work that has settled leaves no listener', async () => {
  const { signal } = new AbortController();
  await Promise.allSettled([abortable(Promise.resolve(), signal), abortable(Promise.reject(), signal)]);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('those who wait on one signal share a listener, and each gets its own outcome', async () => {
  const halt = new AbortController();
  const [done, failed, ...unfinished] = Array.from({ length: 4 }, () => deferred());
  const waits = [done, failed, ...unfinished].map(({ promise }) =>
    abortable(promise, halt.signal).catch(String),
  );
  expect(getEventListeners(halt.signal, 'abort')).toHaveLength(1);
  done.resolve('value');
  failed.reject('failure');
  expect(await Promise.all(waits.slice(0, 2))).toEqual(['value', 'failure']);
  halt.abort('halted');
  expect(await Promise.all(waits.slice(2))).toEqual(['halted', 'halted']);
  expect(getEventListeners(halt.signal, 'abort')).toEqual([]);
  await expect(abortable(Promise.reject('late'), halt.signal)).rejects.toBe('halted');
});

test('a pause ends with its time or its signal, and leaves neither timer nor listener', async () => {
  fakeTimers();
  const halt = new AbortController();
  const ended = [];
  for (const ms of [10, 1000, 2000]) void pause(ms, halt.signal).then(() => ended.push(ms));
  await vi.advanceTimersByTimeAsync(999);
  expect(ended).toEqual([10]);
  halt.abort();
  await pause(3000, halt.signal);
  expect(ended).toEqual([10, 1000, 2000]);
  expect([vi.getTimerCount(), getEventListeners(halt.signal, 'abort')]).toEqual([0, []]);
});

test('resultWithin yields the result, or nothing for work that fails or is late', async () => {
  expect(await resultWithin(60_000, Promise.resolve(1))).toBe(1);
  expect(await resultWithin(60_000, Promise.reject(new Error('failed')))).toBeUndefined();
  expect(await resultWithin(1, new Promise(() => {}))).toBeUndefined();
});
