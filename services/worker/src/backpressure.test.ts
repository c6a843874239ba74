import { deferred } from '@freshet/runtime';
import { expect, test } from 'vitest';
import { Backpressure } from './backpressure.ts';

const MB = 1024 * 1024;
const never = new Promise(() => {});

/** The megabytes that it still takes, of no cache in particular. */
function fill(backpressure) {
  let taken = 0;
  for (; backpressure.hasRoom; taken++) backpressure.holdBytes(MB, never);
  return taken;
}

test.each([
  [1, 4],
  [32, 4],
  [64, 8],
  [128, 16],
  [1000, 16],
])('with rows of %i caches in hand, a worker holds %i MB', (caches, megabytes) => {
  const backpressure = new Backpressure();
  for (const cache of Array.from({ length: caches }, () => ({}))) {
    backpressure.holdBytes(0, never, cache);
    backpressure.holdBytes(0, never, cache);
  }
  expect(fill(backpressure)).toBe(megabytes);
});

test('finishing work takes no room away, and the room is small again afterwards', async () => {
  const backpressure = new Backpressure();
  const hold = (bytes, caches) => {
    const { promise, resolve } = deferred();
    const held = Array.from({ length: caches }, () => backpressure.holdBytes(bytes, promise, {}));
    return () => Promise.all([resolve(), ...held]);
  };
  const [finishMany, finishLarge] = [hold(1, 64), hold(5 * MB, 1)];
  await finishMany();
  expect(backpressure.hasRoom).toBe(true);
  await finishLarge();
  expect(fill(backpressure)).toBe(4);
});
