import { bytesOf, type Cache, type Row } from '@freshet/model';
import { Condition } from '@freshet/runtime';

// Rows are held until their second deletes are stored, in a job for each cache. With the same room for more
// caches, the jobs would shrink, and their number would grow with the square of the caches.
const MAX_BYTES = { least: 4 * 1024 * 1024, perCache: 128 * 1024, most: 16 * 1024 * 1024 };
const MAX_BATCHES = 10_000;
const MAX_PARKED_BYTES = 16 * 1024 * 1024;

/** Bounds what a worker holds. When it has no room, it takes no more from Kafka or the slot. */
export class Backpressure {
  readonly #changed = new Condition();
  /** Forgotten only while there is room without them, so that finishing work never takes room away. */
  readonly #caches = new Set<Cache>();
  #bytes = 0;
  #batches = 0;
  #parkedBytes = 0;

  get hasRoom(): boolean {
    const { least, perCache, most } = MAX_BYTES;
    const maxBytes = Math.max(least, Math.min(this.#caches.size * perCache, most));
    return this.#bytes < maxBytes && this.#batches < MAX_BATCHES;
  }

  get isCrowded(): boolean {
    return this.#batches >= MAX_BATCHES / 2;
  }

  room(signal: AbortSignal): Promise<void> {
    return this.#changed.until(() => this.hasRoom, signal);
  }

  /** Counts a batch until `work` has settled. */
  holdBatch<T>(work: Promise<T>): Promise<T> {
    this.#batches++;
    return work.finally(() => {
      this.#batches--;
      this.#changed.notify();
    });
  }

  /** Counts memory until `work` has settled. */
  holdBytes<T>(bytes: number, work: Promise<T>, cache?: Cache): Promise<T> {
    this.#bytes += bytes;
    if (cache) this.#caches.add(cache);
    return work.finally(() => {
      this.#bytes -= bytes;
      if (this.#bytes < MAX_BYTES.least) this.#caches.clear();
      this.#changed.notify();
    });
  }

  /**
   * For rows that wait for their commit. They have a bound of their own, or they would
   * stop all others. Past it, this does not start `work` and returns undefined.
   */
  park<T>(rows: Row[], work: () => Promise<T>): Promise<T> | undefined {
    const bytes = bytesOf(rows);
    if (this.#parkedBytes + bytes > MAX_PARKED_BYTES) return undefined;
    this.#parkedBytes += bytes;
    return work().finally(() => {
      this.#parkedBytes -= bytes;
    });
  }
}
