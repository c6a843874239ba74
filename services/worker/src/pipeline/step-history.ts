import {
  byOrigin,
  type Cause,
  formatTableName,
  type Invalidated,
  type Row,
  type SweepReason,
  type Watch,
} from '@freshet/model';
import type { Step } from './plan.ts';

/** The sweeps that a change to a table causes. */
const OF_A_TABLE: SweepReason[] = ['truncate', 'unknown-key'];

interface Change {
  cause: Cause;
  table: string | undefined;
  xid: number;
  committedAt: number | undefined;
}

/** A backlog merges the rows of lookups and keeps nothing else, so their changes are remembered beside them. */
const changesOfLookups = new WeakMap<Row, Change>();

/** What a step adds to the history. A lookup adds nothing until it has found its rows. */
export function historyOfStep(step: Step, committedAt: number | undefined): Invalidated[] {
  if (step.kind === 'mismatch') return [];
  if (step.kind === 'sweep') {
    const { scope, reason, xids } = step;
    const { cache, schema } = scope;
    const isOfTable = OF_A_TABLE.includes(reason);
    const table = isOfTable && cache.watches.length === 1 ? tableOf(cache.table, schema) : undefined;
    return [{ cache, cause: `sweep:${reason}`, schema, table, xid: (isOfTable && xids.at(-1)) || undefined }];
  }
  const { cache, watch } = step;
  const groups = byOrigin(step.transactions, step.origins, watch && formatTableName(watch.table));
  if (!watch?.lookup) return groups.map((group) => ({ cache, committedAt, ...group }));
  for (const { cause, table, transactions } of groups) {
    for (const [xid, rows] of transactions) {
      const change = { cause, table, xid, committedAt };
      for (const row of rows) changesOfLookups.set(row, change);
    }
  }
  return [];
}

/** One statement looks up many changed rows, so what it finds has a transaction only if they all share one. */
export function historyOfLookup(watch: Watch, changed: Row[], found: Row[]): Omit<Invalidated, 'cache'> {
  const changes = changed.map((row) => changesOfLookups.get(row));
  const shared = <Field extends keyof Change>(field: Field): Change[Field] | undefined =>
    changes.every((change) => change?.[field] === changes[0]?.[field]) ? changes[0]?.[field] : undefined;
  return {
    cause: shared('cause') ?? 'update',
    table: shared('table') ?? formatTableName(watch.table),
    committedAt: changes[0]?.committedAt,
    transactions: [[shared('xid') ?? 0, found]],
  };
}

const tableOf = (table: Watch['table'], schema = table.schema): string =>
  formatTableName({ name: table.name, schema });
