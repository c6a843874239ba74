import { performance } from 'node:perf_hooks';
import { type Cache, MAX_VALUE_CHARACTERS } from '@freshet/model';
import { type Filled, lifetimeOf } from '@freshet/store';
import type { ClientContext } from '../context.ts';
import { FreshetError } from '../errors.ts';
import type { KeyCodec, Request } from '../key-codec.ts';
import type { Source } from '../load/source.ts';
import type { LocalTier } from '../local/tier.ts';
import { trueAt } from '../redis/feed.ts';
import type { Leases } from '../redis/leases.ts';
import type { StalenessBound } from '../staleness.ts';
import type { DependencyCheck } from './dependency-check.ts';

export interface LoadParts {
  context: ClientContext;
  cache: Cache;
  codec: KeyCodec;
  leases: Leases;
  local: LocalTier | undefined;
  staleness: StalenessBound;
  dependencies: DependencyCheck | undefined;
}

/** Times are `performance.now()`, but for `trueAt`. */
export interface Found {
  json: string;
  source: 'redis' | 'load';
  /** Any reader that began before this may take it. */
  loadBeganAt: number;
  /** So may one that began before this, when Redis last confirmed it, if `trueAt` is recent enough. */
  confirmedAt: number;
  /** On Redis's clock, a moment at which the value was true. */
  trueAt: number;
  /** Set for a value that was read inside this reader's transaction. No other may take it. */
  onlyFor?: Request | undefined;
}

export interface GrantedLease {
  token: string;
  /** On the watermark's clock. */
  grantedAt: number;
  /** How long to keep the lease after a failure, so that no one else tries sooner. */
  backOffMs?: number;
}

/** Loads a key whose lease this process holds, and stores the value if the lease lasts. */
export async function loadUnderLease(
  { context, cache, codec, leases, local, staleness, dependencies }: LoadParts,
  source: Source,
  request: Request,
  { token, grantedAt: loadedAt, backOffMs }: GrantedLease,
): Promise<Found & { filled: Filled }> {
  const { key } = request;
  const loadBeganAt = performance.now();
  const loaded = await leases.hold({ key, token }, source.load(request), backOffMs);
  const { json, uncommitted, expiresAt } = loaded;
  const storable = loaded.storable && codec.isCurrent(request) && codec.fitsJson(request, json);
  const fits = json.length <= MAX_VALUE_CHARACTERS;
  if (!fits)
    context.events.emit('error', new FreshetError('FRESHET_LOAD_FAILED', `${key} is too large to cache.`));

  const filledAt = performance.now();
  const ttlMs = expiresAt === undefined ? undefined : Math.max(0, Math.floor(expiresAt - filledAt));
  const expiry =
    ttlMs === undefined ? cache.expiry : { ...cache.expiry, ttlMs, notFoundTtlMs: ttlMs, jitter: { ms: 0 } };
  const lifetime = storable && fits ? lifetimeOf(expiry, json !== 'null') : undefined;
  const { coverage } = staleness;
  // A change to what the value depends on leaves its lease alone.
  const holds = storable && dependencies?.holds(JSON.parse(json)).catch(() => false);
  // A lease on a misspelled key would outlast any change, and so confirms nothing.
  const filled = await leases.fill({ key, token, loadedAt, json, lifetime });
  const confirmed = filled !== 'refused' && (holds instanceof Promise ? await holds : storable);
  if (confirmed && lifetime) local?.keep(request, json, filledAt, loadedAt, lifetime.freshMs);
  return {
    json,
    source: 'load',
    loadBeganAt,
    confirmedAt: confirmed ? filledAt : 0,
    trueAt: trueAt(loadedAt, coverage),
    filled,
    onlyFor: uncommitted ? request : undefined,
  };
}
