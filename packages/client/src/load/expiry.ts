import { performance } from 'node:perf_hooks';
import { DURATION_HINT, parseDuration } from '@freshet/model';
import { FreshetError } from '../errors.ts';
import type { Request } from '../key-codec.ts';
import type { LoaderContext } from '../types/caches.ts';

/** As for `ttl`. */
const LONGEST_MS = 365 * 86_400_000;

/** As `performance.now()`. */
const expiries = new WeakMap<Request, number>();

export function contextOf(requests: Request[], signal: AbortSignal): LoaderContext {
  let byId: Map<unknown, Request> | undefined;
  return {
    signal,
    setExpiry(when, id) {
      const ms =
        when instanceof Date
          ? when.getTime() - Date.now()
          : typeof when === 'string'
            ? parseDuration(when)
            : when;
      if (typeof ms !== 'number' || Number.isNaN(ms))
        throw new FreshetError(
          'FRESHET_CONFIG',
          `setExpiry takes a Date, milliseconds, or ${DURATION_HINT}.`,
        );
      byId ??= new Map(requests.map((request) => [request.id, request]));
      for (const request of id === undefined ? requests : [byId.get(id)]) {
        if (!request)
          throw new FreshetError(
            'FRESHET_CONFIG',
            'setExpiry takes one of the ids that the loader was given.',
          );
        expiries.set(request, performance.now() + Math.min(ms, LONGEST_MS));
      }
    },
  };
}

/** A hot key's request is used again for each rebuild. */
export function takeExpiry(request: Request): number | undefined {
  const expiresAt = expiries.get(request);
  expiries.delete(request);
  return expiresAt;
}
