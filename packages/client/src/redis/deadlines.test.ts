import { performance } from 'node:perf_hooks';
import { deferred } from '@freshet/runtime';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Deadlines } from './deadlines.ts';

beforeEach(() => {
  vi.useFakeTimers();
  vi.spyOn(performance, 'now').mockImplementation(() => Date.now());
});
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

test('each reply has its own time, in whatever order they come', async () => {
  const deadlines = new Deadlines(100);
  const outcomes = {};
  const ask = async (name) => {
    const reply = deferred();
    const note = (outcome) => Object.assign(outcomes, { [name]: outcome });
    deadlines.inTime(reply.promise, performance.now()).then(note, ({ message }) => note(message));
    await vi.advanceTimersByTimeAsync(10);
    return reply;
  };
  const [, second, third, fourth] = [await ask('a'), await ask('b'), await ask('c'), await ask('d')];
  second.resolve('early');
  fourth.reject(new Error('refused'));
  await vi.advanceTimersByTimeAsync(70);
  expect(outcomes).toEqual({ a: 'no answer in 100 ms', b: 'early', d: 'refused' });

  await vi.advanceTimersByTimeAsync(20);
  third.resolve('late');
  await ask('e');
  expect([outcomes.c, outcomes.e]).toEqual(['no answer in 100 ms', undefined]);
  await vi.advanceTimersByTimeAsync(100);
  expect(outcomes.e).toBe('no answer in 100 ms');
});
