import type { KafkaConfig } from '@freshet/model';
import { createKafka, rootCause } from './client.ts';
import { type Api, exchange, versionFor } from './exchange.ts';
import {
  type Broker,
  type Cluster,
  clusterOf,
  createErrorFromCode,
  Decoder,
  Encoder,
} from './kafkajs-internals.ts';

// kafkajs stops at version 6 of the Metadata request, and topic ids came with version 10.
const METADATA: Api = { apiKey: 3, apiName: 'Metadata', latest: 10 };
const UNKNOWN_TOPIC = 3;
const UUID_BYTES = 16;

interface TopicAnswer {
  errorCode: number;
  name: string;
  id: string;
}

/** A topic that is deleted and created again has a new id, which nothing else about it shows. */
export class TopicIds {
  readonly #cluster: Cluster;
  #closed = false;

  constructor(config: KafkaConfig) {
    this.#cluster = clusterOf(createKafka(config));
  }

  /** Of those `topics` that exist. The id is empty on a broker older than Kafka 2.8. */
  async read(topics: string[]): Promise<Map<string, string>> {
    if (this.#closed) throw new Error('the connection was closed');
    try {
      await this.#cluster.connect();
      const answers = await ask(await this.#cluster.brokerPool.findConnectedBroker(), topics);
      const existing = answers.filter(({ errorCode }) => errorCode !== UNKNOWN_TOPIC);
      const refused = existing.find(({ errorCode }) => errorCode !== 0);
      if (refused) {
        const { message, type } = createErrorFromCode(refused.errorCode);
        throw Object.assign(new Error(`topic ${refused.name}: ${message}`), { type });
      }
      return new Map(existing.map(({ name, id }) => [name, id]));
    } catch (error) {
      throw rootCause(error);
    }
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#cluster.disconnect().catch(() => {});
  }
}

async function ask(broker: Broker, topics: string[]): Promise<TopicAnswer[]> {
  if (versionFor(broker, METADATA) === METADATA.latest)
    return exchange(
      broker,
      METADATA,
      () => encodeRequest(topics),
      (_, payload) => decodeResponse(payload),
    );
  const all = (await broker.metadata([])).topicMetadata.map(({ topic }) => topic);
  return topics.filter((name) => all.includes(name)).map((name) => ({ errorCode: 0, name, id: '' }));
}

function encodeRequest(topics: string[]): unknown {
  const noTags = 0;
  const request = new Encoder().writeUVarInt(noTags).writeUVarInt(topics.length + 1);
  for (const topic of topics)
    request.writeBuffer(Buffer.alloc(UUID_BYTES)).writeUVarIntString(topic).writeUVarInt(noTags);
  // Create no topic, and list no authorised operations of the cluster or the topics.
  return request.writeBoolean(false).writeBoolean(false).writeBoolean(false).writeUVarInt(noTags);
}

function decodeResponse(payload: Buffer): TopicAnswer[] {
  const response = new Decoder(payload);
  const skipTags = (): void => {
    for (let tags = response.readUVarInt(); tags > 0; tags--) {
      response.readUVarInt();
      response.forward(response.readUVarInt());
    }
  };
  skipTags();
  response.forward(4); // throttle time
  response.readUVarIntArray(() => {
    response.forward(4); // a broker's id, host, port and rack
    response.readUVarIntString();
    response.forward(4);
    response.readUVarIntString();
    skipTags();
  });
  response.readUVarIntString(); // cluster id
  response.forward(4); // controller
  return response.readUVarIntArray(() => {
    const errorCode = response.readInt16();
    const name = response.readUVarIntString();
    const id = response.readBytes(UUID_BYTES).toString('base64url');
    response.forward(1); // is internal
    response.readUVarIntArray(() => {
      response.forward(14); // a partition's error, index, leader and epoch, then three lists of replicas
      for (let list = 0; list < 3; list++) response.readUVarIntArray(() => response.forward(4));
      skipTags();
    });
    response.forward(4); // authorised operations
    skipTags();
    return { errorCode, name, id };
  });
}
