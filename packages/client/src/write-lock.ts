import { performance } from 'node:perf_hooks';
import type { Cache } from '@freshet/model';
import { type BackOff, poll, whileRenewing } from '@freshet/runtime';
import { extendWriteLock, newToken, releaseWriteLock, takeWriteLock } from '@freshet/store';
import type { ClientContext } from './context.ts';
import { FreshetError } from './errors.ts';

const LOCK_POLL: BackOff = { firstMs: 2, longestMs: 25 };

/**
 * Runs `save` while the key is empty and no lease on it is granted. The lock lives only as long as this
 * process extends it, so a crash frees the readers, and the change stream covers whatever was committed.
 */
export async function underWriteLock<Result>(
  { redis, events, closed }: ClientContext,
  { leaseTtlMs, loadTimeoutMs }: Cache,
  key: string,
  invalidate: () => Promise<void>,
  save: () => Result | PromiseLike<Result>,
): Promise<Result> {
  const token = newToken();
  const giveUpAt = performance.now() + loadTimeoutMs + leaseTtlMs;
  const take = async (): Promise<boolean> => {
    if (await redis.run((connection) => takeWriteLock(connection, key, token, leaseTtlMs))) return true;
    if (performance.now() <= giveUpAt) return false;
    throw new FreshetError('FRESHET_TIMEOUT', `Another writer holds ${key}.`);
  };
  const renew = (): Promise<boolean> =>
    redis.run((connection) => extendWriteLock(connection, key, token, leaseTtlMs));

  await poll(take, LOCK_POLL, closed);
  try {
    const saving = invalidate()
      .then(() => save())
      // The caller gets the result of `save`, which has happened whatever Redis says now.
      .finally(() => invalidate().catch((error) => events.emit('error', error)));
    return await whileRenewing(leaseTtlMs, renew, saving);
  } finally {
    const held = await redis.run((connection) => releaseWriteLock(connection, key, token)).catch(() => false);
    if (!held)
      events.emit(
        'error',
        new FreshetError('FRESHET_LOCK_LOST', `The write lock on ${key} may have expired early.`),
      );
  }
}
