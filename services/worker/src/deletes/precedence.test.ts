import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Precedence } from './precedence.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const late = () => ({ committedAt: Date.now() - 1000 });

/** How long a second delete waits, to the next 100 ms, while `batchAt` gives the batch for each of those. */
async function waitOf(batchAt, dueAt = Date.now()) {
  const precedence = new Precedence();
  precedence.noteArrival(batchAt(0));
  let hasRun = false;
  precedence.giveWay(dueAt).then(() => {
    hasRun = true;
  });
  await vi.advanceTimersByTimeAsync(1);
  let ms = 0;
  while (!hasRun && ms < 10_000) {
    precedence.noteArrival(batchAt(ms));
    await vi.advanceTimersByTimeAsync(100);
    ms += 100;
  }
  return ms;
}

test('a second delete waits for nothing while changes come in time', async () => {
  expect(await waitOf(() => ({ committedAt: Date.now() - 999 }))).toBe(0);
});

test('it waits until late changes have stopped coming', async () => {
  expect(await waitOf((ms) => (ms <= 1000 ? late() : {}))).toBe(1300);
});

test('it waits at most three seconds past its time, whichever clock set that', async () => {
  expect(await waitOf(late)).toBe(3000);
  expect(await waitOf(late, Date.now() - 2000)).toBe(1000);
  expect(await waitOf(late, Date.now() - 3000)).toBe(0);
  expect(await waitOf(late, Date.now() + 60_000)).toBe(3000);
});

test("a marker ends the wait, since this clock may just be ahead of Postgres's", async () => {
  expect(await waitOf((ms) => ({ ...late(), marker: ms === 500 ? { time: 1 } : undefined }))).toBe(600);
});
