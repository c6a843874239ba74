import { ensureTopic, type IncomingMessage } from '@freshet/kafka';
import { type ChangeBatch, decodeMessage, type KafkaConfig, type ServiceContext } from '@freshet/model';
import { describeError } from '@freshet/runtime';
import type { Pipeline } from '../../pipeline/pipeline.ts';
import type { TopicReader } from './topic-reader.ts';

/** Longer than the longest interval between two markers. */
const BEHIND_FROM_MS = 5000;

/** Feeds one processor per partition from the topic that the relay writes. */
export function relayTopic(context: ServiceContext, config: KafkaConfig, pipeline: Pipeline): TopicReader {
  const decode = ({ partition, offset, value }: IncomingMessage): ChangeBatch | undefined => {
    try {
      return decodeMessage(value);
    } catch (error) {
      context.log.error(
        { partition, offset: String(offset) },
        `Cannot read a Kafka message: ${describeError(error)}.`,
      );
      return undefined;
    }
  };
  const open: TopicReader['open'] = ({ partition }, nothingMissed) => {
    const processor = pipeline.processorFor(partition);
    let markerAt = performance.now();
    // The relay puts no markers among the changes that it catches up on, so the watermark does not show this progress.
    const noteProgress = (committedAt = Date.now()): void => {
      if (Math.min(performance.now() - markerAt, Date.now() - committedAt) > BEHIND_FROM_MS)
        context.events.emit('catchingUp');
    };
    return (message) => {
      const batch = decode(message);
      if (!batch) return processor.processUndecodable();
      const { marker, committedAt } = batch;
      if (!marker) return processor.process(batch).then(() => noteProgress(committedAt));
      markerAt = performance.now();
      // A marker speaks for all before it, so it alone waits until no message can have been missed.
      const passMarker = (): Promise<void> => processor.process({ changes: [], sweeps: [], marker });
      const changes = processor.process({ ...batch, marker: undefined });
      return Promise.all([changes, pipeline.backpressure.holdBatch(nothingMissed()).then(passMarker)]);
    };
  };
  return { topics: [config.topic], foreign: false, prepare: () => ensureTopic(config, context), open };
}
