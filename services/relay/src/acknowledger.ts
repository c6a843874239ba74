import type { LogPosition, PendingSweep, PositionStore, SweepReason } from '@freshet/model';
import { type Fork, type ReplicationStream, type ServerIdentity, takesUpFrom } from '@freshet/postgres';
import { Batcher, type Logger, resultWithin } from '@freshet/runtime';
import type { CleanShutdown, PendingSweeps } from '@freshet/store';

/** The stream tells Postgres no more often. */
const REST_MS = 250;
const SAVE_TIMEOUT_MS = 1000;
const REDIS_PATIENCE_MS = 5000;

interface Options {
  /** Where the slot stood when the session began, and on which server. */
  startLsn: bigint;
  server: ServerIdentity;
  /** If so, a relay has recorded a position for it, and a Redis that has none has lost it. */
  slotWasRead: boolean;
  fork: Fork | undefined;
  shutdown: CleanShutdown;
  positions: PositionStore;
  gaps: PendingSweeps;
  acknowledge: ReplicationStream['acknowledge'];
  signal: AbortSignal;
}

/**
 * Records each delivered position in Redis, then tells Postgres. So the next session knows whether it takes up
 * where this one left off: someone may have advanced the slot, or promoted a standby that lacks the last commits.
 */
export class Acknowledger {
  readonly #options: Options;
  readonly #startedAt = performance.now();
  readonly #saves: Batcher;
  #receivedLsn = 0n;
  #deliveredLsn: bigint;
  #verified: Promise<void> | undefined;
  #isFinishing = false;
  #failingSince: number | undefined;
  /** Set while positions are acknowledged on receipt, ahead of their delivery. */
  #sweepAfterCrash: PendingSweep | undefined;

  constructor(options: Options) {
    this.#options = options;
    this.#deliveredLsn = options.startLsn;
    this.#saves = new Batcher(() => this.#save(), { ms: REST_MS, signal: options.signal });
  }

  /** Whether Postgres may take this relay for a synchronous standby, and have each commit wait until it is read. */
  get holdsUpCommits(): boolean {
    return this.#sweepAfterCrash !== undefined;
  }

  received(lsn: bigint): void {
    this.#receivedLsn = lsn;
    if (this.#sweepAfterCrash) this.#options.acknowledge(lsn, { immediately: true });
  }

  delivered(lsn: bigint): void {
    if (lsn <= this.#deliveredLsn) return;
    this.#deliveredLsn = lsn;
    void this.#saves.add();
  }

  /** For a clean stop, once all that was received is delivered. */
  async finish(): Promise<void> {
    this.#isFinishing = true;
    await this.#saves.add();
    await this.#sweepAfterCrash?.settle();
  }

  /** Records a sweep if there is a gap since the last session. Rejects while Redis is down. */
  verifyStart(): Promise<void> {
    this.#verified ??= this.#verifyStart().catch((error) => {
      this.#verified = undefined;
      throw error;
    });
    return this.#verified;
  }

  /**
   * When synchronous_standby_names matches this connection, waiting for delivery would deadlock:
   *
   *   1. A commit stays invisible until this relay acknowledges it.
   *   2. The worker finishes with it only once it is visible.
   *
   * So the relay acknowledges on receipt, having first recorded a sweep that only a clean stop calls off.
   */
  async acknowledgeOnReceipt(log: Logger): Promise<void> {
    const { gaps } = this.#options;
    const wasOnRecord = this.#sweepAfterCrash !== undefined;
    // Redis may lose the record, and the sweep for that loss does not cover a later crash.
    if (wasOnRecord && (await gaps.list()).some(({ reason }) => reason === 'unconfirmed-changes')) return;
    if (this.#isFinishing) return;
    this.#sweepAfterCrash = await gaps.record('unconfirmed-changes');
    if (wasOnRecord) return;
    this.received(this.#receivedLsn);
    log.warn(
      {},
      'synchronous_standby_names matches Freshet, so Postgres may count it as a standby although it stores no data. List your real standbys by name. Until then, a crash of the relay costs a sweep.',
    );
  }

  async #verifyStart(): Promise<void> {
    const { gaps, positions, shutdown, startLsn, slotWasRead } = this.#options;
    const start = this.#at(startLsn);
    const gap = this.#gapSince(
      await positions.recall(start, { wasRecorded: slotWasRead, toldBy: this.#startedAt }),
      await shutdown.read(),
    );
    // A gap that is on record has a better name for its cause.
    if (gap) await gaps.record((await gaps.list())[0]?.reason ?? gap);
    await positions.record([start]);
    await shutdown.forget();
  }

  async #save(): Promise<void> {
    const { acknowledge, signal } = this.#options;
    const lsn = this.#deliveredLsn;
    const mayAcknowledge = !signal.aborted && (await this.#mayAcknowledge(lsn));
    if (signal.aborted) return;
    if (mayAcknowledge) acknowledge(lsn, { immediately: false });
    // On a quiet database, no later position would bring another try.
    else void this.#saves.add();
  }

  /** In a long outage of Redis the slot moves on. That risks a needless sweep, where waiting would retain WAL. */
  async #mayAcknowledge(lsn: bigint): Promise<boolean> {
    const saving = this.verifyStart().then(() => this.#options.positions.record([this.#at(lsn)]));
    const saved = saving.then(() => true);
    if (await resultWithin(SAVE_TIMEOUT_MS, saved)) {
      this.#failingSince = undefined;
      return true;
    }
    this.#failingSince ??= performance.now();
    return performance.now() - this.#failingSince > REDIS_PATIENCE_MS;
  }

  #at(position: bigint): LogPosition {
    return { log: 'slot', history: this.#options.server.history, position };
  }

  /**
   * After a crash of the primary, a synchronised slot is not enough: readers may have cached commits that reached
   * neither the standby nor this relay. Only a primary that shut down at `end` is known to have had none.
   */
  #gapSince(recorded: LogPosition | undefined, end: ServerIdentity | undefined): SweepReason | undefined {
    const { server, fork, startLsn } = this.#options;
    if (!recorded) return undefined;
    const isSwitchover = fork && end?.history === recorded.history && takesUpFrom(fork, end);
    if (isSwitchover && startLsn <= recorded.position) return undefined;
    if (recorded.history !== server.history || recorded.position > server.lsn) return 'postgres-failover';
    return startLsn > recorded.position ? 'slot-lost' : undefined;
  }
}
