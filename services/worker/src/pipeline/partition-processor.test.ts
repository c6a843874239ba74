import { EventEmitter } from 'node:events';
import { expect, test, vi } from 'vitest';
import { Backpressure } from '../backpressure.ts';
import { PartitionProcessor } from './partition-processor.ts';

test('each batch is noted as it arrives, and only a marker hurries the deletes that are gathered', async () => {
  const precedence = { noteArrival: vi.fn() };
  const gathering = { hurry: vi.fn() };
  const processor = new PartitionProcessor(
    { config: { caches: new Map() }, events: new EventEmitter() },
    {
      gathering,
      precedence,
      backpressure: new Backpressure(),
      replicas: {},
      rollout: { compare() {}, agreesWith: () => false },
    },
    0,
  );
  await processor.process({ changes: [], sweeps: [] });
  expect(gathering.hurry).not.toHaveBeenCalled();
  await processor.process({ changes: [], sweeps: [], marker: { time: 1 } });
  expect(gathering.hurry).toHaveBeenCalledOnce();
  expect(precedence.noteArrival).toHaveBeenCalledTimes(2);
});
