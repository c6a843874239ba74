import type { Cache, Watch } from '../config/cache.ts';
import {
  type ChangeBatch,
  type Marker,
  type Origin,
  type OriginRun,
  type Row,
  type SweepReason,
  type TransactionRows,
  xidsOf,
} from './batch.ts';
import { rowTaker } from './origins.ts';
import { type Scope, scopeName } from './scope.ts';

/** What each part adds to a Kafka message, in characters. */
const OVERHEAD = { value: 3, row: 3, transaction: 16, origin: 16, cache: 160 };
const BYTES_PER_ROW = 80;

/** Roughly what rows cost in memory. */
export function bytesOf(rows: readonly Row[]): number {
  let bytes = rows.length * BYTES_PER_ROW;
  for (const row of rows) for (const value of row) bytes += value?.length ?? 0;
  return bytes;
}

interface ChangedRows {
  cache: Cache;
  watch: number | undefined;
  transactions: TransactionRows[];
  /** Unset once a row has come without one. */
  origins: OriginRun[] | undefined;
}

/** Collects one batch, for the relay or from Debezium's events. A batch may end inside a transaction. */
export class BatchBuilder {
  marker: Marker | undefined;
  /** About the size of its Kafka message. */
  characters = 0;
  /** Roughly what it costs in memory. */
  bytes = 0;
  readonly #changes = new Map<Watch | undefined, ChangedRows>();
  readonly #sweeps = new Map<string, { scope: Scope; reason: SweepReason; xids: number[] }>();

  #committedAt: number | undefined;

  /** How many caches and lookups it has rows for. */
  get groups(): number {
    return this.#changes.size;
  }

  get isEmpty(): boolean {
    return this.characters === 0 && !this.marker;
  }

  noteCommit(time: number | undefined): void {
    if (time && time < (this.#committedAt ?? Number.POSITIVE_INFINITY)) this.#committedAt = time;
  }

  addRow(cache: Cache, xid: number, row: Row, watch?: number, origin?: Origin): void {
    const group = cache.watches[watch ?? 0];
    let changes = this.#changes.get(group);
    if (!changes) {
      changes = { cache, watch, transactions: [], origins: [] };
      this.#changes.set(group, changes);
      this.characters += OVERHEAD.cache;
    }
    const last = changes.transactions.at(-1);
    if (last?.[0] !== xid) {
      changes.transactions.push([xid, [row]]);
      this.characters += OVERHEAD.transaction;
    } else if (row.length > 0) {
      last[1].push(row);
    } else {
      return; // a constant key needs one row per transaction
    }
    this.#addOrigin(changes, origin);
    let length = 0;
    for (const value of row) length += value?.length ?? 0;
    this.characters += OVERHEAD.row + OVERHEAD.value * row.length + length;
    this.bytes += BYTES_PER_ROW + length;
  }

  #addOrigin(changes: ChangedRows, origin: Origin | undefined): void {
    const run = changes.origins?.at(-1);
    if (!origin) changes.origins = undefined;
    else if (run?.[1] === origin.cause && run[2] === origin.table) run[0]++;
    else if (changes.origins) {
      changes.origins.push([1, origin.cause, origin.table]);
      this.characters += OVERHEAD.origin + origin.table.length;
      this.bytes += BYTES_PER_ROW;
    }
  }

  addSweep(scope: Scope, reason: SweepReason, xids: number[]): void {
    const name = scopeName(scope);
    let sweep = this.#sweeps.get(name);
    if (!sweep) {
      sweep = { scope, reason, xids: [] };
      this.#sweeps.set(name, sweep);
      this.characters += OVERHEAD.cache + (scope.cause?.length ?? 0);
    }
    for (const xid of xids) {
      if (sweep.xids.at(-1) === xid) continue;
      sweep.xids.push(xid);
      this.bytes += OVERHEAD.transaction;
      this.characters += OVERHEAD.transaction;
    }
  }

  /** Adds the rows and sweeps of another batch. */
  merge(other: BatchBuilder): void {
    for (const { cache, watch, transactions, origins } of other.#changes.values()) {
      const add = (some: TransactionRows[], origin?: Origin): void => {
        for (const [xid, rows] of some) for (const row of rows) this.addRow(cache, xid, row, watch, origin);
      };
      const take = rowTaker(transactions);
      if (origins) for (const [count, cause, table] of origins) add(take(count), { cause, table });
      else add(transactions);
    }
    for (const { scope, reason, xids } of other.#sweeps.values()) this.addSweep(scope, reason, xids);
  }

  /** The same without its rows, for sweeps of their caches. */
  collapsed(): BatchBuilder {
    const sweeps = new BatchBuilder();
    for (const { scope, reason, xids } of this.#sweeps.values()) sweeps.addSweep(scope, reason, xids);
    for (const { cache, transactions } of this.#changes.values())
      sweeps.addSweep({ cache }, 'overflow', xidsOf(transactions));
    return sweeps;
  }

  build(): ChangeBatch {
    return {
      // No spread, which here would cost V8 new hidden classes for every batch.
      changes: [...this.#changes.values()].map(({ cache, watch, transactions, origins }) => ({
        cache: cache.name,
        definition: cache.definition,
        watch,
        transactions,
        origins,
      })),
      sweeps: [...this.#sweeps.values()].map(({ scope: { cache, schema, cause }, reason, xids }) => ({
        cache: cache.name,
        definition: cache.definition,
        reason,
        cause,
        schema,
        xids,
      })),
      marker: this.marker,
      committedAt: this.#committedAt,
    };
  }
}
