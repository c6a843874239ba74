import {
  type Cache,
  type ChangeBatch,
  type OriginRun,
  type Scope,
  type SweepReason,
  type TransactionRows,
  type Watch,
  xidsOf,
} from '@freshet/model';

/** What one part of a batch asks of this worker. */
export type Step =
  | {
      kind: 'delete';
      cache: Cache;
      watch: Watch | undefined;
      transactions: TransactionRows[];
      origins?: OriginRun[] | undefined;
    }
  | { kind: 'sweep'; scope: Scope; reason: SweepReason; xids: number[] }
  /** The sender has a cache that this worker lacks, or defines differently, so its rows mean nothing here. */
  | { kind: 'mismatch'; name: string; xids: number[] };

/** From what changed to what to do about it. Caches go by their definitions, since one side may know one as retired. */
export function plan({ changes, sweeps }: ChangeBatch, byDefinition: Map<string, Cache>): Step[] {
  const steps: Step[] = [];
  for (const { cache: name, definition, watch, transactions, origins } of changes) {
    const cache = byDefinition.get(definition);
    if (!cache) steps.push({ kind: 'mismatch', name, xids: xidsOf(transactions) });
    else steps.push({ kind: 'delete', cache, watch: cache.watches[watch ?? 0], transactions, origins });
  }
  for (const { cache: name, definition, reason, cause, schema, xids } of sweeps) {
    const cache = byDefinition.get(definition);
    if (!cache) steps.push({ kind: 'mismatch', name, xids });
    else steps.push({ kind: 'sweep', scope: { cache, schema, cause }, reason, xids });
  }
  return steps;
}
