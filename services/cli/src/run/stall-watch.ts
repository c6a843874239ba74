import { randomUUID } from 'node:crypto';
import { DISAGREEMENT, type ServiceContext } from '@freshet/model';
import { causesOfStall, describeStall, STALLED_AFTER_MS } from '@freshet/operations/status/stall';
import { type Pool, readSlotUse } from '@freshet/postgres';
import { repeat, resultWithin } from '@freshet/runtime';
import { type ProcessReport, Progress, type ProgressReading, type Redis } from '@freshet/store';

const LOOK_MS = 1000;
const PATIENCE_MS = 2000;
const MAX_CAUSE_CHARACTERS = 500;
const MAX_LOG_LINES = 20;

type Self = Pick<ProcessReport, 'relay' | 'worker' | 'causes'>;

/**
 * Judges the whole pipeline by its progress, whichever part this process runs. The stream advances while the
 * watermark moves, or a process catches up on old changes. Processes tell each other through Redis.
 */
export class StallWatch {
  /** For how long the stream has stood still, and why. */
  stall: string | undefined;
  /** False for a process that a rolling deploy must see ready, for the stall to end. */
  makesUnready = false;
  readonly #id = randomUUID();
  readonly #context: ServiceContext;
  readonly #pool: Pool;
  readonly #progress: Progress;
  readonly #describeSelf: () => Self;
  readonly #logged = new Set<string>();
  #isCatchingUp = false;
  #movedAt = performance.now();
  #last: ProgressReading | undefined;

  constructor(context: ServiceContext, pool: Pool, redis: Redis, describeSelf: () => Self) {
    this.#context = context;
    this.#pool = pool;
    this.#progress = new Progress(redis, context.config.name);
    this.#describeSelf = describeSelf;
  }

  async run(): Promise<void> {
    const { events, stopping } = this.#context;
    const note = (): void => {
      this.#isCatchingUp = true;
    };
    events.on('catchingUp', note);
    await repeat(LOOK_MS, stopping, () => this.#look());
    events.off('catchingUp', note);
  }

  async #look(): Promise<void> {
    const reading = await briefly(this.#progress.read());
    const { causes, ...roles } = this.#describeSelf();
    const self: ProcessReport = {
      ...roles,
      uptimeMs: Math.round(performance.now()),
      stalled: this.stall !== undefined,
      causes: causes.map((cause) => cause.slice(0, MAX_CAUSE_CHARACTERS)),
    };
    const others = [...(reading?.reports ?? [])].flatMap(([id, report]) => (id === this.#id ? [] : report));
    const processes = [self, ...others];
    const hasMoved = this.#hasSeenProgress(reading, self, processes);
    if (hasMoved || this.#hasHeardOfProgress(reading)) this.#movedAt = performance.now();
    this.#last = reading ?? this.#last;
    if (reading) await briefly(this.#progress.report(this.#id, self, reading, hasMoved));

    const stillMs = performance.now() - this.#movedAt;
    if (stillMs <= STALLED_AFTER_MS) return this.#clear();
    const { config } = this.#context;
    const slot = config.debezium ? null : await briefly(readSlotUse(this.#pool, config.postgres.slot));
    // Without Redis, nothing is known of the others.
    const found = reading ? causesOfStall(config, processes, slot) : self.causes;
    this.stall = describeStall(stillMs, found);
    this.makesUnready = found.join() !== DISAGREEMENT || isOutdated(self, others);
    this.#log(this.stall);
  }

  #hasSeenProgress(reading: ProgressReading | undefined, self: Self, processes: Self[]): boolean {
    // Debezium sends no markers, so a worker that nothing holds up counts as moving.
    if (this.#context.config.debezium) return self.causes.length === 0;
    // What a relay writes to Kafka is progress only if someone will read it.
    const isCatchingUp = this.#isCatchingUp && processes.some(({ worker }) => worker);
    this.#isCatchingUp = false;
    return (
      isCatchingUp || (this.#last !== undefined && hasRisen(this.#last.watermark ?? 0, reading?.watermark))
    );
  }

  #hasHeardOfProgress(reading: ProgressReading | undefined): boolean {
    return !this.#context.config.debezium && hasRisen(this.#last?.movedAt, reading?.movedAt);
  }

  /** Once for each set of causes, whatever their numbers. */
  #log(stall: string): void {
    const gist = stall.replace(/\d+/g, '');
    if (this.#logged.has(gist) || this.#logged.size >= MAX_LOG_LINES || this.#context.stopping.aborted)
      return;
    this.#logged.add(gist);
    this.#context.log.error({}, stall);
  }

  #clear(): void {
    if (this.stall) this.#context.log.info({}, 'The stream advances again.');
    this.stall = undefined;
    this.makesUnready = false;
    this.#logged.clear();
  }
}

const hasRisen = (before: number | undefined, now: number | undefined): boolean =>
  before !== undefined && now !== undefined && now > before;

/** The connections report their own outages. */
const briefly = <T>(work: Promise<T>): Promise<T | undefined> => resultWithin(PATIENCE_MS, work);

/** Of a relay and a worker that disagree, the older is the one that a deploy is about to replace. */
function isOutdated(self: ProcessReport, others: ProcessReport[]): boolean {
  const disagree = (relay: ProcessReport, worker: ProcessReport): boolean =>
    relay.relay === 'streaming' && worker.causes.includes(DISAGREEMENT);
  return others.some(
    (other) => other.uptimeMs < self.uptimeMs && (disagree(self, other) || disagree(other, self)),
  );
}
