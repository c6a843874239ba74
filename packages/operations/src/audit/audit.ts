import { type AuditCounts, type Keyed, keyNames, keysPerSecond } from '@freshet/model';
import { readOnly } from '@freshet/postgres';
import { describeError, pause } from '@freshet/runtime';
import {
  type AuditFailure,
  AuditFailures,
  AuditRepairs,
  AuditResults,
  Definitions,
  type Redis,
  StaleKeys,
} from '@freshet/store';
import { deleteOnRequest, type Requester } from '../deletes/on-request.ts';
import { retiredOf } from '../known-caches.ts';
import { findCandidates, type Search } from './candidates.ts';
import { type Comparer, comparerOf, type Difference } from './comparer.ts';
import { waitForPipeline } from './wait.ts';

const MAX_SUSPECTS = 10_000;
const MAX_EXAMPLES = 20;
const MAX_DOUBTFUL = 20;
const UNCONFIRMED = 'some entries differ, and the pipeline was too far behind to tell whether they are stale';
const REPAIRS_SHOWN = 5;
const FIRST_BATCH = 10;
const MAX_BATCH = 500;
const BYTES_PER_BATCH = 4 * 1024 * 1024;

export interface AuditRequest extends Search, Requester {
  /** Freshet's own database. */
  main: Redis;
  repair?: boolean | undefined;
  /** Set if the keys were found stale before, so that a difference needs no second look. */
  areKnownStale?: boolean;
  /** How long to wait for the watermark, and for second deletes that are late. */
  timeoutMs: number;
}

export interface AuditReport extends AuditCounts {
  /** Entries that differed while the watermark or a second delete was late, so that a change may be on its way. */
  unconfirmed: number;
  /** Entries that differed, and had changed or gone at the second look. */
  overtaken: number;
  /** Entries for which the query failed, and the first reason. */
  failed: number;
  error?: string | undefined;
  /** What a repair could not do. */
  warning?: string | undefined;
  examples: { key: string; columns: string[] }[];
}

/** For a cache with a query. An entry is stale if it differs, and outlives all that was committed until then. */
export async function auditCache(request: AuditRequest): Promise<AuditReport> {
  const { config, cache, main, signal } = request;
  const failures = new AuditFailures(main, config.name);
  let known: AuditFailure | undefined;
  const run = async (): Promise<Audit> => {
    known = await failures.get(cache.name);
    const audit = await openAudit(request);
    // A failure ends when its keys pass, and not when a sample misses them.
    const doubtful = request.sample ? (known?.keys ?? []) : [];
    const seen = new Set(keyNames(doubtful));
    await audit.check(doubtful);
    await findCandidates(request, (keys) => audit.check(keys.filter(({ key }) => !seen.has(key))));
    await audit.confirm();
    return audit;
  };
  const { report, unlisted, doubtful } = await run().catch(async (error) => {
    const failure = { at: new Date().toISOString(), error: describeError(error) };
    if (!signal.aborted) await failures.save(cache.name, failure).catch(() => {});
    throw error;
  });

  const { checked, stale, repaired, examples, failed, error = UNCONFIRMED } = report;
  const keys = doubtful.map(({ key, values }) => ({ key, values }));
  const at = new Date().toISOString();
  const result = { at, checked, stale, repaired, examples: keyNames(examples), unlisted };
  // A full Redis is no reason to withhold the report.
  await Promise.allSettled([
    new AuditResults(main, config.name).save(cache.name, result),
    keys.length > 0
      ? failures.save(cache.name, { at, error, entries: failed || undefined, keys })
      : known && failures.end(cache.name, known),
  ]);
  return report;
}

/** The same for some keys. It does not count as the cache's latest audit. */
export async function auditKeys(request: AuditRequest, keys: Keyed[]): Promise<AuditReport> {
  const audit = await openAudit(request);
  await audit.check(keys);
  await audit.confirm();
  return audit.report;
}

async function openAudit(request: AuditRequest): Promise<Audit> {
  const { config, cache, pool, main, redis } = request;
  const list = await new Definitions(main, config.name).read();
  const db = readOnly(pool, cache.loadTimeoutMs);
  return new Audit(request, await comparerOf(cache, redis, db, list?.records));
}

/** It keeps the list of stale keys true for each key that it looks at. */
class Audit {
  readonly report: AuditReport = {
    checked: 0,
    stale: 0,
    repaired: 0,
    unconfirmed: 0,
    overtaken: 0,
    failed: 0,
    examples: [],
  };
  /** Stale keys that are still there, and that the list did not take. */
  unlisted = 0;
  /** Some of those that have failed, or are unconfirmed. */
  doubtful: Keyed[] = [];
  readonly #request: AuditRequest;
  readonly #stale: StaleKeys;
  readonly #comparer: Comparer;
  readonly #suspects = new Map<string, Difference>();
  #batchSize = FIRST_BATCH;

