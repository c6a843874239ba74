import { type Cache, type KeyTemplate, type Row, WILDCARD } from '@freshet/model';
import { findCacheProblems, spellAsStream } from '@freshet/postgres';
import { z } from 'zod';
import { type Deletion, mergeRows } from './deletes/deletion.ts';
import { deleteOnRequest, type Outcome, type Requester, sweepOnRequest } from './deletes/on-request.ts';
import { readKnownCaches, retiredOf } from './known-caches.ts';
import { RequestError, requestedCache } from './request-error.ts';
import type { Servers } from './servers.ts';
import { type Cast, spellRow } from './spelling.ts';

// A larger or fractional number may have lost digits on its way through JSON.
const columnValue = z.union([z.string(), z.int().transform(String)], 'must be text, or a whole number');

export const invalidationRequest = z.strictObject({
  cache: z.string().max(200),
  values: z
    .record(z.string().max(200), columnValue)
    .optional()
    .describe('A value for each placeholder, in any form that Postgres accepts for its column.'),
  all: z.boolean().optional().describe('Sweep the whole cache.'),
});
export type InvalidationRequest = z.output<typeof invalidationRequest>;

export const invalidation = z.object({
  cache: z.string(),
  /** What the row stands for. Absent after a sweep. */
  keys: z.array(z.string()).optional(),
  deleted: z.number(),
  warnings: z.array(z.string()).optional().describe('What could not be done or checked.'),
});
export type Invalidation = z.output<typeof invalidation>;

type Caller = Requester & { servers: Servers };

/** Deletes the keys of one row, or a whole cache. Those of the cache's retired definitions go too. */
export async function invalidate(
  caller: Caller,
  { cache: name, values = {}, all }: InvalidationRequest,
): Promise<Invalidation> {
  const cache = requestedCache(caller.config, name);
  if (all && Object.keys(values).length > 0)
    throw new RequestError('Give either the values of a row or "all", not both.', 400);
  if (cache.track && !all)
    throw new RequestError(
      `Cache "${name}" takes only "all" (--all). To end one result, call its function's "invalidate".`,
      400,
    );
  const { warnings, ...result } = await (all
    ? sweep(caller, cache)
    : deleteRow(caller, cache, new Map(Object.entries(values))));
  return { cache: name, ...result, warnings: warnings.length > 0 ? warnings : undefined };
}

export const rowRequest = invalidationRequest.omit({ all: true });
export const rowKeys = z.object({
  keys: z.array(z.string()).describe('One for each template. A {*} stays as it is.'),
});

/** The keys that a row stands for in a cache as it is configured. */
export async function keysOfRow(
  caller: Pick<Caller, 'config' | 'servers'>,
  { cache: name, values = {} }: z.output<typeof rowRequest>,
): Promise<z.output<typeof rowKeys>> {
  const cache = requestedCache(caller.config, name);
  const { deletions } = await spellRows(caller, cache, new Map(Object.entries(values)));
  const row = deletions[0]?.rows[0] ?? [];
  const keys = cache.templates.flatMap((template) => describeKey(template, cache.columns, row) ?? []);
  return { keys: [...new Set(keys)] };
}

/** The row in the cache, and then in its retired definitions. `unchecked` are the columns that were taken as given. */
async function spellRows(
  { config, servers }: Pick<Caller, 'config' | 'servers'>,
  cache: Cache,
  values: Map<string, string>,
): Promise<{ deletions: Deletion[]; unchecked: Set<string> }> {
  // No retired definition can make up for a missing value, so no server need be asked.
  if (!cache.columns.every((column) => values.has(column))) assertColumnsFit(cache, [cache], values);
  const known = await readKnownCaches(config, servers, cache.name);
  assertColumnsFit(cache, known.caches, values);
  const cast: Cast = (...value) => servers.postgres(config.postgres, (pool) => spellAsStream(pool, ...value));
  const deletions: Deletion[] = [];
  const unchecked = new Set<string>();
  for (const each of [cache, ...retiredOf(cache, known.caches)]) {
    if (!each.columns.every((column) => values.has(column))) continue;
    const spelled = await spellRow(each, values, known, cast).catch((error) => {
      if (each === cache) throw error;
    });
    if (!spelled) continue;
    for (const column of spelled.unchecked) unchecked.add(column);
    // As given too, since a program that spells its own keys may have stored that one.
    const given = each.columns.map((column) => values.get(column) ?? '');
    deletions.push({ cache: each, rows: mergeRows([[spelled.row, given]]) });
  }
  return { deletions, unchecked };
}

async function deleteRow(
  caller: Caller,
  cache: Cache,
  values: Map<string, string>,
): Promise<Outcome & { keys: string[] }> {
  const { deletions, unchecked } = await spellRows(caller, cache, values);
  const { deleted, warnings } = await deleteOnRequest(caller, 'row', cache, deletions);
  for (const column of unchecked)
    warnings.push(`Postgres could not say how it prints "${column}", so that value was taken as given.`);
  const keys = deletions.flatMap(({ cache: { templates, columns }, rows }) =>
    rows.flatMap((row) => templates.flatMap((template) => describeEntry(template, columns, row) ?? [])),
  );
  return { keys: [...new Set(keys)], deleted, warnings };
}

const describeKey = (template: KeyTemplate, columns: string[], row: Row): string | undefined =>
  template.renderer([...columns, WILDCARD])([...row, '{*}']);

function describeEntry(template: KeyTemplate, columns: string[], row: Row): string | undefined {
  const key = describeKey(template, columns, row);
  return template.field ? `${key} field ${template.field.renderer(columns)(row)}` : key;
}

async function sweep(caller: Caller, cache: Cache): Promise<Outcome> {
  const { config, servers } = caller;
  const known = await readKnownCaches(config, servers);
  const { caches, types, catalog } = known;
  // Without the columns' types, the sweep could take other keys that look alike.
  if (!types.has(cache.name)) {
    if (!catalog) throw known.outage;
    const alone = { ...config, caches: new Map([[cache.name, cache]]) };
    const problem = findCacheProblems(alone, catalog).get(cache);
    throw new RequestError(problem ?? `Cache "${cache.name}" has no table yet.`, 409);
  }
  const retired = retiredOf(cache, caches).filter(({ name }) => types.has(name));
  return sweepOnRequest(caller, cache, [cache, ...retired], known);
}

/** Each column of the key is needed. One that only a retired definition has may be added. */
function assertColumnsFit({ name, columns }: Cache, known: Cache[], values: Map<string, string>): void {
  const wanted = columns.length > 0 ? `a value for ${columns.join(', ')}` : 'no values';
  const usage = `Cache "${name}" takes ${wanted}, or else "all" (--all).`;
  const unknown = [...values.keys()].find((column) => !known.some((each) => each.columns.includes(column)));
  if (unknown !== undefined) throw new RequestError(`"${unknown}" is no column of the key. ${usage}`, 400);
  const missing = columns.find((column) => !values.has(column));
  if (missing !== undefined) throw new RequestError(`"${missing}" is missing. ${usage}`, 400);
}
