import type { Fetched } from './fetch-request.ts';
import { Decoder, lookupCodec, readMessageSet } from './kafkajs-internals.ts';
import type { IncomingMessage, TopicPartition } from './positions.ts';

// https://kafka.apache.org/documentation/#recordbatch

export const MAGIC = 2;
/** In a record batch. The length and the checksum each cover all that follows them. */
export const AT = {
  length: 8,
  leaderEpoch: 12,
  magic: 16,
  checksum: 17,
  attributes: 21,
  lastOffsetDelta: 23,
  producerId: 43,
  count: 57,
  records: 61,
};
const ATTRIBUTES = { codec: 0x07, transactional: 0x10, control: 0x20 };

export interface RecordBatch {
  baseOffset: bigint;
  /** Where the next batch starts at the earliest, even if compaction has removed this one's last records. */
  nextOffset: bigint;
  /** Of its messages. A transaction's end has none, and nor has a transaction that was aborted. */
  count: number;
  /** Zero unless `records` is compressed. */
  codec: number;
  records: Buffer;
  /** Then `records` is one entry of a message set, which came before record batches. */
  isLegacy: boolean;
}

/** Leaves out the last one if the broker has cut it short. */
export function recordBatchesOf({ batches, aborted }: Fetched): RecordBatch[] {
  const whole: RecordBatch[] = [];
  const isCommitted = aborted.length > 0 ? committedAmong(aborted) : undefined;
  for (let at = 0, end = 0; at + AT.magic < batches.length; at = end) {
    end = at + AT.leaderEpoch + batches.readUInt32BE(at + AT.length);
    if (end > batches.length) break;
    const baseOffset = batches.readBigInt64BE(at);
    if (batches[at + AT.magic] !== MAGIC) {
      const records = batches.subarray(at, end);
      whole.push({ baseOffset, nextOffset: baseOffset + 1n, count: 1, codec: 0, records, isLegacy: true });
      continue;
    }
    const nextOffset = baseOffset + BigInt(batches.readInt32BE(at + AT.lastOffsetDelta) + 1);
    const attributes = batches.readInt16BE(at + AT.attributes);
    const isEnd = (attributes & ATTRIBUTES.control) !== 0;
    const isAborted =
      attributes & ATTRIBUTES.transactional &&
      isCommitted?.(batches.readBigInt64BE(at + AT.producerId), nextOffset, isEnd) === false;
    whole.push({
      baseOffset,
      nextOffset,
      count: isEnd || isAborted ? 0 : batches.readInt32BE(at + AT.count),
      codec: attributes & ATTRIBUTES.codec,
      records: batches.subarray(at + AT.records, end),
      isLegacy: false,
    });
  }
  return whole;
}

/** To be asked of each transactional batch in turn. A producer has one transaction open at a time. */
function committedAmong(
  aborted: Fetched['aborted'],
): (producerId: bigint, nextOffset: bigint, isEnd: boolean) => boolean {
  const ahead = aborted.toSorted((a, b) => Number(b.firstOffset - a.firstOffset));
  const aborting = new Set<bigint>();
  return (producerId, nextOffset, isEnd) => {
    for (let next = ahead.at(-1); next && next.firstOffset < nextOffset; next = ahead.at(-1)) {
      aborting.add(next.producerId);
      ahead.pop();
    }
    if (isEnd) aborting.delete(producerId);
    return !aborting.has(producerId);
  };
}

export async function messagesOf(
  batch: RecordBatch,
  { topic, partition }: TopicPartition,
): Promise<IncomingMessage[]> {
  const { baseOffset, count, codec } = batch;
  if (batch.isLegacy) {
    const set = await readMessageSet(new Decoder(batch.records), batch.records.length);
    return set.map(({ offset, key, value }) => ({ topic, partition, offset: BigInt(offset), key, value }));
  }
  const records: Buffer = codec && count ? await lookupCodec(codec).decompress(batch.records) : batch.records;
  const reader = new Decoder(records);
  const messages: IncomingMessage[] = [];
  for (let left = count; left > 0; left--) {
    const end = reader.readVarInt() + reader.offset;
    if (end > records.length)
      throw new Error(`a batch of ${topic}/${partition} ends before its last message`);
    reader.forward(1); // attributes
    reader.readVarInt(); // time
    const offset = baseOffset + BigInt(reader.readVarInt());
    const key = reader.readVarIntBytes();
    const value = reader.readVarIntBytes();
    messages.push({ topic, partition, offset, key, value });
    reader.offset = end; // past its headers
  }
  return messages;
}
