import { performance } from 'node:perf_hooks';
import type { Keyed, LocalSettings } from '@freshet/model';
import { LRUCache } from 'lru-cache';
import type { DependencyCheck } from '../read/dependency-check.ts';
import type { Feed, Follower } from '../redis/feed.ts';
import { freezeJson } from './copy.ts';

const MAX_CHARACTERS = 128 * 1024 * 1024;
const MAX_REMEMBERED_DROPS = 10_000;
const JITTER = 0.1;
const REORDER_MS = 100;
const NO_KEYS: readonly string[] = [];

export interface LocalCopy extends Keyed {
  /** Never handed out, unless it is frozen. */
  value: unknown;
  /** Of a frozen value, so that a hit allocates nothing. */
  promise: Promise<unknown> | undefined;
  /** When it last moved up in the order of eviction. */
  usedAt: number;
  /** On Redis's clock. */
  loadedAt: number;
  /** As `performance.now()`. */
  expiresAt: number;
  /** The other keys with which it goes. */
  dependsOn: readonly string[];
}

/** Values in this process. They count as fresh only while the feed is intact. */
export class LocalTier implements Follower {
  readonly #cache: string;
  readonly #ttlMs: number;
  readonly #feed: Feed;
  readonly #copies: LRUCache<string, LocalCopy>;
  /** For keys with one placeholder. Spelling out a key would take longer than all the rest of a hit. */
  readonly #byValue: Record<string, LocalCopy | undefined> = Object.create(null);
  readonly #frozen: boolean;
  readonly #dependencies: DependencyCheck | undefined;
  /** By a key that copies depend on, theirs. */
  readonly #dependents = new Map<string, Set<string>>();
  readonly #droppedAt = new Map<string, number>();
  /** Drops before this time are no longer remembered by key. */
  #forgottenAt = 0;

  constructor(
    cache: string,
    { max, ttlMs, frozen }: LocalSettings,
    feed: Feed,
    dependencies?: DependencyCheck,
  ) {
    this.#dependencies = dependencies;
    this.#frozen = frozen;
    this.#cache = cache;
    this.#ttlMs = ttlMs;
    this.#feed = feed;
    this.#copies = new LRUCache({
      max,
      maxSize: MAX_CHARACTERS,
      dispose: (copy) => this.#forget(copy),
    });
    feed.follow(this);
  }

  /** Expired or not: an old copy may still serve as a degraded answer. */
  get(key: string): LocalCopy | undefined {
    return this.#copies.get(key);
  }

  getByValue(value: string | number, now: number): LocalCopy | undefined {
    const copy = this.#byValue[value];
    if (!copy || now - copy.usedAt < REORDER_MS) return copy;
    copy.usedAt = Math.floor(now);
    return this.#copies.get(copy.key);
  }

  /**
   * Keeps what Redis held after `askedAt`, unless an invalidation has overtaken it:
   *
   *   1. Redis sends the old value on one connection.
   *   2. The key is deleted, and that is announced on the other.
   *   3. The announcement is read first, and finds nothing to drop.
   */
  keep({ key, values }: Keyed, json: string, askedAt: number, loadedAt: number, freshForMs: number): void {
    const isOvertaken = (key: string): boolean => askedAt <= (this.#droppedAt.get(key) ?? this.#forgottenAt);
    if (!this.#feed.intact || isOvertaken(key)) return;
    // Whole numbers, which V8 keeps inside the object.
    const usedAt = Math.floor(askedAt);
    const expiresAt = Math.floor(askedAt + Math.min(freshForMs, this.#ttlMs * (1 - JITTER * Math.random())));
    const value = this.#frozen ? freezeJson(JSON.parse(json)) : JSON.parse(json);
    const dependsOn = this.#dependencies?.keysOf(value) ?? NO_KEYS;
    if (dependsOn.some(isOvertaken)) return;
    const promise = this.#frozen ? Promise.resolve(value) : undefined;
    const copy = { key, values, value, promise, loadedAt, expiresAt, usedAt, dependsOn };
    this.#copies.set(key, copy, { size: key.length + json.length });
    if (!this.#copies.has(key)) return;
    if (values.length === 1) this.#byValue[values[0] as string] = copy;
    for (const other of dependsOn)
      this.#dependents.set(other, (this.#dependents.get(other) ?? new Set<string>()).add(key));
  }

  drop(key: string): void {
    this.#copies.delete(key);
    for (const dependent of this.#dependents.get(key) ?? NO_KEYS) this.#copies.delete(dependent);
    if (this.#droppedAt.size >= MAX_REMEMBERED_DROPS) this.#forgetDrops();
    this.#droppedAt.set(key, performance.now());
  }

  clear(caches?: string[]): void {
    if (caches && !caches.includes(this.#cache)) return;
    this.#copies.clear();
    this.#forgetDrops();
  }

  #forget({ key, values, dependsOn }: LocalCopy): void {
    if (values.length === 1) delete this.#byValue[values[0] as string];
    for (const other of dependsOn) {
      const dependents = this.#dependents.get(other);
      if (dependents?.delete(key) && dependents.size === 0) this.#dependents.delete(other);
    }
  }

  #forgetDrops(): void {
    this.#droppedAt.clear();
    this.#forgottenAt = performance.now();
  }
}
