import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Gathering } from './gathering.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** One that has just let a delete through, as on a busy stream. */
function busy() {
  const gathering = new Gathering();
  const passed = [];
  const join = async (name, rows = 1) => {
    await gathering.join(rows);
    passed.push(name);
  };
  expect(gathering.join(1)).toBeUndefined();
  vi.advanceTimersByTime(10);
  const after = (ms) => vi.advanceTimersByTimeAsync(ms).then(() => passed.splice(0).sort());
  return { gathering, join, after };
}

test('deletes pass together each 250 ms, and at once after a quiet spell', async () => {
  const { join, after } = busy();
  join('a');
  expect(await after(50)).toEqual([]);
  join('b');
  expect([await after(189), await after(1), await after(250)]).toEqual([[], ['a', 'b'], []]);
  join('c');
  expect(await after(1)).toEqual(['c']);
  join('c, in another cache');
  expect(await after(0)).toEqual(['c, in another cache']);
});

test('rows that fill a job wait for no more', async () => {
  const { join, after } = busy();
  join('a', 4999);
  expect(await after(0)).toEqual([]);
  join('b');
  expect(await after(0)).toEqual(['a', 'b']);
});

test('a marker releases those who wait, and those who are still being deleted', async () => {
  const { gathering, join, after } = busy();
  join('a');
  gathering.hurry();
  expect(await after(20)).toEqual(['a']);
  join('b');
  expect(await after(20)).toEqual(['b']);
  join('c');
  expect(await after(0)).toEqual([]);
});
