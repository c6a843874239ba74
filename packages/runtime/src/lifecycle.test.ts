import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import { Lifecycle, untilStopped } from './lifecycle.ts';

const state = ({ stopping, halted }) => [stopping.aborted, halted.aborted];
const [RUNNING, STOPPING, HALTED] = [
  [false, false],
  [true, false],
  [true, true],
];

test('a child stops and halts with its parent, for the same reason, even if it is made later', () => {
  const parent = new Lifecycle();
  const child = new Lifecycle(parent);
  expect(state(child)).toEqual(RUNNING);
  parent.stop('SIGTERM');
  const late = new Lifecycle(parent);
  expect([parent, child, late].map(state)).toEqual([STOPPING, STOPPING, STOPPING]);
  parent.halt();
  expect([parent, child, late, new Lifecycle(parent)].map(state)).toEqual([HALTED, HALTED, HALTED, HALTED]);
  expect([child.stopping.reason, late.stopping.reason]).toEqual(['SIGTERM', 'SIGTERM']);
});

test('a halted child is stopped too, and leaves its parent running with no further listener', () => {
  const parent = new Lifecycle();
  const listeners = () =>
    [parent.stopping, parent.halted].flatMap((each) => getEventListeners(each, 'abort'));
  const own = listeners();
  const child = new Lifecycle(parent);
  expect(listeners()).toHaveLength(own.length + 2);
  child.halt();
  expect([parent, child].map(state)).toEqual([RUNNING, HALTED]);
  expect(listeners()).toEqual(own);
});

test('untilStopped passes on a failure only while running, and does not wait once stopped', async () => {
  const life = new Lifecycle();
  await expect(untilStopped(Promise.reject('broken'), life.stopping)).rejects.toBe('broken');
  const waiting = untilStopped(new Promise(() => {}), life.stopping);
  life.stop();
  await expect(waiting).resolves.toBeUndefined();
  await expect(untilStopped(Promise.reject('broken'), life.stopping)).resolves.toBeUndefined();
});
