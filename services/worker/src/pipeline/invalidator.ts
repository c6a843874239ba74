import {
  bytesOf,
  type Cache,
  type PendingSweep,
  type Row,
  rowsOf,
  type Scope,
  type ServiceContext,
  type SweepReason,
  type TransactionRows,
  type Watch,
  wholeCaches,
} from '@freshet/model';
import type { Announceable } from '@freshet/operations/deletes/second-delete-jobs';
import { type Pool, readWriters } from '@freshet/postgres';
import { awaitedLater, type Retrying } from '@freshet/runtime';
import type { Redis } from '@freshet/store';
import type { Backlogs } from '../backlog/backlogs.ts';
import type { SweepTask } from '../backlog/task.ts';
import type { Backpressure } from '../backpressure.ts';
import type { Deleter } from '../deletes/deleter.ts';
import type { CommitVisibility } from './commit-visibility.ts';
import type { Replicas } from './replicas.ts';

interface Uses {
  backpressure: Backpressure;
  visibility: CommitVisibility;
  replicas: Replicas;
  backlogs: Backlogs;
  deleter: Deleter;
  postgres: Retrying<Pool>;
}

export interface ChangedRows {
  cache: Cache;
  /** If it has a lookup, the rows are that lookup's. */
  watch: Watch | undefined;
  transactions: TransactionRows[];
}

/** What the batch waits for, while its rows take up no more room. It is in a list, or `await` would wait for it. */
type Unfinished = Promise<unknown>[];

/** Deletes what `rows` lead to. Second deletes follow for the `visible` ones among them. */
type Delete = (rows: Row[], visible: Row[]) => Promise<Unfinished>;

/**
 * Decides when to delete and to sweep: at once, and again after each commit that readers could not see yet.
 * The work is finished once the last delete follows the commit, and its second deletes are stored, or once
 * the cache's backlog answers for it.
 */
export class Invalidator {
  readonly #context: ServiceContext;
  readonly #uses: Uses;

  constructor(context: ServiceContext, uses: Uses) {
    this.#context = context;
    this.#uses = uses;
  }

  invalidateRows(changed: ChangedRows, committedAt?: number): Promise<unknown> {
    const { cache, watch, transactions } = changed;
    const bytes = transactions.reduce((sum, [, rows]) => sum + bytesOf(rows), 0);
    const deleted = this.#deleteNow(changed, this.#deleteFor(cache, watch, committedAt));
    return this.#uses.backpressure.holdBytes(bytes, deleted, cache).then(allOf);
  }

  /** With `hasRun`, only the sweeps that follow `xids` are left to do. */
  async sweep(scope: Scope, reason: SweepReason, xids: number[], { hasRun = false } = {}): Promise<void> {
    const { visibility, replicas, backlogs } = this.#uses;
    const { cache, schema, cause } = scope;
    const task: SweepTask = { kind: 'sweep', reason, schema, cause };
    const isVisible = await visibility.read();
    const hidden = xids.filter((xid) => !isVisible(xid));
    const now = hasRun && hidden.length === xids.length ? undefined : backlogs.add(cache, task);
    // What a gap hid may not have reached the read replicas either.
    const waits =
      hidden.length > 0 ? hidden.map((xid) => visibility.visible(xid)) : [replicas.caughtUp() ?? []].flat();
    if (waits.length === 0) return now;
    // A late replica is bounded, and made up for, only by the positions that wait for it.
    const later = replicas.exist
      ? waits.map((wait) => wait.then(() => backlogs.add(cache, task)))
      : [backlogs.addAfter(cache, { ...task, xids: hidden }, waits)];
    await Promise.all([now, ...later]);
  }

  /** Without `xids`, the transactions are unknown, and any that is writing to the tables may be among them. */
  async sweepAll(
    reason: SweepReason,
    scopes = wholeCaches(this.#context.config.caches),
    xids?: number[],
  ): Promise<void> {
    const { caches } = this.#context.config;
    const writers =
      xids ?? (await this.#uses.postgres.retryForever((pool) => readWriters(pool, caches.values())));
    await Promise.all(scopes.map((scope) => this.sweep(scope, reason, writers)));
  }

  /** `storedIn` is the Redis that holds the evidence. */
  async sweepPending(
    { reason, scopes, xids, settle }: PendingSweep,
    storedIn: Retrying<Redis>,
  ): Promise<void> {
    await this.sweepAll(reason, scopes, xids);
    await storedIn.retryForever(settle);
  }

  /** For a second delete whose time has come. */
  async deleteAgain(due: Announceable | Scope): Promise<void> {
    if (!('rows' in due))
      return this.#uses.backlogs.add(due.cache, {
        kind: 'sweep',
        reason: 'second-delete',
        schema: due.schema,
      });
    if (due.cache.watchFills && due.announced && (await this.#uses.deleter.deleteUnlessFresh(due))) return;
    await this.#deleteFor(due.cache, undefined, undefined)(due.rows, []).then(allOf);
  }

  #deleteFor(cache: Cache, watch: Watch | undefined, committedAt: number | undefined): Delete {
    const { backlogs, deleter } = this.#uses;
    if (watch?.lookup)
      return async (rows) => [
        backlogs.add(cache, { kind: 'lookup', watch: cache.watches.indexOf(watch), rows, committedAt }),
      ];
    return async (rows, visible) => {
      const isDone = await deleter.deleteAll({ cache, rows }, visible, committedAt);
      return isDone ? [] : [backlogs.add(cache, { kind: 'scan', rows, repeat: visible })];
    };
  }

  async #deleteNow(changed: ChangedRows, deleteRows: Delete): Promise<Unfinished> {
    const { cache, transactions } = changed;
    const rows = rowsOf(transactions);
    const { visibility } = this.#uses;
    const isVisible = await (visibility.areKnownVisible(transactions) ? () => true : visibility.read());
    const hidden = transactions.filter(([xid]) => !isVisible(xid));
    const now = deleteRows(
      rows,
      hidden.length === 0 ? rows : rowsOf(transactions.filter(([xid]) => isVisible(xid))),
    );
    const later = hidden.map((transaction) =>
      awaitedLater(this.#deleteWhenVisible(cache, transaction, deleteRows)),
    );
    return now.then(joinedWith(later));
  }

  #deleteWhenVisible(cache: Cache, [xid, rows]: TransactionRows, deleteRows: Delete): Promise<unknown> {
    const { backpressure, visibility } = this.#uses;
    const parked = backpressure.park(rows, () => visibility.visible(xid).then(() => deleteRows(rows, rows)));
    return parked?.then(allOf) ?? this.#sweepWhenVisible(cache, xid);
  }

  async #sweepWhenVisible(cache: Cache, xid: number): Promise<void> {
    await this.#uses.visibility.visible(xid);
    await this.#uses.backlogs.add(cache, { kind: 'sweep', reason: 'overflow' });
  }
}

// These two are no closures of their callers, which would keep a batch's rows alive for as long as they wait.
const joinedWith = (some: Unfinished) => (others: Unfinished) => [...some, ...others];

function allOf(work: Unfinished): Promise<unknown> {
  return Promise.all(work);
}
