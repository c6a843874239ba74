import { kafkaLabel, MessageTooLargeError, type OutgoingMessage, TopicProducer } from '@freshet/kafka';
import {
  type ChangeBatch,
  type ChangeSink,
  encodeMessage,
  type KafkaConfig,
  type ServiceContext,
} from '@freshet/model';
import { describeError } from '@freshet/runtime';
import { SendSpacing } from './send-spacing.ts';
import { splitBatch } from './split-batch.ts';

/** A ConfigError would end the retries, and an administrator may yet bring the topic or a right back. */
function asOutage(error: unknown): never {
  throw new Error(describeError(error));
}

/** Sends one batch at a time, so that a marker never overtakes a change on any partition. */
export class KafkaSink implements ChangeSink {
  readonly #context: ServiceContext;
  readonly #config: KafkaConfig;
  readonly #spacing = new SendSpacing();
  #producer: TopicProducer | undefined;
  #busy: Promise<void> = Promise.resolve();
  #turn = 0;

  constructor(context: ServiceContext, config: KafkaConfig) {
    this.#context = context;
    this.#config = config;
  }

  get connected(): boolean {
    return this.#producer !== undefined;
  }

  async connect(): Promise<void> {
    const { stopping, isProven } = this.#context;
    this.#busy = this.#context.health.retryForever(
      kafkaLabel(this.#config),
      async () => {
        await (isProven ? this.#connectedProducer().catch(asOutage) : this.#connectedProducer());
      },
      stopping,
    );
    await this.#busy.catch((error) => {
      if (!stopping.aborted) throw error;
    });
  }

  get restMs(): number {
    return this.#spacing.restMs;
  }

  ready(): Promise<void> {
    return this.#busy;
  }

  deliver(batch: ChangeBatch): Promise<void> {
    this.#spacing.noteStart();
    this.#busy = this.#busy.then(() =>
      this.#context.health.retryForever(
        kafkaLabel(this.#config),
        () => this.#attempt(batch),
        this.#context.halted,
      ),
    );
    return this.#busy;
  }

  async close(): Promise<void> {
    await this.#producer?.close();
  }

  async #connectedProducer(): Promise<TopicProducer> {
    this.#producer ??= await TopicProducer.connect(this.#config, this.#context);
    return this.#producer;
  }

  async #attempt(batch: ChangeBatch): Promise<void> {
    const producer = await this.#connectedProducer().catch(asOutage);
    try {
      await this.#send(producer, batch);
      this.#spacing.noteEnd();
    } catch (error) {
      this.#producer = undefined;
      void producer.close();
      throw error;
    }
  }

  async #send(producer: TopicProducer, batch: ChangeBatch): Promise<void> {
    try {
      await producer.send(this.#messages(batch, producer.partitions));
    } catch (error) {
      const parts = error instanceof MessageTooLargeError && splitBatch(batch);
      if (!parts) throw error;
      for (const part of parts) await this.#send(producer, part);
    }
  }

  /** Deletes commute, so changes take the partitions in turn. A marker goes to them all. */
  #messages(batch: ChangeBatch, partitions: number): OutgoingMessage[] {
    const turn = this.#turn++ % partitions;
    if (!batch.marker) return [{ partition: turn, value: encodeMessage(batch) }];
    const marker = { ...batch.marker, partitions };
    return Array.from({ length: partitions }, (_, partition) => ({
      partition,
      value: encodeMessage(partition === turn ? { ...batch, marker } : { changes: [], sweeps: [], marker }),
    }));
  }
}
