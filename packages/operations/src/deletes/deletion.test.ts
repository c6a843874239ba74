import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeRows } from './deletion.ts';

const spelled = (rows) => rows.map((row) => JSON.stringify(row));
const numbered = (count) => Array.from({ length: count }, (_, id) => [String(id)]);

test.each([0, 1, 2])('a few rows of %i columns come once each', (columns) => {
  const value = fc.option(fc.oneof(fc.constant(''), fc.integer({ min: 7, max: 12 }).map(String)));
  const rows = fc.array(fc.array(value, { minLength: columns, maxLength: columns }), { maxLength: 6 });
  const property = fc.property(rows, fc.nat(6), (all, cut) => {
    expect(spelled(mergeRows([all.slice(0, cut), all.slice(cut)]))).toEqual([...new Set(spelled(all))]);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test('no row is lost, wherever the repeats begin', () => {
  for (let distinct = 0; distinct <= 250; distinct++) {
    const lists = [numbered(distinct), numbered(300)];
    expect(new Set(spelled(mergeRows(lists)))).toEqual(new Set(spelled(numbered(300))));
  }
});

test('rows that come round in a cycle come once', () => {
  expect(mergeRows(Array.from({ length: 100 }, () => numbered(150)))).toHaveLength(150);
});

test('more lists than a call takes arguments are joined', () => {
  expect(mergeRows(numbered(200_000).map((row) => [row]))).toHaveLength(200_000);
});

test('a hot row among many others comes once', () => {
  const rows = numbered(5000).flatMap((row) => [row, ['hot']]);
  expect(mergeRows([rows])).toHaveLength(5001);
});