  constructor(request: AuditRequest, comparer: Comparer) {
    this.#request = request;
    this.#comparer = comparer;
    this.#stale = new StaleKeys(request.main, request.config.name, request.cache.name);
  }

  async check(keys: Keyed[]): Promise<void> {
    const { checked, differences } = await this.#compare(keys);
    this.report.checked += checked;
    for (const difference of differences) this.#suspects.set(difference.key, difference);
    if (this.#suspects.size >= MAX_SUSPECTS) await this.confirm();
  }

  async confirm(): Promise<void> {
    if (this.#suspects.size === 0) return;
    const { repair, areKnownStale } = this.#request;
    if (areKnownStale) {
      const known = [...this.#suspects.values()];
      this.#suspects.clear();
      return repair ? this.#repair(known) : undefined;
    }
    const caughtUp = this.report.unconfirmed === 0 && (await waitForPipeline(this.#request));
    const { differences } = await this.#compare([...this.#suspects.values()]);
    const lasting = differences.filter(({ key, state }) => this.#suspects.get(key)?.state === state);
    this.report.overtaken += this.#suspects.size - lasting.length;
    this.#suspects.clear();

    this.report[caughtUp ? 'stale' : 'unconfirmed'] += lasting.length;
    for (const { key, columns } of lasting.slice(0, MAX_EXAMPLES - this.report.examples.length))
      this.report.examples.push({ key, columns });
    if (lasting.length === 0) return;
    if (!caughtUp && !repair) this.#doubt(lasting);
    const since = new Date().toISOString();
    const found = caughtUp
      ? lasting.map(({ key, values, columns }) => ({ key, values, columns, since }))
      : [];
    // Before a repair too, which may fail.
    const unlisted = await this.#stale.add(found).catch(() => found.length);
    if (repair) await this.#repair(lasting);
    else this.unlisted += unlisted;
  }

  #doubt(keys: Keyed[]): void {
    this.doubtful.push(...keys.slice(0, MAX_DOUBTFUL - this.doubtful.length));
  }

  /** What was missed for these rows was missed under the cache's retired definitions too. */
  async #repair(keys: Keyed[]): Promise<void> {
    const { config, cache } = this.#request;
    const rows = keys.map(({ values }) => values);
    const deletions = [cache, ...retiredOf(cache, config.caches.values())].flatMap((each) => {
      const places = each.columns.map((column) => cache.columns.indexOf(column));
      if (places.includes(-1)) return [];
      return { cache: each, rows: rows.map((row) => places.map((place) => row[place] ?? null)) };
    });
    const { warnings } = await deleteOnRequest(this.#request, 'repair', cache, deletions);
    this.report.repaired += rows.length;
    this.report.warning ??= warnings[0];
    await this.#recordRepair(keyNames(keys)).catch(() => {});
  }

  async #recordRepair(keys: string[]): Promise<void> {
    const { config, cache, main } = this.#request;
    const repairs = new AuditRepairs(main, config.name);
    const { total = 0, examples = [] } = (await repairs.get(cache.name)) ?? {};
    await repairs.save(cache.name, {
      at: new Date().toISOString(),
      total: total + keys.length,
      examples: [...new Set([...keys, ...examples])].slice(0, REPAIRS_SHOWN),
    });
  }

  /** At the pace of a warmup, in batches that stay small where the values are large. */
  async #compare(keys: Keyed[]): Promise<{ checked: number; differences: Difference[] }> {
    const { cache, signal } = this.#request;
    const total = { checked: 0, differences: [] as Difference[] };
    for (let done = 0; done < keys.length; ) {
      signal.throwIfAborted();
      const batch = keys.slice(done, done + this.#batchSize);
      const { checked, differences, errors, settled, bytes } = await this.#comparer(batch);
      // Whoever may only read Redis can still audit it.
      await this.#stale.remove(settled).catch(() => {});
      this.#doubt(errors);
      this.report.failed += errors.length;
      this.report.error ??= errors[0]?.message;
      done += batch.length;
      total.checked += checked;
      total.differences.push(...differences);
      if (bytes > 0)
        this.#batchSize =
          Math.ceil(Math.min((checked * BYTES_PER_BATCH) / bytes, 2 * this.#batchSize, MAX_BATCH)) || 1;
      await pause((1000 * checked) / keysPerSecond(cache), signal);
    }
    return total;
  }
}
