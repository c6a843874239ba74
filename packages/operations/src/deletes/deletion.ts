import type { Cache, Row } from '@freshet/model';
import { chunks } from '@freshet/runtime';

const SAMPLED_ROWS = 100;
const MAX_ARGUMENTS = 10_000;

export interface Deletion {
  cache: Cache;
  rows: Row[];
}

/** One deletion per cache. */
export function mergeDeletions(deletions: Deletion[]): Deletion[] {
  const merged = new Map<Cache, Row[][]>();
  for (const { cache, rows } of deletions) {
    const lists = merged.get(cache) ?? [];
    merged.set(cache, lists);
    lists.push(rows);
  }
  return [...merged].map(([cache, lists]) => ({ cache, rows: mergeRows(lists) }));
}

/** Among rows with the same columns, it is equal for equal rows. */
export const rowIdentity = (row: Row): unknown => (row.length === 1 ? row[0] : JSON.stringify(row));

/**
 * Joins lists of rows with the same columns, and drops their repeats. Where a sample of a long list shows none, finding
 * a few would cost more than deleting them twice.
 */
export function mergeRows(lists: Row[][]): Row[] {
  let all: Row[] = [];
  // Many times faster than `flat`, or a loop over the rows.
  for (const some of chunks(lists, MAX_ARGUMENTS)) all = all.concat(...some);
  if (all.length < 2) return all;
  const isLong = all.length >= 2 * SAMPLED_ROWS;
  return isLong && distinct(sampleOf(all)).length === SAMPLED_ROWS ? all : distinct(all);
}

function distinct(rows: Row[]): Row[] {
  const seen = new Set<unknown>();
  return rows.filter((row) => seen.size < seen.add(rowIdentity(row)).size);
}

/** One from each stretch of the list, at random, since fixed places could fall in step with a cycle. */
function sampleOf(rows: Row[]): Row[] {
  const stretch = Math.floor(rows.length / SAMPLED_ROWS);
  const sample: Row[] = [];
  for (let index = 0; index < SAMPLED_ROWS; index++)
    sample.push(rows[index * stretch + Math.floor(Math.random() * stretch)] as Row);
  return sample;
}
