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
 * Joins lists of rows with the same columns, and drops repeats where they are common. Where the first rows hold none,
 * finding a few among the others would cost more than deleting them twice.
 */
export function mergeRows(lists: Row[][]): Row[] {
  let all: Row[] = [];
  // Many times faster than `flat`, or a loop over the rows.
  for (const some of chunks(lists, MAX_ARGUMENTS)) all = all.concat(...some);
  if (all.length < 2) return all;
  const seen = new Set<unknown>();
  const isNew = (row: Row): boolean => seen.size < seen.add(rowIdentity(row)).size;
  const first = all.slice(0, SAMPLED_ROWS).filter(isNew);
  return first.length === SAMPLED_ROWS ? all : first.concat(all.slice(SAMPLED_ROWS).filter(isNew));
}
