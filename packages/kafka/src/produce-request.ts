import { type Api, exchange } from './exchange.ts';
import { type Broker, crc32C, createErrorFromCode, Decoder, Encoder } from './kafkajs-internals.ts';
import { AT, MAGIC } from './record-batches.ts';

// kafkajs takes a request through many layers and ten buffers, which cost a relay a seventh of its CPU time. So it
// and its answer are spelled here. https://kafka.apache.org/protocol#The_Messages_Produce

export interface OutgoingMessage {
  partition: number;
  value: Buffer;
}

/** The request is the same from version 3 on. */
const PRODUCE: Api = { apiKey: 0, apiName: 'Produce', latest: 7 };
/** The versions that brought these. */
const SINCE = { logStart: 5, throttling: 6 };
const ALL_IN_SYNC = -1;
const TIMEOUT_MS = 30_000;
const NONE = -1;
/** More than a request has besides its topic and values. */
const BYTES_PER_MESSAGE = 128;

/** Resolves once every in-sync replica has the messages. `broker` must lead their partitions, which must all differ. */
export function produce(broker: Broker, topic: string, messages: OutgoingMessage[]): Promise<unknown> {
  return exchange(
    broker,
    PRODUCE,
    () => encodeRequest(topic, messages),
    (version, payload) => decodeAnswer(version, messages.length, payload),
  );
}

/** Throws unless all `sent` partitions were written. */
function decodeAnswer(version: number, sent: number, payload: Buffer): { clientSideThrottleTime: number } {
  const answer = new Decoder(payload);
  let written = 0;
  for (let topics = answer.readInt32(); topics > 0; topics--) {
    answer.forward(answer.readInt16()); // name
    for (let partitions = answer.readInt32(); partitions > 0; partitions--, written++) {
      answer.forward(4); // index
      const code = answer.readInt16();
      if (code !== 0) throw createErrorFromCode(code);
      answer.forward(version >= SINCE.logStart ? 24 : 16); // its offset, its time and the log's start
    }
  }
  if (written !== sent) throw new Error(`Kafka answered for ${written} of ${sent} partitions`);
  return { clientSideThrottleTime: version >= SINCE.throttling ? answer.readInt32() : 0 };
}

function encodeRequest(topic: string, messages: OutgoingMessage[]): unknown {
  const size = messages.reduce((sum, { value }) => sum + value.length + BYTES_PER_MESSAGE, topic.length);
  const transactionalId = null;
  const request = new Encoder(size)
    .writeString(transactionalId)
    .writeInt16(ALL_IN_SYNC)
    .writeInt32(TIMEOUT_MS);
  request.writeInt32(1).writeString(topic).writeInt32(messages.length);
  for (const { partition, value } of messages) writeBatch(request.writeInt32(partition), value);
  return request;
}

/** A record batch of one record, after its size. Zeros stand in for what is known only at the end. */
function writeBatch(request: typeof Encoder, value: Buffer): void {
  const start = request.writeInt32(0).size();
  const now = Date.now();
  request.writeInt64(0).writeInt32(0).writeInt32(NONE).writeInt8(MAGIC).writeInt32(0);
  // No compression, the last record's place, and the first and last time.
  request.writeInt16(0).writeInt32(0).writeInt64(now).writeInt64(now);
  // No producer id, epoch or sequence, and one record.
  request.writeInt64(NONE).writeInt16(NONE).writeInt32(NONE).writeInt32(1);
  // Its size, then a byte each for its attributes, time, place and lack of a key, its value, and no headers.
  request
    .writeVarInt(5 + Encoder.sizeOfVarIntBytes(value))
    .writeInt8(0)
    .writeInt8(0)
    .writeInt8(0);
  request.writeInt8(Encoder.encodeZigZag(NONE)).writeVarIntBytes(value).writeInt8(0);

  const bytes: Buffer = request.buffer;
  bytes.writeInt32BE(bytes.length - start, start - 4);
  bytes.writeInt32BE(bytes.length - start - AT.leaderEpoch, start + AT.length);
  bytes.writeUInt32BE(crc32C(bytes.subarray(start + AT.attributes)), start + AT.checksum);
}
