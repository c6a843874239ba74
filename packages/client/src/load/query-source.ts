import { performance } from 'node:perf_hooks';
import type { Cache } from '@freshet/model';
import {
  assertFilterable,
  type FoundRow,
  isolateFailures,
  type KeyColumn,
  type Queryable,
  RowQuery,
} from '@freshet/query';
import { abortable, ConfigError, describeError, errorCode } from '@freshet/runtime';
import { Coalescer } from '../coalescer.ts';
import { FreshetError } from '../errors.ts';
import type { Request } from '../key-codec.ts';
import { reviveRow } from '../values/columns.ts';
import { blamesAnId, MAX_CALLS_PER_BATCH, MAX_FRUITLESS_CALLS, UNTRANSLATABLE } from './bad-ids.ts';
import type { LoadGuard } from './guard.ts';
import type { Loaded, Source } from './source.ts';
import { Session } from './transactions.ts';

/** Refused ids have the query described no more often than this, and wait no longer for it. */
const RECHECK_MS = 1000;

type Answer = Loaded | FreshetError;

/** Loads through the cache's `query`: the misses of one tick become one statement. */
export class QuerySource implements Source {
  readonly #cache: Cache;
  readonly #text: string;
  readonly #db: Queryable;
  /** Set if `#db` is a single connection, on which the application may have a transaction open. */
  readonly #session: Session | undefined;
  readonly #batches: Coalescer<Request, Answer>;
  #describing: Promise<RowQuery> | undefined;
  #query: RowQuery | undefined;
  #recheck: { at: number; done: Promise<void> } | undefined;

  constructor(cache: Cache, text: string, db: Queryable, guard: LoadGuard) {
    this.#cache = cache;
    this.#text = text;
    this.#db = db;
    this.#session = Session.of(db);
    this.#batches = new Coalescer((requests) =>
      guard.run(requests, () => this.#fetchWatched(requests).catch((error) => this.#rethrow(error))),
    );
  }

  /** Undefined until the query has been described. */
  get keyColumns(): KeyColumn[] | undefined {
    return this.#query?.keys;
  }

  describe(): Promise<RowQuery> {
    const { columns, bloom } = this.#cache;
    this.#describing ??= RowQuery.describe(
      this.#db,
      this.#text,
      columns,
      'row',
      bloom && assertFilterable,
    ).then(
      (query) => {
        this.#query = query;
        return query;
      },
      (error) => {
        this.#describing = undefined;
        return this.#rethrow(error);
      },
    );
    return this.#describing;
  }

  /** For `serializer: 'rich'`. */
  async revive(row: Record<string, unknown>): Promise<unknown> {
    const query = await this.describe();
    // Another process may have stored it since a migration.
    if (Object.keys(row).join() !== query.columns.map(({ name }) => name).join()) await this.recheckKeys();
    return reviveRow(row, query.columns);
  }

  /** For the types that the pipeline reports. A client that only hits sends no statement that would show them. */
  async expectKeyTypes(types: string[] | undefined): Promise<void> {
    if (this.#query?.keyTypes.some((type, index) => types && type !== types[index]))
      await this.#describeAgain();
  }

  /** For an id that the key's types refuse. No statement is sent for it, so none would show that they have changed. */
  recheckKeys(): Promise<void> {
    const at = performance.now();
    if (!this.#recheck || at - this.#recheck.at >= RECHECK_MS)
      this.#recheck = { at, done: this.#describeAgain() };
    return this.#recheck.done;
  }

  async load(request: Request): Promise<Loaded> {
    const answer = await this.#batches.add(request);
    if (answer instanceof FreshetError) throw answer;
    return answer;
  }

  /** Never rejects: if it fails, the next load describes the query. */
  async #describeAgain(): Promise<void> {
    const describing = this.#query?.describeAgain(this.#db);
    if (describing) await abortable(describing, AbortSignal.timeout(RECHECK_MS)).catch(() => {});
  }

  #rethrow(error: unknown): never {
    if (!(error instanceof ConfigError)) throw error;
    const message = `The query of cache "${this.#cache.name}" cannot work: ${error.message}`;
    throw new FreshetError('FRESHET_CONFIG', message);
  }

  async #fetchWatched(requests: Request[]): Promise<Answer[]> {
    const query = await this.describe();
    if (!this.#session) return this.#fetch(query, requests);
    // A statement for outdated columns would abort the application's transaction.
    if (this.#session.isInTransaction) await query.describeAgain(this.#db);
    const { result, uncommitted } = await this.#session.watch(() => this.#fetch(query, requests));
    if (!uncommitted) return result;
    return result.map((answer) =>
      answer instanceof FreshetError ? answer : { ...answer, storable: false, uncommitted },
    );
  }

  /** One id that Postgres cannot read fails the whole statement, but not the other ids. */
  #fetch(query: RowQuery, batch: Request[]): Promise<Answer[]> {
    const isChecked = ({ values }: Request): boolean =>
      values.every((value, index) => query.keys[index]?.type.canonical?.(value) !== undefined);
    return isolateFailures<Request, Answer>(batch, {
      call: async (requests) => {
        const ids = requests.map(({ values }) => values);
        const { keys, found } = await query.fetch(this.#db, ids, requests !== batch);
        return requests.map((request, index) => this.#answer(keys, request, found[index] ?? []));
      },
      blamesAnItem: (error, requests) =>
        errorCode(error) === UNTRANSLATABLE || (blamesAnId(error, requests) && !requests.every(isChecked)),
      failed: (error, alone) =>
        new FreshetError(
          alone ? 'FRESHET_INVALID_KEY' : 'FRESHET_BUSY',
          `Cache "${this.#cache.name}": ${describeError(error)}`,
          error,
        ),
      maxCalls: MAX_CALLS_PER_BATCH,
      maxFruitlessCalls: MAX_FRUITLESS_CALLS,
    });
  }

  #answer(keys: KeyColumn[], { key, values }: Request, [row, another]: FoundRow[]): Answer {
    if (another) {
      return new FreshetError(
        'FRESHET_LOAD_FAILED',
        `The query of cache "${this.#cache.name}" yields several rows for ${key}.`,
      );
    }
    const spelled = row?.spelled ?? values.map((value, index) => keys[index]?.type.canonical?.(value));
    const storable = spelled.every((value, index) => value === values[index]);
    return { json: String(row?.value ?? null), storable, uncommitted: false };
  }
}
