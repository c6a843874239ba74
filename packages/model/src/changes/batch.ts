import type { PositionStore } from './position.ts';

/** The values of a cache's key columns, as Postgres prints them. */
export type Row = (string | null)[];

/** The rows that one transaction touched. The id is the 32-bit one that pgoutput sends. */
export type TransactionRows = [xid: number, rows: Row[]];

export const xidsOf = (transactions: TransactionRows[]): number[] => transactions.map(([xid]) => xid);

/** Why a key was deleted or rebuilt. */
export type Cause =
  | 'insert'
  | 'update'
  | 'delete'
  | 'second-delete'
  | 'raced-fill'
  | 'manual'
  | 'audit'
  | 'rebuild'
  | `sweep:${SweepReason}`;

/** What happened to a changed row, and in which table. */
export interface Origin {
  cause: Cause;
  table: string;
}

/** The origin of so many rows in a row. */
export type OriginRun = [rows: number, cause: Cause, table: string];

export interface CacheChanges {
  cache: string;
  /** The sender's `Cache.definition`: the rows mean nothing under another. */
  definition: string;
  /** Set if the rows are for a lookup: its place in `Cache.watches`. */
  watch?: number | undefined;
  transactions: TransactionRows[];
  /** For the history alone. They cover the rows of all transactions, in order. */
  origins?: OriginRun[] | undefined;
}

export const SWEEP_REASONS = [
  'truncate',
  'unknown-key',
  'catalog-changed',
  'slot-lost',
  'postgres-failover',
  'unconfirmed-changes',
  'undecodable-message',
  'messages-lost',
  'offsets-lost',
  'topic-deleted',
  'definition-changed',
  'overflow',
  'lookup-failed',
  'redis-rewound',
  'queue-lost',
  'interrupted',
  'unreadable-change',
] as const;

export type SweepReason = (typeof SWEEP_REASONS)[number];

export interface SweepRequest {
  cache: string;
  definition: string;
  reason: SweepReason;
  /** As in `Scope`. */
  cause?: string | undefined;
  /** Only this tenant's keys. */
  schema?: string | undefined;
  /** The sweep counts only if it starts after these transactions are visible. */
  xids: number[];
}

/** Says that all which was committed before `time` came earlier in the stream. */
export interface Marker {
  /** Microseconds, on the clock of the cache's Redis. */
  time: number;
  /** How many partitions got this marker. */
  partitions: number;
  /** The sender's definition of every cache that it watches. */
  definitions: string[];
  /** Those among them that it cannot keep fresh. */
  suspended?: string[] | undefined;
}

/** The cause of a stall, while a marker's definitions are not a worker's. Processes compare this text. */
export const DISAGREEMENT =
  'Relay and worker have different caches, and the watermark waits until they agree';

export interface ChangeBatch {
  changes: CacheChanges[];
  sweeps: SweepRequest[];
  marker?: Marker;
  /** Of its oldest change: milliseconds since 1970 on Postgres's clock. */
  committedAt?: number | undefined;
}

/** Where the relay puts batches: Kafka, or the worker in the same process. */
export interface ChangeSink {
  /** Resolves when the sink can take another batch. */
  ready(): Promise<void>;
  /** For how long it would rather take none that is not full. */
  readonly restMs?: number;
  /** Resolves when the batch can no longer be lost. It retries, and rejects only on shutdown. */
  deliver(batch: ChangeBatch): Promise<void>;
  /** Set if delivering is deleting, so that the slot's position must share the fate of the deletes. */
  positions?: PositionStore;
}
