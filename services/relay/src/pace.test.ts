import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pace } from './pace.ts';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date', 'performance'] }));
afterEach(() => vi.useRealTimers());

/** One that has seen this rate for a second, and has just sent a batch. */
function paced(perSecond, { lagMs = 0, holdsUpCommits = false } = {}) {
  const pauses = [];
  const pace = new Pace({ setPaused: (paused) => pauses.push(paused), holdsUpCommits: () => holdsUpCommits });
  for (let batch = 0; batch < 100; batch++) {
    vi.advanceTimersByTime(10);
    for (let commit = 0; commit < perSecond / 100; commit++) pace.noteCommit(Date.now() - lagMs);
    pace.noteBatch();
  }
  return { pace, pauses };
}

test.each([
  [500, 0],
  [5000, 2],
  [10_000, 7],
  [20_000, 25],
  [100_000, 25],
])('at %i transactions a second, batches are about %d ms apart', (perSecond, ms) => {
  const { pace } = paced(perSecond);
  expect(pace.restMs).toBeCloseTo(ms, 0);
  vi.advanceTimersByTime(25);
  expect(pace.restMs).toBeLessThanOrEqual(0);
});

test('after a quiet spell, a change waits for nothing', () => {
  const { pace } = paced(100_000);
  vi.advanceTimersByTime(1000);
  pace.noteCommit(Date.now());
  pace.noteBatch();
  expect(pace.restMs).toBeLessThan(0.1);
});

test.each([
  ['a busy stream is not read meanwhile', 10_000, {}, [true, false]],
  ['a quiet one is', 500, {}, []],
  ['so is a backlog', 10_000, { lagMs: 300 }, []],
  ['so is one that commits wait for', 10_000, { holdsUpCommits: true }, []],
])('%s', async (_, perSecond, options, expected) => {
  const { pace, pauses } = paced(perSecond, options);
  await pace.rest(new AbortController().signal);
  expect(pauses).toEqual(expected);
});
