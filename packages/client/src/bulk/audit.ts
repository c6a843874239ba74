import { performance } from 'node:perf_hooks';
import { isDeepStrictEqual } from 'node:util';
import { describeError } from '@freshet/runtime';
import { parseEntry, StaleKeys } from '@freshet/store';
import type { CacheState } from '../cache-state.ts';
import { FreshetError } from '../errors.ts';
import type { Request } from '../key-codec.ts';
import type { Source } from '../load/source.ts';
import type { AuditOptions, AuditReport, Many } from '../types/caches.ts';
import { takes } from '../watch/standing.ts';
import { paced } from './paced.ts';

const MAX_SUSPECTS = 1000;
const MAX_EXAMPLES = 20;

/** A leased cache, whose items are ids, or a tracked function, whose items are lists of arguments. */
export interface Audited<Item> {
  state: CacheState;
  source: Source;
  loadsInBatches: boolean;
  requestOf(item: Item): Request;
  /** What is compared, of an entry's parsed JSON. */
  contentOf(stored: unknown): unknown;
  invalidate(item: Item): Promise<void>;
}

interface Difference<Item> {
  item: Item;
  key: string;
  fill: string;
  truth: unknown;
}

/** An entry is stale if it differs from a new load, and outlives all that was committed until then. */
export async function audit<Item>(
  audited: Audited<Item>,
  items: Many<Item>,
  { repair = false, timeoutMs = 10_000, ...others }: AuditOptions = {},
): Promise<AuditReport<Item>> {
  const [unknown] = Object.keys(others);
  if (unknown)
    throw new FreshetError('FRESHET_CONFIG', `audit takes repair and timeoutMs; not "${unknown}".`);
  const { state, loadsInBatches } = audited;
  const report: AuditReport<Item> = {
    checked: 0,
    stale: 0,
    repaired: 0,
    unconfirmed: 0,
    failed: 0,
    examples: [],
  };
  const suspects: Difference<Item>[] = [];
  const look = (item: Item): Promise<Difference<Item> | boolean> =>
    compare(audited, item).catch((error) => {
      report.failed++;
      report.error ??= describeError(error);
      return false;
    });

  const confirm = async (): Promise<void> => {
    const some = suspects.splice(0);
    if (some.length === 0) return;
    const isInSync = await state.context.sync(state.watched.cache.name, timeoutMs).then(
      () => true,
      () => false,
    );
    await paced(state, loadsInBatches, some, async ({ item, key, fill, truth }) => {
      const again = await look(item);
      if (typeof again === 'boolean' || again.fill !== fill || !isDeepStrictEqual(again.truth, truth)) return;
      report[isInSync ? 'stale' : 'unconfirmed']++;
      if (report.examples.length < MAX_EXAMPLES) report.examples.push({ key, id: item });
      if (!repair) return isInSync ? listAsStale(state, audited.requestOf(item), fill) : undefined;
      await audited.invalidate(item);
      report.repaired++;
    });
  };

  await paced(state, loadsInBatches, items, async (item) => {
    const found = await look(item);
    if (found) report.checked++;
    if (typeof found === 'object' && suspects.push(found) >= MAX_SUSPECTS) await confirm();
  });
  await confirm();
  return report;
}

/** For the dashboard and `freshet status`, until the entry is replaced or gone. */
async function listAsStale(
  { context, watched }: CacheState,
  { key, values }: Request,
  fill: string,
): Promise<void> {
  const stale = new StaleKeys(context.redis.connection, context.project, watched.cache.name);
  const found = { key, fill, values, columns: [], since: new Date().toISOString() };
  // A full Redis is no reason to withhold the report.
  await stale
    .remove([key])
    .then(() => stale.add([found]))
    .catch(() => {});
}

/** False if a reader would miss, and true if the entry is right. */
async function compare<Item>(
  { state, source, requestOf, contentOf }: Audited<Item>,
  item: Item,
): Promise<Difference<Item> | boolean> {
  const { context, codec, dependencies } = state;
  const request = requestOf(item);
  // Redis is read first, so that the database's answer is the newer.
  const entry = request.cacheable ? parseEntry((await context.redis.get(request.key)) ?? '') : undefined;
  if (!entry?.fill || !takes(request.standing, entry)) return false;
  const stored = JSON.parse(entry.json);
  const isExpired = !entry.hot && entry.freshUntil <= context.redis.clockAt(performance.now());
  if (isExpired || !codec.fits(request, stored) || (dependencies && !(await dependencies.holds(stored))))
    return false;
  const { json, uncommitted } = await source.load(request);
  if (uncommitted) throw new Error(`A new load of ${request.key} gave nothing that could be stored.`);
  const truth = contentOf(JSON.parse(json));
  return isDeepStrictEqual(contentOf(stored), truth) || { item, key: request.key, fill: entry.fill, truth };
}
