import { performance } from 'node:perf_hooks';
import { keysPerSecond } from '@freshet/model';
import { pause } from '@freshet/runtime';
import type { CacheState } from '../cache-state.ts';
import { FreshetError } from '../errors.ts';
import type { Many } from '../types/caches.ts';

const IDS_PER_BATCH = 500;
const LOADS_AT_ONCE = 8;

/** Works through `items` a few at a time, and leaves half of the cache's `limits` to its readers. */
export async function paced<Item>(
  { cache, context }: CacheState,
  loadsInBatches: boolean,
  items: Many<Item>,
  work: (item: Item) => Promise<void>,
): Promise<void> {
  if (typeof items !== 'object' || !(items && (Symbol.iterator in items || Symbol.asyncIterator in items)))
    throw new FreshetError('FRESHET_INVALID_KEY', `"${cache.name}": pass an array or another iterable.`);
  const { concurrency = 2 * LOADS_AT_ONCE, perSecond = Number.POSITIVE_INFINITY } = cache.limits;
  const loads = loadsInBatches ? 1 : Math.ceil(Math.min(LOADS_AT_ONCE, concurrency / 2, perSecond / 2));
  const size = loadsInBatches ? IDS_PER_BATCH : loads;
  const roundMs = 1000 * Math.max(size / keysPerSecond(cache), (2 * loads) / perSecond);
  let round: Item[] = [];
  let nextAt = 0;
  const finishRound = async (): Promise<void> => {
    await pause(Math.max(0, nextAt - performance.now()), context.closed);
    context.closed.throwIfAborted();
    nextAt = performance.now() + roundMs;
    await Promise.all(round.map(work));
    round = [];
  };
  for await (const item of items) if (round.push(item) === size) await finishRound();
  if (round.length > 0) await finishRound();
}
