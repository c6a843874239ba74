import { type Api, exchange } from './exchange.ts';
import { type Broker, createErrorFromCode, Decoder, Encoder } from './kafkajs-internals.ts';
import { OffsetOutOfRangeError, type Position } from './positions.ts';

// kafkajs builds a dozen buffers for a fetch, and many objects for each partition of its answer, even an empty one. So
// both are spelled here. https://kafka.apache.org/protocol#The_Messages_Fetch

/** Version 10 is the first to allow zstd, and later ones add nothing of use here. */
const FETCH: Api = { apiKey: 1, apiName: 'Fetch', latest: 10 };
/** The versions that brought these. */
const SINCE = { logStart: 5, sessions: 7, throttling: 8, leaderEpoch: 9 };
/** For the broker to wait for a message. A connection cannot close before that has ended. */
const WAIT_MS = 500;
const NONE = -1;
const READ_COMMITTED = 1;
const OFFSET_OUT_OF_RANGE = 1;
/** The broker sends its first batch whole, even if that is larger. */
const MAX_BYTES = { answer: 2 * 1024 * 1024, partition: 1024 * 1024 };

export interface AbortedTransaction {
  producerId: bigint;
  firstOffset: bigint;
}

export interface Fetched {
  /** The one that was asked for, and no copy. */
  position: Position;
  aborted: AbortedTransaction[];
  batches: Buffer;
}

interface Answer {
  clientSideThrottleTime: number;
  fetched: Fetched[];
}

/** What follows `positions`, whose partitions `broker` must lead. It waits a while for there to be anything. */
export function fetchFrom(broker: Broker, positions: Position[]): Promise<Answer> {
  return exchange(
    broker,
    FETCH,
    (version) => encodeRequest(version, positions),
    (version, payload) => decodeAnswer(version, positions, payload),
  );
}

function encodeRequest(version: number, positions: Position[]): unknown {
  const [replicaId, leastBytes] = [NONE, 1];
  const request = new Encoder().writeInt32(replicaId).writeInt32(WAIT_MS).writeInt32(leastBytes);
  request.writeInt32(MAX_BYTES.answer).writeInt8(READ_COMMITTED);
  if (version >= SINCE.sessions) request.writeInt32(0).writeInt32(NONE);
  const topics = runsOfOneTopic(positions);
  request.writeInt32(topics.length);
  for (const { topic, run } of topics) {
    request.writeString(topic).writeInt32(run.length);
    for (const { partition, offset } of run) {
      request.writeInt32(partition);
      if (version >= SINCE.leaderEpoch) request.writeInt32(NONE);
      request.writeInt64(offset);
      if (version >= SINCE.logStart) request.writeInt32(NONE).writeInt32(NONE);
      request.writeInt32(MAX_BYTES.partition);
    }
  }
  // No partition is to be forgotten, since there is no session.
  return version >= SINCE.sessions ? request.writeInt32(0) : request;
}

/** The order is kept, since the broker fills its answer in that order. */
function runsOfOneTopic(positions: Position[]): { topic: string; run: Position[] }[] {
  const topics: { topic: string; run: Position[] }[] = [];
  for (const position of positions) {
    const last = topics.at(-1);
    if (last?.topic === position.topic) last.run.push(position);
    else topics.push({ topic: position.topic, run: [position] });
  }
  return topics;
}

function decodeAnswer(version: number, positions: Position[], payload: Buffer): Answer {
  const answer = new Decoder(payload);
  const throttleMs = answer.readInt32();
  if (version >= SINCE.sessions) {
    assertNoError(answer.readInt16());
    answer.forward(4); // session
  }
  const fetched: Fetched[] = [];
  for (let topics = answer.readInt32(), place = 0; topics > 0; topics--) {
    const topic = answer.readString();
    for (let partitions = answer.readInt32(); partitions > 0; partitions--, place++) {
      const partition = answer.readInt32();
      assertNoError(answer.readInt16());
      answer.forward(version >= SINCE.logStart ? 24 : 16); // the log's end, its last stable offset and its start
      const aborted = answer.readArray(readAborted);
      const bytes = answer.readInt32();
      if (bytes <= 0) continue;
      const isIt = (each: Position): boolean => each.partition === partition && each.topic === topic;
      // Apache Kafka answers in the order of the request, which the protocol does not promise.
      const position = positions.slice(place, place + 1).find(isIt) ?? positions.find(isIt);
      if (!position) throw new Error(`Kafka answered for ${topic}/${partition}, which was not asked for`);
      fetched.push({ position, aborted, batches: answer.readBytes(bytes) });
    }
  }
  return { clientSideThrottleTime: version >= SINCE.throttling ? throttleMs : 0, fetched };
}

const readAborted = (answer: typeof Decoder): AbortedTransaction => ({
  producerId: answer.readInt64(),
  firstOffset: answer.readInt64(),
});

function assertNoError(code: number): void {
  if (code === OFFSET_OUT_OF_RANGE)
    throw new OffsetOutOfRangeError('the next message is no longer in the topic');
  if (code !== 0) throw createErrorFromCode(code);
}
