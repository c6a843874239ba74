import { setMaxListeners } from 'node:events';
import type { GroupConsumer, IncomingMessage, Position, TopicPartition } from '@freshet/kafka';
import { PositionTracker } from '@freshet/runtime';
import type { KafkaGaps, Start } from '../../recovery/kafka-gaps.ts';
import type { TakeMessage, TopicReader } from './topic-reader.ts';

interface Partition {
  start: Start;
  take: TakeMessage;
  offsets: PositionTracker<bigint>;
  finished?: bigint;
  committed?: bigint;
}

const nameOf = ({ topic, partition }: TopicPartition): string => `${topic}/${partition}`;

/** A worker's partitions between two rebalances. An offset is committed only once all before it is finished. */
export class Assignment {
  readonly #partitions = new Map<string, Partition>();
  readonly #gaps: KafkaGaps;
  readonly #revoked = new AbortController();
  readonly #working = new Set<Promise<unknown>>();

  /** `verify` rejects if the topics are no longer those that were assigned. */
  constructor(starts: Start[], gaps: KafkaGaps, reader: TopicReader, verify: () => Promise<void>) {
    this.#gaps = gaps;
    setMaxListeners(0, this.#revoked.signal);
    for (const start of starts) {
      const partition: Partition = {
        start,
        take: reader.open(start, () => Promise.all([start.recovered, verify()]), this.#revoked.signal),
        offsets: new PositionTracker((offset) => {
          partition.finished = offset;
        }),
      };
      this.#partitions.set(nameOf(start), partition);
      this.#finishAfter(start.recovered, partition.offsets.start(start.offset));
    }
  }

  take(message: IncomingMessage): void {
    const partition = this.#partitions.get(nameOf(message));
    if (!partition) throw new Error(`a message came from ${nameOf(message)}, which is not assigned`);
    this.#finishAfter(partition.take(message), partition.offsets.start(message.offset + 1n));
  }

  reach(position: Position): void {
    this.#partitions.get(nameOf(position))?.offsets.start(position.offset)();
  }

  /** No more messages will come. Resolves when the work in hand has finished or been given up. */
  revoke(): Promise<unknown> {
    this.#revoked.abort();
    return Promise.all(this.#working);
  }

  async commit(consumer: GroupConsumer): Promise<void> {
    const due = [...this.#partitions.values()].flatMap((partition) => {
      const { finished: offset, committed } = partition;
      return offset === undefined || offset === committed ? [] : [{ partition, offset }];
    });
    if (due.length === 0) return;
    await this.#gaps.recordOffsets(due.map(({ partition, offset }) => ({ start: partition.start, offset })));
    await consumer.commit(due.map(({ partition, offset }) => ({ ...partition.start, offset })));
    await Promise.all(
      due.map(async ({ partition, offset }) => {
        if (partition.committed === undefined) await this.#gaps.record(partition.start);
        partition.committed = offset;
      }),
    );
  }

  /** Writes the history again, since Redis may have flushed or evicted it. */
  async remember(): Promise<void> {
    const read = [...this.#partitions.values()].filter(({ committed }) => committed !== undefined);
    await Promise.all(read.map(({ start }) => this.#gaps.record(start)));
  }

  #finishAfter(work: Promise<unknown> | undefined, finish: () => void): void {
    if (!work) return void finish();
    // Work that rejects was given up. The offset stays behind it.
    const settled: Promise<unknown> = work.then(finish, () => {}).then(() => this.#working.delete(settled));
    this.#working.add(settled);
  }
}
