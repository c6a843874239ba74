import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { SendSpacing } from './send-spacing.ts';

beforeEach(() => vi.useFakeTimers({ toFake: ['performance'] }));
afterEach(() => vi.useRealTimers());

/** From the start of one message to the next, after sends that took this long. */
function spacingAfter(sendsMs) {
  const spacing = new SendSpacing();
  for (const ms of sendsMs) {
    spacing.noteStart();
    vi.advanceTimersByTime(ms);
    spacing.noteEnd();
  }
  spacing.noteStart();
  return spacing.restMs;
}

test.each([
  ['at first', [], 6],
  ['after quick sends', Array(100).fill(1), 3],
  ['after slow ones', Array(100).fill(40), 6],
  ['after one outage among quick ones', [...Array(100).fill(1), 60_000], 3],
])('%s, messages are about so far apart', (_, sendsMs, ms) => {
  expect(spacingAfter(sendsMs)).toBeCloseTo(ms, 0);
});

test('the first message waits for nothing', () => {
  expect(new SendSpacing().restMs).toBeLessThan(0);
});
