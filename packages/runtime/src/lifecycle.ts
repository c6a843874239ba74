import { setMaxListeners } from 'node:events';
import { abortable, keepListening } from './async.ts';

/** The life of a process, or of a part of one such as a replication session: running, stopping, halted. */
export class Lifecycle {
  readonly #stop = new AbortController();
  readonly #halt = new AbortController();
  /** Take no new work, finish what is under way, record the position and return. */
  readonly stopping: AbortSignal = this.#stop.signal;
  /** The time to finish has run out. What is unfinished replays at the next start. */
  readonly halted: AbortSignal = this.#halt.signal;

  /** It stops and halts with its parent. Halt it when done, to let go of the parent. */
  constructor(parent?: Pick<Lifecycle, 'stopping' | 'halted'>) {
    setMaxListeners(0, this.stopping, this.halted);
    keepListening(this.halted);
    const follow = (signal: AbortSignal, controller: AbortController): void => {
      if (signal.aborted) controller.abort(signal.reason);
      else signal.addEventListener('abort', () => controller.abort(signal.reason), { signal: this.halted });
    };
    if (!parent) return;
    follow(parent.stopping, this.#stop);
    follow(parent.halted, this.#halt);
  }

  stop(reason?: unknown): void {
    this.#stop.abort(reason);
  }

  halt(): void {
    this.stop();
    this.#halt.abort();
  }
}

export interface Service {
  /** Returns once stopped. Rejects only on what no retry can mend. */
  run(): Promise<void>;
  /** Why this part cannot do its job yet, or nothing when it is ready. */
  waitingFor(): string | undefined;
  /** Releases connections, once every service has returned from `run`. */
  close(): Promise<void>;
}

/** Waits for `work`, or until `stopping` aborts. A failure from then on is no news. */
export async function untilStopped(work: Promise<unknown>, stopping: AbortSignal): Promise<void> {
  await abortable(work, stopping).catch((error) => {
    if (!stopping.aborted) throw error;
  });
}
