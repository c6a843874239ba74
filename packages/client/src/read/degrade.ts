import { performance } from 'node:perf_hooks';
import type { CacheState } from '../cache-state.ts';
import type { Request } from '../key-codec.ts';
import { copyJson } from '../local/copy.ts';
import { trueAt } from '../redis/feed.ts';
import type { CacheEntry, CacheOptions } from '../types/caches.ts';
import type { Failed } from './single-flight.ts';

type Parts = Pick<CacheState, 'context' | 'cache' | 'codec' | 'local' | 'staleness'>;
type Degraded = CacheEntry<unknown> & { source: 'local' | 'redis' | 'fallback' };
export type Fallback = CacheOptions<unknown>['fallback'];

/** The one place that degrades, in one order: local copy, backup copy, fallback, error. It stores nothing. */
export async function degrade(
  parts: Parts,
  request: Request,
  failed: Failed,
  fallback: Fallback,
): Promise<Degraded> {
  const { failure } = failed;
  // A mistake of the caller's is no outage.
  if (failure.code !== 'FRESHET_BUSY' && failure.code !== 'FRESHET_LOAD_FAILED') throw failure;
  let answer: Degraded | undefined;
  try {
    if (parts.codec.isCurrent(request)) answer = localCopy(parts, request) ?? backupCopy(parts, failed);
    if (!answer && !fallback) throw failure;
    answer ??= { value: (await fallback?.(request.id, failure)) ?? null, stale: true, source: 'fallback' };
    return answer;
  } finally {
    const event = { cache: parts.cache.name, key: request.key, source: answer?.source, reason: failure };
    parts.context.events.emit('degraded', event);
  }
}

function localCopy({ cache, local, staleness }: Parts, { key, cacheable }: Request): Degraded | undefined {
  const { staleIfErrorMs } = cache.expiry;
  const now = performance.now();
  const copy = cacheable ? local?.get(key) : undefined;
  if (!copy || now >= copy.expiresAt + staleIfErrorMs) return undefined;
  // Only staleIfError is consent to exceed maxStaleness.
  if (staleIfErrorMs === 0 && trueAt(copy.loadedAt, staleness.coverage) < staleness.oldestTolerated(now))
    return undefined;
  return { value: copyJson(copy.value), stale: true, source: 'local' };
}

function backupCopy({ cache, context }: Parts, { backup }: Failed): Degraded | undefined {
  const { staleIfErrorMs } = cache.expiry;
  if (!backup || staleIfErrorMs === 0) return undefined;
  if (context.redis.clockAt(performance.now()) >= backup.freshUntil + staleIfErrorMs) return undefined;
  return { value: JSON.parse(backup.json), stale: true, source: 'redis' };
}
