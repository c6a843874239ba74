// Not the global ones, which a user's tests may have faked.
import { clearTimeout, setTimeout } from 'node:timers';

/** Sleeps, and returns early without an error once `signal` aborts. */
export function pause(ms: number, signal: AbortSignal): Promise<void> {
  const waiters = waitersOf(signal);
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      waiters.remove(end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    waiters.add(end);
  });
}

/** Resolves when `signal` aborts. */
export function aborted(signal: AbortSignal): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((resolve) => signal.addEventListener('abort', () => resolve(), { once: true }));
}

/** Those who wait for one signal. They share a listener, since Node walks a signal's whole list to add or remove one. */
class Waiters {
  readonly #signal: AbortSignal;
  readonly #rejections = new Set<(reason: unknown) => void>();

  constructor(signal: AbortSignal) {
    this.#signal = signal;
  }

  add(reject: (reason: unknown) => void): void {
    if (this.#signal.aborted) reject(this.#signal.reason);
    else if (this.#rejections.add(reject).size === 1)
      this.#signal.addEventListener('abort', this.#abort, { once: true });
  }

  remove(reject: (reason: unknown) => void): void {
    if (this.#rejections.delete(reject) && this.#rejections.size === 0)
      this.#signal.removeEventListener('abort', this.#abort);
  }

  readonly #abort = (): void => {
    for (const reject of this.#rejections) reject(this.#signal.reason);
    this.#rejections.clear();
  };
}

const waitersBySignal = new WeakMap<AbortSignal, Waiters>();

function waitersOf(signal: AbortSignal): Waiters {
  const known = waitersBySignal.get(signal);
  if (known) return known;
  const waiters = new Waiters(signal);
  waitersBySignal.set(signal, waiters);
  return waiters;
}

/** For a signal that is waited on all the time. Adding and removing its listener would cost more than the waits. */
export function keepListening(signal: AbortSignal): void {
  waitersOf(signal).add(() => {});
}

/** Stops waiting for `work` when `signal` aborts. Unlike Promise.race, it leaves nothing on the signal. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  const waiters = waitersOf(signal);
  return new Promise((resolve, reject) => {
    waiters.add(reject);
    work.then(resolve, reject).then(() => waiters.remove(reject));
  });
}

export interface Deferred<T = void> {
  promise: Promise<T>;
  resolve(value: T): void;
  reject(error: unknown): void;
}

export function deferred<T = void>(): Deferred<T> {
  const result = {} as Deferred<T>;
  result.promise = new Promise<T>((resolve, reject) => Object.assign(result, { resolve, reject }));
  return result;
}

/** Lets loops wait for a change of state. */
export class Condition {
  #changed: Deferred | undefined;

  notify(): void {
    this.#changed?.resolve();
    this.#changed = undefined;
  }

  /** Waits until `holds`. Rejects if `signal` aborts first. */
  async until(holds: () => boolean, signal: AbortSignal): Promise<void> {
    while (!holds()) {
      this.#changed ??= deferred();
      await abortable(this.#changed.promise, signal);
    }
  }
}

export function* chunks<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}

/** For work that is awaited later, or by no one if the process halts first: its rejection is not "unhandled". */
export function awaitedLater<T>(work: Promise<T>): Promise<T> {
  work.catch(() => {});
  return work;
}

/** Leaves `work` running. An answer that waits in a socket when the time is up still counts. */
export function settlesWithin(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = globalThis.setTimeout(() => setImmediate(resolve, false), ms);
    const settled = (): void => {
      globalThis.clearTimeout(timer);
      resolve(true);
    };
    work.then(settled, settled);
  });
}

/** What `work` yields, or undefined if it fails or takes longer than `ms`. */
export async function resultWithin<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  return (await settlesWithin(ms, work)) ? work.catch(() => undefined) : undefined;
}
