import { performance } from 'node:perf_hooks';
import type { Cache } from '@freshet/model';
import { isolateFailures } from '@freshet/query';
import { describeError } from '@freshet/runtime';
import { Coalescer } from '../coalescer.ts';
import { FreshetError } from '../errors.ts';
import type { Request } from '../key-codec.ts';
import type { LoaderOptions } from '../types/caches.ts';
import { encode, formatName } from '../values/formats.ts';
import { blamesAnId, MAX_CALLS_PER_BATCH, MAX_FRUITLESS_CALLS } from './bad-ids.ts';
import { contextOf, takeExpiry } from './expiry.ts';
import type { LoadGuard } from './guard.ts';
import { type Watched, watchLoad } from './transactions.ts';

export interface Loaded {
  /** `null` for a row that does not exist. */
  json: string;
  /** False if no change would delete the key that was asked for, or if the value is `uncommitted`. */
  storable: boolean;
  /** Read in a transaction of the caller's that may see what others do not, so no other reader may have it. */
  uncommitted: boolean;
  /** As `performance.now()`, if the loader has said when. */
  expiresAt?: number | undefined;
}

/** Where a cache's values come from. Rejects with a FreshetError. */
export interface Source {
  load(request: Request): Promise<Loaded>;
  /** The same for loads that no reader waits for, if they could otherwise join a reader's batch. */
  background?: Source;
}

type LoadOne = (request: Request) => Promise<Watched<unknown>>;
type Answer = Watched<unknown> | { failure: unknown };

/** Where the reads of one batch wait their turns to load again. */
interface Turns {
  last: Promise<unknown>;
  /** As `performance.now()`. No turn begins later. */
  deadline: number;
}

export function applicationSource(cache: Cache, options: LoaderOptions<unknown>, guard: LoadGuard): Source {
  return { ...loaderSource(cache, options, guard), background: loaderSource(cache, options, guard) };
}

function loaderSource(
  cache: Cache,
  { load, loadMany, serializer }: LoaderOptions<unknown>,
  guard: LoadGuard,
): Source {
  const loadOne: LoadOne = load
    ? (request) =>
        watchLoad(() =>
          guard.run([request], async (signal) => load(request.id, contextOf([request], signal))),
        )
    : inBatches(cache, loadMany, guard);
  return {
    async load(request) {
      const { result, uncommitted } = await loadOne(request);
      const expiresAt = takeExpiry(request);
      try {
        return {
          json: encode(result, request.id, serializer),
          storable: !uncommitted,
          uncommitted,
          expiresAt,
        };
      } catch (cause) {
        const subject = formatName(serializer) === 'json' ? 'JSON cannot hold' : 'cannot be stored';
        const message = `Cache "${cache.name}" loaded a value that ${subject}: ${describeError(cause)}`;
        throw new FreshetError('FRESHET_LOAD_FAILED', message, cause);
      }
    },
  };
}

function inBatches(cache: Cache, loadMany: LoaderOptions<unknown>['loadMany'], guard: LoadGuard): LoadOne {
  const call = async (requests: Request[]): Promise<Watched<unknown>[]> => {
    const ids = requests.map(({ id }) => id);
    const { result: values, uncommitted } = await watchLoad(() =>
      guard.run(requests, async (signal) => {
        const values = await loadMany?.(ids, contextOf(requests, signal));
        if (Array.isArray(values) && values.length === requests.length) return values;
        throw new Error('loadMany must return an array with one result per id, in order');
      }),
    );
    return Array.from(values, (result) => ({ result, uncommitted }));
  };
  let isGathering = false;
  const batches = new Coalescer<Request, [Answer, Turns]>(async (requests) => {
    isGathering = false;
    const answers = await isolateFailures<Request, Answer>(requests, {
      call,
      blamesAnItem: blamesAnId,
      failed: (failure) => ({ failure }),
      maxCalls: MAX_CALLS_PER_BATCH,
      maxFruitlessCalls: MAX_FRUITLESS_CALLS,
    });
    const turns: Turns = { last: Promise.resolve(), deadline: performance.now() + cache.loadTimeoutMs };
    return answers.map((answer) => [answer, turns]);
  });

  return async (request) => {
    const isFirst = !isGathering;
    isGathering = true;
    const [answer, turns] = await batches.add(request);
    if ('failure' in answer) throw answer.failure;
    if (isFirst || !answer.uncommitted) return answer;
    // A batch runs in the async context of its first read, where a loader may have found that reader's
    // transaction. The others load again, one at a time, each in its own context.
    const alone = turns.last.then(() => {
      if (performance.now() <= turns.deadline) return call([request]);
      const message = `Cache "${cache.name}" could not load: it took more than ${cache.loadTimeoutMs} ms`;
      throw new FreshetError('FRESHET_LOAD_FAILED', message);
    });
    turns.last = alone.catch(() => {});
    return (await alone)[0] as Watched<unknown>;
  };
}
