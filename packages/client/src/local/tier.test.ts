import { performance } from 'node:perf_hooks';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Feed } from '../redis/feed.ts';
import { LocalTier } from './tier.ts';

test.each([
  ['the key', (tier) => tier.drop('k'), undefined],
  ['its cache', (tier) => tier.clear(['product']), undefined],
  ['another key', (tier) => tier.drop('other'), 1],
])(
  "a read from Redis that an invalidation of %s overtook, under an application's fake timers",
  (_, invalidate, kept) => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const tier = new LocalTier(
      'product',
      { max: 10, ttlMs: 60_000 },
      Object.assign(new Feed(), { intact: true }),
    );
    const askedAt = performance.now();
    invalidate(tier);
    tier.keep({ key: 'k', values: [] }, '1', askedAt, 0, 60_000);
    expect(tier.get('k')?.value).toBe(kept);
  },
);
