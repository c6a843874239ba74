// All that Freshet patches or uses in kafkajs beyond its public API. The patches are made when it
// loads, since a patch file does not travel with the package.
import { createRequire } from 'node:module';
import type Kafkajs from 'kafkajs';
import type { Kafka, KafkaMessage } from 'kafkajs';

const require = createRequire(import.meta.url);

// On another version, a patch could miss its mark in silence, and lost messages would go unnoticed.
const KNOWN_VERSION = '2.2.4';
const { version } = require('kafkajs/package.json');
if (version !== KNOWN_VERSION) {
  throw new Error(
    `Freshet patches the internals of kafkajs ${KNOWN_VERSION}, but ${version} is installed. Remove the override or resolution that replaces it.`,
  );
}

const TIMEOUT_CHECK_MS = 1000;

interface RequestQueue {
  pending: unknown[];
  inflight: Map<number, { sentAt: number; requestTimeout: number; timeoutRequest(): void }>;
  enforceRequestTimeout: boolean;
  requestTimeoutIntervalId: NodeJS.Timeout;
  isConnected(): boolean;
  destroy(): void;
}

interface Runner {
  running: boolean;
  fetchManager: { stop(): Promise<void> };
}

let library: typeof Kafkajs | undefined;

/** The patched library. It is loaded on first use, so that a process without Kafka starts sooner. */
export function kafkajs(): typeof Kafkajs {
  if (!library) patch();
  library ??= require('kafkajs') as typeof Kafkajs;
  return library;
}

function patch(): void {
  // kafkajs re-arms a timer with a negative delay on every idle connection, which wakes the process each
  // millisecond and warns on newer Node.
  const queue = require('kafkajs/src/network/requestQueue').prototype;
  const schedule = queue.scheduleCheckPendingRequests;
  queue.scheduleCheckPendingRequests = function (this: RequestQueue): void {
    if (this.pending.length > 0) schedule.call(this);
  };

  // Each connection would wake the process ten times a second, to look for requests that have waited for 30 s.
  queue.scheduleRequestTimeoutCheck = function (this: RequestQueue): void {
    this.destroy();
    if (!this.enforceRequestTimeout) return;
    this.requestTimeoutIntervalId = setInterval(() => {
      for (const request of this.inflight.values())
        if (Date.now() - request.sentAt > request.requestTimeout) request.timeoutRequest();
      if (!this.isConnected()) this.destroy();
    }, TIMEOUT_CHECK_MS);
  };

  // V8 keeps what a long-lived Map has held until a full collection, which here would be most requests and their answers.
  const fulfill = queue.fulfillRequest;
  queue.fulfillRequest = function (this: RequestQueue, answer: unknown): void {
    fulfill.call(this, answer);
    if (this.inflight.size === 0) this.inflight = new Map();
  };

  // kafkajs makes new fetchers when the set of brokers changes, even if the consumer was stopped meanwhile.
  // They would loop on an empty result without ever yielding, and freeze the whole process.
  const runner = require('kafkajs/src/consumer/runner').prototype;
  const fetchFrom = runner.fetch;
  runner.fetch = function (this: Runner, nodeId: string): Promise<unknown> {
    if (!this.running) void this.fetchManager.stop();
    return fetchFrom.call(this, nodeId);
  };
}

// kafkajs has no public way to send a request that is spelled out, as exchange.ts does, or one that is meant to fail, as
// rights.ts does. The rest is for that.
export const Encoder = require('kafkajs/src/protocol/encoder');
export const Decoder = require('kafkajs/src/protocol/decoder');
export const { createErrorFromCode } = require('kafkajs/src/protocol/error');
/** The format of a topic from before Kafka 0.11. */
export const readMessageSet: (
  reader: unknown,
  bytes: number,
) => Promise<
  Pick<KafkaMessage, 'offset' | 'key' | 'value'>[]
> = require('kafkajs/src/protocol/messageSet/decoder');
export const { lookupCodec } = require('kafkajs/src/protocol/message/compression');
export const crc32C: (bytes: Buffer) => number = require('kafkajs/src/protocol/recordBatch/crc32C');

export interface Broker {
  versions: Record<number, { maxVersion: number }>;
  connectionPool: { send<Answer>(exchange: object): Promise<Answer> };
  metadata(topics: string[]): Promise<{ topicMetadata: { topic: string }[] }>;
  produce(request: object): Promise<unknown>;
  fetch(request: object): Promise<unknown>;
  heartbeat(request: object): Promise<unknown>;
  describeGroups(request: object): Promise<unknown>;
}

export interface Cluster {
  connect(): Promise<void>;
  disconnect(): Promise<void>;
  targetTopics: Set<string>;
  refreshMetadata(): Promise<void>;
  findTopicPartitionMetadata(topic: string): { partitionId: number; leader: number }[];
  findBroker(options: { nodeId: number }): Promise<Broker>;
  brokerPool: {
    findConnectedBroker(): Promise<Broker>;
    metadata: { brokers: { host: string; port: number }[] };
  };
}

export function clusterOf(kafka: Kafka): Cluster {
  const factory = Object.getOwnPropertySymbols(kafka).find((s) => s.description?.endsWith('createCluster'));
  return Reflect.get(kafka, factory ?? '')({ allowAutoTopicCreation: false });
}
