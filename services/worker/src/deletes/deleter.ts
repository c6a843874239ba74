import { type Cache, configuredName, keyRenderer, type Row, type ServiceContext } from '@freshet/model';
import { type Deletion, mergeRows } from '@freshet/operations/deletes/deletion';
import { Batcher } from '@freshet/runtime';
import { deleteKeys, inRounds, markChanged, targetOf } from '@freshet/store';
import type { Databases } from '../connections.ts';
import type { Announced } from '../fills/fill-watch.ts';
import type { WatchedFills } from '../fills/watched-fills.ts';
import type { IndexedKeys } from '../wildcards/indexed-keys.ts';
import type { Confirmation } from './confirmation.ts';
import type { Gathering } from './gathering.ts';
import type { SecondDeletes } from './second-deletes.ts';

interface Uses {
  databases: Databases;
  secondDeletes: SecondDeletes;
  confirmation: Confirmation;
  gathering: Gathering;
  fills: WatchedFills;
  indexed: IndexedKeys;
}

interface Request extends Deletion {
  visible: Row[];
  /** Whether it comes straight from a change or a job, and not from a backlog. Only then is the index asked. */
  isDirect: boolean;
}

interface Outcome {
  announced: Announced | undefined;
  /** Whether the keys under `{*}` have gone too. */
  isIndexed: boolean;
}

/** Deletes the keys that rows name, through each cache's target. A cache's callers at the same time share a round trip. */
export class Deleter {
  readonly #context: ServiceContext;
  readonly #uses: Uses;
  readonly #rounds = new Map<Cache, Batcher<Request, Outcome>>();

  constructor(context: ServiceContext, uses: Uses) {
    this.#context = context;
    this.#uses = uses;
  }

  /**
   * `visible` are the rows whose commits readers can see: this is their last delete but for the second ones, which
   * it stores. Where a scan must follow, it leaves those to the scan.
   */
  async delete(deletion: Deletion, visible: Row[], committedAt?: number): Promise<void> {
    await this.#delete({ ...deletion, visible, isDirect: false }, committedAt);
  }

  /** The same, with the keys under `{*}` if the index has them at hand. False if a scan must still follow. */
  deleteAll(deletion: Deletion, visible: Row[], committedAt?: number): Promise<boolean> {
    return this.#delete({ ...deletion, visible, isDirect: true }, committedAt);
  }

  /** Ahead of a delete that is sure to follow, so it needs no retry and no confirmation. */
  deleteEarly(cache: Cache, rows: Row[]): void {
    const { config, events } = this.#context;
    const { connection } = this.#uses.databases.of(cache);
    if (connection.status !== 'ready') return;
    targetOf(cache)
      .delete(connection, config.name, mergeRows([rows]))
      .then(
        (deleted) => events.emit('deleted', configuredName(cache.name), deleted),
        () => {},
      );
  }

  /** A second delete that spares the keys which the watch knows to be fresh. False if the plain one must follow. */
  deleteUnlessFresh({ cache, rows }: Deletion): Promise<boolean> {
    const { confirmation, databases, fills, indexed } = this.#uses;
    return confirmation.confirmDeletes(async () => {
      const isFresh = await fills.freshKeys(cache);
      if (!isFresh) return false;
      const underWildcards = targetOf(cache).needsScan
        ? await indexed.deleteQuickly(cache, rows, isFresh)
        : 0;
      if (underWildcards === undefined) return false;
      const keysOf = keyRenderer(cache);
      const named = await databases.of(cache).retryForever((redis) =>
        inRounds(cache, rows, (round) =>
          deleteKeys(
            redis,
            keysOf(round).filter((key) => !isFresh(key)),
          ),
        ),
      );
      await this.#finish({ cache, rows }, named + underWildcards);
      return true;
    });
  }

  /** For the metric of the time from commit to delete. */
  reportDelay(committedAt: number | undefined): void {
    if (committedAt) this.#context.events.emit('invalidated', Math.max(0, Date.now() - committedAt) / 1000);
  }

  async #delete(request: Request, committedAt: number | undefined): Promise<boolean> {
    const { confirmation, gathering, secondDeletes } = this.#uses;
    const { cache, visible, isDirect } = request;
    const { isIndexed, announced } = await confirmation.confirmDeletes(async () => {
      const outcome = await this.#roundsOf(cache).add(request);
      if (visible.length > 0) this.reportDelay(committedAt);
      if (mayGather(request)) await gathering.join(visible.length);
      return outcome;
    });
    if (targetOf(cache).needsScan && !(isDirect && isIndexed)) return false;
    await secondDeletes.schedule({ cache, rows: visible, announced: await announced?.isHeard });
    return true;
  }

  #roundsOf(cache: Cache): Batcher<Request, Outcome> {
    const rounds = this.#rounds.get(cache) ?? new Batcher((requests) => this.#round(cache, requests));
    this.#rounds.set(cache, rounds);
    return rounds;
  }

  async #round(cache: Cache, requests: Request[]): Promise<Outcome> {
    const { databases, fills, indexed } = this.#uses;
    const target = targetOf(cache);
    const rows = mergeRows(requests.map(({ rows }) => rows));
    const visible = cache.watchFills ? mergeRows(requests.map(({ visible }) => visible)) : [];
    const announced = visible.length > 0 ? await fills.announce(cache, { rows: visible }) : undefined;
    const named = await databases
      .of(cache)
      .retryForever((redis) => target.delete(redis, this.#context.config.name, rows));
    const underWildcards =
      target.needsScan && requests.some(({ isDirect }) => isDirect)
        ? await indexed.deleteQuickly(cache, rows)
        : undefined;
    await this.#finish({ cache, rows }, named + (underWildcards ?? 0));
    return { announced, isIndexed: underWildcards !== undefined };
  }

  async #finish({ cache, rows }: Deletion, deleted: number): Promise<void> {
    const { config, log, events } = this.#context;
    events.emit('deleted', configuredName(cache.name), deleted);
    // A refill is never worth holding up a delete for, as it would on a full Redis.
    await markChanged(this.#uses.databases.of(cache).connection, config.name, cache, rows).catch((error) =>
      log.debug({ cache: cache.name }, error.message),
    );
  }
}

/**
 * Not a backlog's round, or a second delete, which has no visible rows: the next one waits for its place. Nor without
 * a second delete: where a failover cannot be seen, only that makes up for a delete that was lost before its confirmation.
 */
function mayGather({ cache, visible, isDirect }: Request): boolean {
  return isDirect && visible.length > 0 && cache.secondDeleteMs.length > 0 && !targetOf(cache).needsScan;
}
