import { z } from 'zod';
import { type ChangeBatch, type OriginRun, type Row, SWEEP_REASONS, type TransactionRows } from './batch.ts';

const MESSAGE_VERSION = 1;

const isXid = (value: unknown): boolean => Number.isInteger(value) && value === (value as number) >>> 0;
const isValue = (value: unknown): boolean => value === null || typeof value === 'string';
const isRow = (row: unknown): boolean => Array.isArray(row) && row.every(isValue);
const isRowList = (rows: unknown): boolean => Array.isArray(rows) && rows.every(isRow);

// Checked in place: a schema per row would copy every row.
export const rowList: z.ZodType<Row[]> = z.custom<Row[]>(isRowList);
const transactions = z.custom<TransactionRows[]>(
  (list) =>
    Array.isArray(list) && list.every((item) => Array.isArray(item) && isXid(item[0]) && isRowList(item[1])),
);

const isRun = (run: unknown): boolean =>
  Array.isArray(run) && Number.isInteger(run[0]) && typeof run[1] === 'string' && typeof run[2] === 'string';

// No delete depends on them, so they never make a message unreadable.
const origins = z
  .custom<OriginRun[]>((list) => Array.isArray(list) && list.every(isRun))
  .optional()
  .catch(undefined);

const message = z.object({
  v: z.literal(MESSAGE_VERSION, `is not format version ${MESSAGE_VERSION}`),
  changes: z.array(
    z.object({
      cache: z.string(),
      definition: z.string(),
      watch: z.int().positive().optional(),
      transactions,
      origins,
    }),
  ),
  sweeps: z.array(
    z.object({
      cache: z.string(),
      definition: z.string(),
      reason: z.enum(SWEEP_REASONS),
      cause: z.string().optional(),
      schema: z.string().optional(),
      xids: z.array(z.uint32()),
    }),
  ),
  committedAt: z.number().optional(),
  marker: z
    .object({
      time: z.int().positive(),
      partitions: z.int().min(1).max(100_000),
      definitions: z.array(z.string()),
      suspended: z.array(z.string()).optional(),
    })
    .optional(),
});

export function encodeMessage(batch: ChangeBatch): Buffer {
  return Buffer.from(JSON.stringify({ v: MESSAGE_VERSION, ...batch }));
}

/** Throws a message that says what is wrong without quoting the input. */
export function decodeMessage(bytes: Buffer | null): ChangeBatch {
  let json: unknown;
  try {
    json = JSON.parse(bytes?.toString() ?? '');
  } catch {
    throw new Error('it is not JSON');
  }
  const result = message.safeParse(json);
  if (!result.success) {
    const [issue] = result.error.issues;
    throw new Error(`it is not a Freshet message (${String(issue?.path[0] ?? 'value')}: ${issue?.message})`);
  }
  const { changes, sweeps, committedAt, marker } = result.data;
  return { changes, sweeps, committedAt, marker };
}
