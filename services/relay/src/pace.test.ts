import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pace } from './pace.ts';

beforeEach(() => vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => vi.useRealTimers());

/** One that has seen this many messages for two seconds, and has just sent a batch. */
function paced(perSecond, { holdsUpCommits = false, lagMs = 1000, fullness = 0 } = {}) {
  const stream = { messages: 0, gapMs: 0, pauses: [] };
  const pace = new Pace({
    messages: () => stream.messages,
    takeLongestGapMs: () => stream.gapMs,
    lagMs: () => lagMs,
    setPaused: (paused) => stream.pauses.push(paused),
    holdsUpCommits: () => holdsUpCommits,
  });
  const run = (ms) => {
    for (let batch = 0; batch < ms / 10; batch++) {
      vi.advanceTimersByTime(10);
      stream.messages += perSecond / 100;
      pace.noteBatch(fullness);
    }
  };
  run(2000);
  /** Whether the stream is paused in a rest that follows a gap of this length. */
  const pauses = async (gapMs = 0) => {
    Object.assign(stream, { gapMs, pauses: [] });
    await pace.rest(AbortSignal.abort());
    expect([[], [true, false]]).toContainEqual(stream.pauses);
    return stream.pauses.length > 0;
  };
  return { pace, stream, run, pauses };
}

test.each([
  [1500, 0],
  [15_000, 2],
  [21_000, 12],
  [27_000, 50],
  [300_000, 50],
])('at %i messages a second, batches are about %d ms apart', (perSecond, ms) => {
  const { pace } = paced(perSecond);
  expect(pace.restMs).toBeCloseTo(ms, 0);
  vi.advanceTimersByTime(50);
  expect(pace.restMs).toBeLessThanOrEqual(0);
});

test.each([
  [0.1, 50],
  [0.5, 20],
  [1, 10],
])(
  'a rest is no longer than a batch takes to fill: with %d of one every 10 ms, about %d ms',
  (fullness, ms) => {
    expect(paced(300_000, { fullness }).pace.restMs).toBeCloseTo(ms, 0);
  },
);

test('a large transaction in a stream that is not busy makes no one wait', () => {
  const { pace, stream } = paced(1500);
  stream.messages += 3000;
  pace.noteBatch(0);
  expect(pace.restMs).toBeLessThan(1);
});

test('after a quiet spell, a change waits for nothing', () => {
  const { pace, stream } = paced(300_000);
  vi.advanceTimersByTime(1000);
  stream.messages += 3;
  pace.noteBatch(0);
  expect(pace.restMs).toBeLessThan(0.1);
});

test.each([
  ['a busy stream is not read meanwhile', 30_000, {}, true],
  ['a quiet one is', 1500, {}, false],
  ['so is one that commits wait for', 30_000, { holdsUpCommits: true }, false],
])('%s', async (_, perSecond, options, expected) => {
  expect(await paced(perSecond, options).pauses()).toBe(expected);
});

test('pauses that keep Postgres waiting end for two seconds, and a gap now and then ends none', async () => {
  const { pauses, run } = paced(300_000);
  for (const gapMs of [20, 20, 1, 20, 20]) expect(await pauses(gapMs)).toBe(true);
  expect(await pauses(20)).toBe(false);
  run(1990);
  expect(await pauses()).toBe(false);
  run(10);
  expect(await pauses(20)).toBe(true);
});

test('gaps end no pauses while Postgres keeps up with its commits', async () => {
  const { pauses } = paced(300_000, { lagMs: 20 });
  for (let rest = 0; rest < 10; rest++) expect(await pauses(20)).toBe(true);
});

test("a stream too quiet for a rest of its own is paused for the sink's", async () => {
  const { pace, stream } = paced(1500);
  await pace.rest(AbortSignal.abort(), 3);
  expect(stream.pauses).toEqual([true, false]);
});
