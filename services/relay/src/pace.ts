import { setImmediate as nextTurn } from 'node:timers/promises';
import { pause } from '@freshet/runtime';

/** A commit counts for less as it ages, and for about a third after this long. */
const MEMORY_MS = 100;
const LONGEST_MS = 25;
/** Commits a second. Below this the wait falls with the square, since at a moderate rate the delay matters more. */
const LONGEST_FROM = 20_000;
const BEHIND_FROM_MS = 250;

interface Stream {
  setPaused(paused: boolean): void;
  /** Whether the application's commits wait until they have been read. */
  holdsUpCommits(): boolean;
}

/**
 * Spaces batches by how busy the stream is. A batch costs several round trips however few rows it has, so a stream
 * of small transactions would otherwise take all the CPU time that it can get, perhaps from Postgres.
 */
export class Pace {
  readonly #stream: Stream;
  #recentCommits = 0;
  #newCommits = 0;
  #committedAt = 0;
  #batchAt = 0;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  noteCommit(committedAt: number): void {
    this.#newCommits++;
    this.#committedAt = committedAt;
  }

  noteBatch(): void {
    const now = performance.now();
    this.#recentCommits =
      this.#recentCommits * Math.exp((this.#batchAt - now) / MEMORY_MS) + this.#newCommits;
    this.#newCommits = 0;
    this.#batchAt = now;
  }

  /** How long the next batch should go on filling. */
  get restMs(): number {
    const perSecond = (1000 * this.#recentCommits) / MEMORY_MS;
    return this.#batchAt + LONGEST_MS * Math.min(perSecond / LONGEST_FROM, 1) ** 2 - performance.now();
  }

  async rest(signal: AbortSignal): Promise<void> {
    const { restMs } = this;
    if (restMs < 1) return;
    // One large read is cheaper than many, for Postgres too. But with a backlog, the socket's buffer would limit the rate.
    const isBehind = Date.now() - this.#committedAt >= BEHIND_FROM_MS;
    if (isBehind || this.#stream.holdsUpCommits()) return pause(restMs, signal);
    this.#stream.setPaused(true);
    await pause(restMs, signal);
    this.#stream.setPaused(false);
    // What came meanwhile belongs in this batch.
    await nextTurn();
  }
}
