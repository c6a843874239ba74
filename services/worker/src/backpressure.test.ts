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

test('a cache adds room until the last of its rows is done', async () => {
  const backpressure = new Backpressure();
  const caches = Array.from({ length: 64 }, () => ({}));
  const [first, second] = [deferred(), deferred()].map(({ promise, resolve }) => {
    const held = caches.map((cache) => backpressure.holdBytes(0, promise, cache));
    return () => Promise.all([resolve(), ...held]);
  });
  backpressure.holdBytes(4 * MB, never);
  await first();
  expect(backpressure.hasRoom).toBe(true);
  await second();
  expect(backpressure.hasRoom).toBe(false);
});
