import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { backOffMs, every, poll, retry } from './retry.ts';

let sleep;
const delays = () => sleep.mock.calls.map(([, ms]) => ms);

const backOff = { firstMs: 10, longestMs: 50 };
let controller;
let signal;
beforeEach(() => {
  // Fake timers do not reach an import of node:timers.
  sleep = vi.spyOn(timers, 'setTimeout').mockImplementation((end) => void queueMicrotask(end));
  syncBuiltinESMExports();
  controller = new AbortController();
  signal = controller.signal;
});
afterEach(() => {
  vi.restoreAllMocks();
  syncBuiltinESMExports();
});

describe('backOffMs', () => {
  test('doubles up to the longest delay, however many failures there were', () => {
    expect([0, 1, 2, 3, 5000].map((failures) => backOffMs(failures, backOff))).toEqual([10, 20, 40, 50, 50]);
    expect([0, 9].map((failures) => backOffMs(failures, every(7)))).toEqual([7, 7]);
  });

  test('jitter shortens a delay by up to half', () => {
    const random = vi.spyOn(Math, 'random');
    fc.assert(
      fc.property(fc.nat(2000), fc.nat(999), (failures, thousandths) => {
        random.mockReturnValueOnce(thousandths / 1000);
        const share = backOffMs(failures, { ...backOff, jitter: true }) / backOffMs(failures, backOff);
        expect(share).toBeCloseTo(0.5 + thousandths / 2000);
      }),
      { seed: 1 },
    );
  });
});

describe('retry', () => {
  test('reports each failure and backs off, from the start again after a reset', async () => {
    let attempts = 0;
    const heard = [];
    const attempt = async (resetBackOff) => {
      if (++attempts === 4) resetBackOff();
      if (attempts < 6) throw `failure ${attempts}`;
      return 'done';
    };
    const onFailure = (error, inARow) => heard.push(`${error}: ${inARow}`);
    expect(await retry(attempt, { signal, backOff, onFailure })).toBe('done');
    expect(heard).toEqual(['failure 1: 1', 'failure 2: 2', 'failure 3: 3', 'failure 4: 1', 'failure 5: 2']);
    expect(delays()).toEqual([10, 20, 40, 10, 20]);
  });

  test('gives up when onFailure throws', async () => {
    const onFailure = (error, inARow) => {
      if (inARow === 2) throw error;
    };
    await expect(retry(() => Promise.reject('down'), { signal, backOff, onFailure })).rejects.toBe('down');
    expect(delays()).toEqual([10]);
  });

  test('makes no attempt after an abort', async () => {
    const attempt = vi.fn().mockRejectedValue('down');
    await expect(retry(attempt, { signal, onFailure: () => controller.abort('stop') })).rejects.toBe('stop');
    expect(attempt).toHaveBeenCalledOnce();
  });

  test('does not report a failure that comes after an abort', async () => {
    const onFailure = vi.fn();
    const attempt = async () => {
      controller.abort();
      throw 'cut off';
    };
    await expect(retry(attempt, { signal, onFailure })).rejects.toBe('cut off');
    expect(onFailure).not.toHaveBeenCalled();
  });
});

describe('poll', () => {
  test('asks at once, and then after each delay', async () => {
    const answers = [false, false, false, true];
    await poll(async () => answers.shift(), backOff, signal);
    expect(delays()).toEqual([10, 20, 40]);
  });

  test('rejects on an abort, and on an error of the question', async () => {
    await expect(poll(() => Promise.reject('broken'), backOff, signal)).rejects.toBe('broken');
    await expect(poll(() => controller.abort('stop'), backOff, signal)).rejects.toBe('stop');
  });
});
