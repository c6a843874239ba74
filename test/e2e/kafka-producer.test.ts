import { expect, test } from 'vitest';
import { producerAndTap } from '../support/kafka.ts';
import { pretendVersion } from '../support/older-broker.ts';
import { scenarios } from '../support/scenario.ts';

const scenario = scenarios();

test('the broker takes values of every length, alone or for several partitions, and gives them back', async () => {
  const { producer, read } = await producerAndTap(await scenario({ transport: 'kafka' }), { partitions: 3 });
  // On both sides of each length at which a value's size, or its record's, takes another byte.
  const lengths = [0, 1, 57, 58, 63, 64, 8184, 8185, 8191, 8192, 300_000];
  const valuesOf = (length) => ['a', 'b', 'c'].map((letter) => letter.repeat(length));
  const startedAt = Date.now();
  for (const length of lengths) {
    const [first, ...others] = valuesOf(length).map((text, partition) => ({
      partition,
      value: Buffer.from(text),
    }));
    await producer.send([first]);
    await producer.send(others);
  }
  const messages = await read(3 * lengths.length);
  for (const partition of [0, 1, 2])
    expect(messages.filter((each) => each.partition === partition).map(({ value }) => String(value))).toEqual(
      lengths.map((length) => valuesOf(length)[partition]),
    );
  // Retention goes by the time.
  const isOdd = ({ key, timestamp }) => key !== null || timestamp < startedAt || timestamp > Date.now();
  expect(messages.filter(isOdd)).toEqual([]);
});

test.each([3, 5, 6])('it writes to a broker whose latest Produce request is version %i', async (version) => {
  const older = pretendVersion('Produce', version);
  const { producer, read } = await producerAndTap(await scenario({ transport: 'kafka' }), { partitions: 2 });
  await producer.send([0, 1].map((partition) => ({ partition, value: Buffer.from('one') })));
  expect((await read(2)).map(({ partition }) => partition).sort()).toEqual([0, 1]);
  // The second partition's answer is read too.
  const tooLarge = [1, 2_000_000].map((bytes, partition) => ({ partition, value: Buffer.alloc(bytes) }));
  await expect(producer.send(tooLarge)).rejects.toThrow('exceeds max.message.bytes');
  expect(older).toHaveBeenCalled();
});
