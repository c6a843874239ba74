import {
  type Cache,
  type ChangeBatch,
  type Config,
  isRetired,
  type Marker,
  type PipelineEvents,
  type ServiceContext,
} from '@freshet/model';
import { awaitedLater, Batcher, PositionTracker, type Retrying } from '@freshet/runtime';
import { dropUnfedFilters, type Redis, targetOf, Watermark, watchedName } from '@freshet/store';
import type { Backpressure } from '../backpressure.ts';
import type { Confirmation } from '../deletes/confirmation.ts';
import type { Gathering } from '../deletes/gathering.ts';
import type { Precedence } from '../deletes/precedence.ts';
import type { EarlyDeletes } from './early-deletes.ts';
import type { Invalidator } from './invalidator.ts';
import { plan, type Step } from './plan.ts';
import type { Replicas } from './replicas.ts';
import type { Rollout } from './rollout.ts';
import { SharedWaits } from './shared-waits.ts';
import { historyOfStep } from './step-history.ts';

interface Uses {
  backpressure: Backpressure;
  earlyDeletes: EarlyDeletes;
  invalidator: Invalidator;
  replicas: Replicas;
  rollout: Rollout;
  confirmation: Confirmation;
  gathering: Gathering;
  precedence: Precedence;
  redis: Retrying<Redis>;
}

/** One ordered run of batches: a Kafka partition, or the slot itself. Its watermark trails its oldest unfinished work. */
export class PartitionProcessor {
  readonly #config: Config;
  readonly #events: PipelineEvents;
  readonly #uses: Uses;
  readonly #partition: number;
  readonly #markers: PositionTracker<Marker>;
  readonly #waits = new SharedWaits();
  readonly #byDefinition: Map<string, Cache>;
  /** By definition, the names of the caches that the watermark speaks for, to their clients. */
  readonly #watched: [string, string][];

  constructor({ config, events }: Pick<ServiceContext, 'config' | 'events'>, uses: Uses, partition: number) {
    this.#config = config;
    this.#events = events;
    this.#uses = uses;
    this.#partition = partition;
    const caches = [...config.caches.values()];
    this.#byDefinition = new Map(caches.map((cache) => [cache.definition, cache]));
    // Not a retired one: its clients would ask a Bloom filter that holds the keys of its successor.
    this.#watched = caches
      .filter((cache) => targetOf(cache).readByClient && !isRetired(cache))
      .map((cache) => [cache.definition, watchedName(cache)]);
    const advances = new Batcher<Marker>((markers) => this.#advanceWatermark(markers.at(-1)));
    this.#markers = new PositionTracker((marker) => {
      void awaitedLater(uses.backpressure.holdBatch(advances.add(marker)));
    });
  }

  /** Resolves once the batch's position may be recorded. Rejects only when the process is halted. */
  process(batch: ChangeBatch): Promise<void> {
    const { marker, committedAt } = batch;
    const { backpressure, earlyDeletes, gathering, precedence, rollout } = this.#uses;
    // Debezium sends no markers, and its changes can be late however idle the worker is.
    if (!this.#config.debezium) precedence.noteArrival(batch);
    const work = plan(batch, this.#byDefinition).map((step) => {
      const history = this.#config.history ? historyOfStep(step, committedAt) : [];
      const finished = this.#start(step, committedAt);
      for (const invalidated of history) this.#events.emit('invalidating', invalidated, finished);
      return finished;
    });
    if (marker || !backpressure.hasRoom) {
      earlyDeletes.repeatNow();
      gathering.hurry();
    }
    if (marker) work.push(rollout.compare(marker));
    return this.#track((work.length === 1 && work[0]) || Promise.all(work), marker);
  }

  processUndecodable(): Promise<void> {
    return this.#track(this.#uses.invalidator.sweepAll('undecodable-message'), undefined);
  }

  #start(step: Step, committedAt: number | undefined): Promise<unknown> {
    const { earlyDeletes, invalidator, rollout } = this.#uses;
    if (step.kind === 'delete')
      return earlyDeletes.take(step, committedAt) ?? invalidator.invalidateRows(step, committedAt);
    if (step.kind === 'sweep') return invalidator.sweep(step.scope, step.reason, step.xids);
    return rollout.missed(step.name, step.xids);
  }

  #track(work: Promise<unknown>, marker: Marker | undefined): Promise<void> {
    const { backpressure, replicas } = this.#uses;
    const waitFor = this.#waits.nextBatch();
    const finish = this.#markers.start(marker);
    // A sweep may have taken the place of the wait for a late replica, and the position must not pass that.
    return backpressure
      .holdBatch(work)
      .then(() => waitFor(replicas.replacementSweep))
      .then(finish);
  }

  /** All before the marker has finished, so any sweep that it left pending is on record, and goes first. */
  async #advanceWatermark(marker: Marker | undefined): Promise<void> {
    const { rollout, confirmation, redis } = this.#uses;
    if (!marker || !rollout.agreesWith(marker)) return;
    await rollout.sweepMissed();
    // So that whoever has waited for a change finds it in the history.
    const awaited: Promise<void>[] = [];
    this.#events.emit('advancing', (work) => awaited.push(work));
    await Promise.all(awaited);
    const watched = this.#watched.flatMap(([definition, name]) =>
      marker.suspended?.includes(definition) ? [] : name,
    );
    await redis.retryForever(async (connection) => {
      await confirmation.noSweepPending();
      await dropUnfedFilters(connection, this.#config.name, this.#config.caches);
      await new Watermark(connection, this.#config.name).pass(this.#partition, marker, watched);
    });
  }
}
