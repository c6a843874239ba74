import type { ServiceContext, TransactionRows } from '@freshet/model';
import { type Pool, readSnapshot, type Snapshot, type Visibility } from '@freshet/postgres';
import { Batcher, backOffMs, type Deferred, deferred, POLLING, pause, type Retrying } from '@freshet/runtime';
import type { Replicas } from './replicas.ts';

const WARN_AFTER_MS = 10_000;
/** After a failover or a crash, Postgres can give an id out again. Neither is over this soon. */
const SNAPSHOT_LASTS_MS = 100;

/**
 * Knows which commits readers can see, on the primary and on every read replica. One query answers all who
 * ask at the same time.
 */
export class CommitVisibility {
  readonly #context: ServiceContext;
  readonly #replicas: Replicas;
  readonly #onPrimary: Batcher<void, Visibility>;
  readonly #waiting = new Map<number, { visible: Deferred; warnAt: number }>();
  #latest: { snapshot: Snapshot; askedAt: number } | undefined;
  #polling = false;

  constructor(context: ServiceContext, postgres: Retrying<Pool>, replicas: Replicas) {
    this.#context = context;
    this.#replicas = replicas;
    this.#onPrimary = new Batcher(async () => {
      const askedAt = performance.now();
      const snapshot = await postgres.retryForever(readSnapshot);
      this.#latest = { snapshot, askedAt };
      return snapshot.isVisible;
    });
    context.health.suspect(() => this.#describeStuck());
  }

  /** As of after this call. With replicas nothing counts as visible, since asking a slow one would hold up the delete. */
  read(): Promise<Visibility> {
    return this.#replicas.areAwaited ? Promise.resolve(() => false) : this.#onPrimary.add();
  }

  /** Whether these commits are visible by a snapshot that is at hand, as most are while the worker is behind. */
  areKnownVisible(transactions: TransactionRows[]): boolean {
    if (!this.#latest || this.#replicas.areAwaited) return false;
    const { snapshot, askedAt } = this.#latest;
    return (
      performance.now() - askedAt < SNAPSHOT_LASTS_MS && transactions.every(([xid]) => snapshot.hadEnded(xid))
    );
  }

  /** Each transaction waits by itself, so a stuck one holds up no other. */
  visible(xid: number): Promise<void> {
    const wait = this.#waiting.get(xid) ?? { visible: deferred(), warnAt: performance.now() + WARN_AFTER_MS };
    this.#waiting.set(xid, wait);
    if (!this.#polling) void this.#poll();
    return wait.visible.promise;
  }

  async allVisible(xids: number[]): Promise<void> {
    const isVisible = await this.read();
    await Promise.all(xids.filter((xid) => !isVisible(xid)).map((xid) => this.visible(xid)));
  }

  async #poll(): Promise<void> {
    this.#polling = true;
    try {
      for (let tries = 0; this.#waiting.size > 0; ) {
        await pause(backOffMs(tries++, POLLING), this.#context.halted);
        // Only these: a transaction that began after the snapshot would pass for one long finished.
        const asked = [...this.#waiting.keys()];
        const isVisible = await this.#onPrimary.add();
        for (const xid of asked) if (!isVisible(xid)) this.#warnIfStuck(xid);
        const visible = asked.filter(isVisible);
        if (visible.length === 0) continue;
        this.#release(visible);
        tries = 0;
      }
    } catch (error) {
      for (const { visible } of this.#waiting.values()) visible.reject(error);
      this.#waiting.clear();
    }
    this.#polling = false;
  }

  #release(xids: number[]): void {
    const waits = xids.flatMap((xid) => this.#waiting.get(xid)?.visible ?? []);
    for (const xid of xids) this.#waiting.delete(xid);
    const covered = this.#replicas.caughtUpOrReplaced();
    for (const { resolve, reject } of waits) covered.then(resolve, reject);
  }

  #describeStuck(): string | undefined {
    for (const [xid, { warnAt }] of this.#waiting)
      if (warnAt === Number.POSITIVE_INFINITY)
        return `Transaction ${xid} has committed, but readers cannot see it yet. Is a synchronous standby down?`;
    return undefined;
  }

  #warnIfStuck(xid: number): void {
    const wait = this.#waiting.get(xid);
    if (wait && performance.now() > wait.warnAt) {
      wait.warnAt = Number.POSITIVE_INFINITY;
      this.#context.log.warn(
        { xid },
        'The watermark is waiting for a transaction that readers cannot see yet. Is a synchronous standby down?',
      );
    }
  }
}
