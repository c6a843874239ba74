import type { Cause, OriginRun, Row, TransactionRows } from './batch.ts';

export const countRows = (transactions: TransactionRows[]): number =>
  transactions.reduce((sum, [, rows]) => sum + rows.length, 0);

export function rowsOf(transactions: TransactionRows[]): Row[] {
  // Several times faster than flatMap.
  const all: Row[] = [];
  for (const [, rows] of transactions) for (const row of rows) all.push(row);
  return all;
}

/** A function that takes the next `count` rows, still grouped by their transactions. */
export function rowTaker(transactions: TransactionRows[]): (count: number) => TransactionRows[] {
  let index = 0;
  let offset = 0;
  return (count) => {
    const taken: TransactionRows[] = [];
    for (let left = count; left > 0 && index < transactions.length; ) {
      const [xid, rows] = transactions[index] as TransactionRows;
      const some = rows.slice(offset, offset + left);
      taken.push([xid, some]);
      left -= some.length;
      offset += some.length;
      if (offset === rows.length) [index, offset] = [index + 1, 0];
    }
    return taken;
  };
}

/** The runs that describe `count` rows, from row `start` on. */
export function sliceOrigins(origins: OriginRun[], start: number, count: number): OriginRun[] {
  let end = 0;
  return origins.flatMap(([rows, cause, table]): OriginRun[] => {
    end += rows;
    const shared = Math.min(end, start + count) - Math.max(end - rows, start);
    return shared > 0 ? [[shared, cause, table]] : [];
  });
}

export interface RowsOfOrigin {
  cause: Cause;
  table: string | undefined;
  transactions: TransactionRows[];
}

/** A relay of release 0.1 sends no origins. Its rows count as updates of `table`. */
export function byOrigin(
  transactions: TransactionRows[],
  origins: OriginRun[] = [],
  table?: string,
): RowsOfOrigin[] {
  if (origins.length < 2)
    return [{ cause: origins[0]?.[1] ?? 'update', table: origins[0]?.[2] ?? table, transactions }];
  const take = rowTaker(transactions);
  const groups = new Map<string, RowsOfOrigin>();
  for (const [count, cause, table] of origins) {
    const name = `${cause} ${table}`;
    const group = groups.get(name) ?? { cause, table, transactions: [] };
    groups.set(name, group);
    for (const transaction of take(count)) group.transactions.push(transaction);
  }
  return [...groups.values()];
}
