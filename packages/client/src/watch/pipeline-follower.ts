import { performance } from 'node:perf_hooks';
import type { Cache } from '@freshet/model';
import { abortable, Batcher } from '@freshet/runtime';
import { Definitions, Watermark } from '@freshet/store';
import type { ClientContext } from '../context.ts';
import { FreshetError } from '../errors.ts';
import type { Watched } from './standing.ts';
import { judge, type Pipeline } from './verdict.ts';

const LOOK_MS = 1000;
const PATIENCE_MS = 5000;
/** In place of a revision, after a flush or a teardown. */
const GONE = 'gone';
/** After a flush, a pipeline that runs is back sooner. */
const WARN_IF_GONE_MS = 5000;

interface News {
  /** Changes with `pipeline`. */
  revision: string;
  pipeline: Pipeline;
}

/**
 * Learns once a second which caches the pipeline watches, and keeps what it knew while Redis cannot tell.
 * Not through the link's breaker: a look that fails is no error of the application's.
 */
export class PipelineFollower {
  readonly #context: ClientContext;
  readonly #caches: Watched[];
  readonly #onNews: () => Promise<unknown>;
  readonly #definitions: Definitions;
  readonly #watermark: Watermark;
  readonly #looks = new Batcher(() => this.#look());
  #known: News | undefined;
  /** Whether the last look found that no pipeline has run, or that it has been gone for a while. */
  #isAbsent = false;
  /** As `performance.now()`. */
  #knownSince = 0;
  /** In microseconds on Redis's clock, when the known list was found to be gone. */
  #listLostAt: number | undefined;
  /** The last warning about each cache, and about the pipeline as a whole. Unset until `startWarning`. */
  #said: Map<Watched | undefined, string | undefined> | undefined;

  constructor(context: ClientContext, caches: Watched[], onNews: () => Promise<unknown>) {
    const { redis, feed, project, closed } = context;
    this.#context = context;
    this.#caches = caches;
    this.#onNews = onNews;
    this.#definitions = new Definitions(redis.connection, project);
    this.#watermark = new Watermark(redis.connection, project);
    // The next look tries again.
    const look = (): void => void (caches.length > 0 && this.look().catch(() => {}));
    const timer = setInterval(look, LOOK_MS).unref();
    redis.onBreak((unbrokenSince) => Number.isFinite(unbrokenSince) && look(), closed);
    // What is stored until the client learns of a pipeline must be loaded again, so it learns early if it can.
    feed.onWatermark = () => {
      if (!this.#known || this.#known.revision === GONE) look();
    };
    closed.addEventListener('abort', () => clearInterval(timer));
  }

  /** Resolves once the caches stand as the pipeline had them at the call, or later. */
  look(): Promise<void> {
    return this.#looks.add();
  }

  /** As of the last look. It also knows of plain caches, unless the pipeline keeps no list. */
  whyUnwatched(cache: Cache): string | undefined {
    const pipeline = this.#known?.pipeline;
    return pipeline && ('records' in pipeline || cache.mode !== 'plain')
      ? judge(cache, pipeline).unwatched
      : undefined;
  }

  /** Call it once the application has had its turn to add a listener. */
  startWarning(): void {
    this.#said = new Map();
    this.#warn();
  }

  async #look(): Promise<void> {
    if (this.#context.redis.connection.status !== 'ready') throw new Error('not connected');
    const patience = AbortSignal.timeout(PATIENCE_MS);
    const news = await abortable(this.#read(), patience);
    if (news && news.revision !== this.#known?.revision) {
      const now = Math.floor((await abortable(this.#watermark.now(), patience)) / 1000);
      for (const watched of this.#caches) watched.update(news.pipeline, now, news.revision === GONE);
      this.#known = news;
      this.#knownSince = performance.now();
      await this.#onNews();
    }
    this.#isAbsent =
      !this.#known ||
      (this.#known.revision === GONE && performance.now() - this.#knownSince >= WARN_IF_GONE_MS);
    this.#warn();
    this.#reportUse();
  }

  async #read(): Promise<News | undefined> {
    const revision = await this.#definitions.revision();
    if (revision === undefined) return this.#readWatermark();
    this.#listLostAt = undefined;
    if (revision === this.#known?.revision) return undefined;
    const list = await this.#definitions.read();
    return list && { revision: list.revision, pipeline: { records: list.records } };
  }

  async #readWatermark(): Promise<News | undefined> {
    const { watermark, watched } = await this.#watermark.readWatched();
    if (!watermark) return this.#known && { ...this.#known, revision: GONE };
    // After a flush, an earlier marker can be back before the list. Only a later one shows that none is kept.
    if (this.#known && 'records' in this.#known.pipeline) {
      this.#listLostAt ??= await this.#watermark.now();
      if (watermark <= this.#listLostAt || (await this.#definitions.revision())) return undefined;
    }
    const watchedNames = Object.keys(watched).sort();
    return { revision: watchedNames.join(), pipeline: { watchedNames } };
  }

  #reportUse(): void {
    for (const { enabled, verdict } of this.#caches) {
      // A full Redis refuses this. The definition may then end, and the cache is bypassed.
      if (enabled && verdict.record?.retiredAt !== undefined)
        this.#definitions.reportUse(verdict.record.definition).catch(() => {});
    }
  }

  #warn(): void {
    const { project, events, closed } = this.#context;
    const said = this.#said;
    if (!said || closed.aborted) return;
    const say = (subject: Watched | undefined, message: string | undefined): void => {
      if (message && message !== said.get(subject))
        events.warn(new FreshetError('FRESHET_UNWATCHED', message));
      said.set(subject, message);
    };
    say(
      undefined,
      this.#isAbsent && this.#caches.some(({ cache, standing }) => !standing.bypassed && !cache.track)
        ? `Redis shows no pipeline named "${project}". Values are cached, but no change deletes them until "freshet run" runs.`
        : undefined,
    );
    for (const watched of this.#caches) {
      const { unwatched } = watched.verdict;
      say(watched, unwatched && `Cache "${watched.cache.name}" loads on every read, because ${unwatched}.`);
    }
  }
}
