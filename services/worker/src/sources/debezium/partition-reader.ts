import { DebeziumDecoder, type IncomingMessage, UNKNOWN_XID, UnsupportedFormatError } from '@freshet/kafka';
import { BatchBuilder, type ServiceContext } from '@freshet/model';
import { type Deferred, deferred, describeError } from '@freshet/runtime';
import type { PartitionProcessor } from '../../pipeline/partition-processor.ts';
import { SharedWaits } from '../../pipeline/shared-waits.ts';
import type { CatalogFollower } from './catalog-follower.ts';
import type { UnnamedCommits } from './unnamed-commits.ts';
import type { WrongFormats } from './wrong-formats.ts';

const FULL_AT_BYTES = 256 * 1024;
const LOG_ERRORS_EVERY_MS = 60_000;

interface Uses {
  processor: PartitionProcessor;
  catalog: CatalogFollower;
  formats: WrongFormats;
  unnamed: UnnamedCommits;
}

/** Joins the messages of one fetch into few batches. The first message of each waits for it, on behalf of the rest. */
export class PartitionReader {
  readonly #context: ServiceContext;
  readonly #uses: Uses;
  readonly #revoked: AbortSignal;
  readonly #decoder: DebeziumDecoder;
  readonly #waits = new SharedWaits();
  /** Changes whose events name their transaction, and the others. */
  #named = new BatchBuilder();
  #unnamed = new BatchBuilder();
  #committedAt: number | undefined;
  #open: Deferred<unknown> | undefined;
  #quietUntil = 0;

  constructor(context: ServiceContext, uses: Uses, revoked: AbortSignal) {
    this.#context = context;
    this.#uses = uses;
    this.#revoked = revoked;
    const { suspensions } = uses.catalog;
    const builderFor = (xid: number): BatchBuilder => {
      const builder = xid === UNKNOWN_XID ? this.#unnamed : this.#named;
      builder.noteCommit(this.#committedAt);
      return builder;
    };
    this.#decoder = new DebeziumDecoder(context.config.caches.values(), () => uses.catalog.catalog, {
      begin: (committedAt) => {
        this.#committedAt = committedAt;
      },
      row: (cache, xid, row, watch, origin) => {
        if (watch === undefined || !suspensions.mutes(cache, watch))
          builderFor(xid).addRow(cache, xid, row, watch, origin);
      },
      sweep: (cache, xid, reason, schema) => {
        if (reason !== 'unknown-key' || !suspensions.mutes(cache))
          builderFor(xid).addSweep({ cache, schema }, reason, [xid]);
      },
    });
  }

  take(message: IncomingMessage): Promise<unknown> | undefined {
    const { formats } = this.#uses;
    const { topic, value } = message;
    // Its key is in the wrong format too.
    if (value === null && formats.isStopped(topic)) return formats.hold(topic, '', this, this.#revoked);
    try {
      this.#committedAt = undefined;
      if (this.#decoder.decode(message)) formats.noteReadable(topic);
    } catch (error) {
      if (error instanceof UnsupportedFormatError)
        return formats.hold(topic, error.message, this, this.#revoked);
      this.#sweepFor(message, error);
    }
    const opened = this.#open ? undefined : deferred<unknown>();
    if (opened) {
      this.#open = opened;
      queueMicrotask(() => this.#flush());
    }
    if (this.#named.bytes + this.#unnamed.bytes >= FULL_AT_BYTES) this.#flush();
    return opened?.promise;
  }

  #sweepFor({ topic, partition, offset }: IncomingMessage, error: unknown): void {
    const { config, log } = this.#context;
    for (const cache of config.caches.values())
      this.#unnamed.addSweep({ cache }, 'undecodable-message', [UNKNOWN_XID]);
    if (performance.now() < this.#quietUntil) return;
    this.#quietUntil = performance.now() + LOG_ERRORS_EVERY_MS;
    log.error(
      { topic, partition, offset: String(offset) },
      `Cannot read a message in topic ${topic}: ${describeError(error)}.`,
    );
  }

  #flush(): void {
    const [open, named, unnamed] = [this.#open, this.#named, this.#unnamed];
    if (!open) return;
    this.#open = undefined;
    this.#named = new BatchBuilder();
    this.#unnamed = new BatchBuilder();
    const { processor, catalog, unnamed: commits } = this.#uses;
    const waitFor = this.#waits.nextBatch();
    Promise.all([
      named.isEmpty || processor.process(named.build()),
      unnamed.isEmpty || commits.process(unnamed, processor).then(({ repeated }) => waitFor(repeated)),
      waitFor(catalog.checked()),
    ]).then(open.resolve, open.reject);
  }
}
