import { setImmediate as nextTurn } from 'node:timers/promises';
import { pause } from '@freshet/runtime';

/** A message counts for less as it ages, and for about a third after this long. */
const MEMORY_MS = 250;
const LONGEST_MS = 50;
/** Messages a second, of which a 1-row transaction has three. Below this the wait falls steeply, as the delay matters more. */
const LONGEST_FROM = 27_000;
/**
 * If Postgres stops sending for this long in each of several pauses in a row, they seem to fill the connection's buffers.
 * But a walsender that waits for a core stops too, so a gap counts only once it has fallen behind.
 */
const STALL = { ms: 5, inARow: 3, lagMs: 50 };
const UNPAUSED_MS = 2000;

interface Stream {
  /** About how many messages have been read so far. */
  messages(): number;
  /** The longest time in which Postgres sent nothing, since the last call. */
  takeLongestGapMs(): number;
  /** How long after its commit the last message was sent. */
  lagMs(): number;
  setPaused(paused: boolean): void;
  /** Whether the application's commits wait until they have been read. */
  holdsUpCommits(): boolean;
}

/**
 * Spaces batches by how busy the stream is. A batch costs several round trips however few rows it has, so a busy
 * stream would otherwise take all the CPU time that it can get, perhaps from Postgres.
 */
export class Pace {
  readonly #stream: Stream;
  #recentMessages = 0;
  #recentFullBatches = 0;
  #counted = 0;
  #batchAt = 0;
  #stalls = 0;
  #unpausedUntil = 0;

  constructor(stream: Stream) {
    this.#stream = stream;
  }

  /** `fullness` is 1 for a full batch. */
  noteBatch(fullness: number): void {
    const [now, messages] = [performance.now(), this.#stream.messages()];
    const fading = Math.exp((this.#batchAt - now) / MEMORY_MS);
    this.#recentMessages = this.#recentMessages * fading + messages - this.#counted;
    this.#recentFullBatches = this.#recentFullBatches * fading + fullness;
    this.#counted = messages;
    this.#batchAt = now;
  }

  /** How long the next batch should go on filling. */
  get restMs(): number {
    const perSecond = (1000 * this.#recentMessages) / MEMORY_MS;
    const spacingMs = LONGEST_MS * Math.min(perSecond / LONGEST_FROM, 1) ** 6;
    // The outbox holds few batches, so a rest in which more than one fills would limit the rate.
    const fillingMs = MEMORY_MS / this.#recentFullBatches;
    return this.#batchAt + Math.min(spacingMs, fillingMs) - performance.now();
  }

  async rest(signal: AbortSignal, leastMs = 0): Promise<void> {
    const restMs = Math.max(this.restMs, leastMs);
    if (restMs < 1) return;
    if (!this.#mayPause()) return pause(restMs, signal);
    // One large read is cheaper than many, and the kernel then packs Postgres's messages into fewer packets.
    this.#stream.setPaused(true);
    await pause(restMs, signal);
    this.#stream.setPaused(false);
    // What came meanwhile belongs in this batch.
    await nextTurn();
  }

  /** Not where small buffers, such as a Unix socket's, would limit the rate to one fill for each pause. */
  #mayPause(): boolean {
    const now = performance.now();
    if (now < this.#unpausedUntil || this.#stream.holdsUpCommits()) return false;
    const hasStalled = this.#stream.takeLongestGapMs() >= STALL.ms && this.#stream.lagMs() >= STALL.lagMs;
    this.#stalls = hasStalled ? this.#stalls + 1 : 0;
    if (this.#stalls < STALL.inARow) return true;
    [this.#stalls, this.#unpausedUntil] = [0, now + UNPAUSED_MS];
    return false;
  }
}
