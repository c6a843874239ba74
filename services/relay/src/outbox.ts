import {
  BatchBuilder,
  type Cache,
  type ChangeSink,
  type Marker,
  type Origin,
  type Row,
  type Scope,
  type SweepReason,
} from '@freshet/model';
import { Condition, type Deferred, deferred, PositionTracker } from '@freshet/runtime';
import type { Pace } from './pace.ts';

// Kafka limits a message to 1 MB by default.
const FULL_AT_CHARACTERS = { least: 128 * 1024, perCache: 4 * 1024, most: 512 * 1024 };
const MAX_FULL_BATCHES = 2;

/** Where the outbox's progress goes. */
interface Progress {
  /** Everything before `lsn` is delivered. */
  delivered(lsn: bigint): void;
  /** Whether the stream should wait for the sink. */
  congested(congested: boolean): void;
}

interface Outgoing {
  builder: BatchBuilder;
  /** Safe to acknowledge once this batch, and all before it, are delivered. */
  lsn?: bigint;
  delivery?: Deferred;
}

/** Each cache of a batch costs its own delete, job and line of history, so among many caches a batch may grow. */
function fullness({ characters, groups }: BatchBuilder): number {
  const { least, perCache, most } = FULL_AT_CHARACTERS;
  return characters / Math.max(least, Math.min(groups * perCache, most));
}

/** Stands between the stream and the sink: each delivery takes what piled up during the one before. */
export class Outbox {
  readonly #sink: ChangeSink;
  readonly #progress: Progress;
  readonly #pace: Pace;
  readonly #changed = new Condition();
  readonly #positions: PositionTracker<bigint>;
  readonly #full: Outgoing[] = [];
  #open: Outgoing | undefined;
  #committedAt: number | undefined;

  constructor(sink: ChangeSink, progress: Progress, pace: Pace) {
    this.#sink = sink;
    this.#progress = progress;
    this.#pace = pace;
    this.#positions = new PositionTracker(progress.delivered);
  }

  begin(committedAt: number): void {
    this.#committedAt = committedAt;
  }

  addRow(cache: Cache, xid: number, row: Row, watch?: number, origin?: Origin): void {
    const { builder } = this.#outgoing();
    builder.noteCommit(this.#committedAt);
    builder.addRow(cache, xid, row, watch, origin);
  }

  /** Resolves once the sink has the sweep, which may be never. */
  addSweep(scope: Scope, reason: SweepReason, xids: number[]): Promise<void> {
    const outgoing = this.#outgoing();
    outgoing.builder.addSweep(scope, reason, xids);
    outgoing.delivery ??= deferred();
    return outgoing.delivery.promise;
  }

  addMarker(marker: Marker): void {
    this.#outgoing().builder.marker = marker;
  }

  addPosition(lsn: bigint): void {
    this.#outgoing().lsn = lsn;
  }

  /** Delivers until `signal` aborts, and then rejects. */
  async run(signal: AbortSignal): Promise<never> {
    for (;;) {
      await this.#changed.until(() => this.#open !== undefined, signal);
      // The rest comes first, so that the stream is paused while the sink works on the last batch.
      if (this.#full.length === 0) await this.#pace.rest(signal, this.#sink.restMs);
      await this.#sink.ready();
      signal.throwIfAborted();
      this.#deliverNext();
    }
  }

  drained(signal: AbortSignal): Promise<void> {
    return this.#changed.until(() => this.#open === undefined && this.#positions.idle, signal);
  }

  #outgoing(): Outgoing {
    if (this.#open && fullness(this.#open.builder) < 1) return this.#open;
    if (this.#open && this.#full.push(this.#open) === MAX_FULL_BATCHES) this.#progress.congested(true);
    this.#open = { builder: new BatchBuilder() };
    this.#changed.notify();
    return this.#open;
  }

  #deliverNext(): void {
    const next = this.#full.shift() ?? this.#open;
    if (!next) return;
    this.#pace.noteBatch(fullness(next.builder));
    if (next === this.#open) this.#open = undefined;
    else if (this.#full.length === MAX_FULL_BATCHES - 1) this.#progress.congested(false);

    // Once the sink is done with this batch and all before it, its position goes on to the acknowledger.
    const { builder, lsn, delivery } = next;
    const finish = this.#positions.start(lsn);
    (builder.isEmpty ? Promise.resolve() : this.#sink.deliver(builder.build())).then(
      () => {
        finish();
        delivery?.resolve();
        this.#changed.notify();
      },
      // Halted. The position stays behind this batch.
      () => {},
    );
  }
}
