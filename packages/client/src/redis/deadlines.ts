import { performance } from 'node:perf_hooks';

interface Pending {
  dueAt: number;
  /** Unset once the reply has come. */
  reject: ((error: Error) => void) | undefined;
}

/** Gives replies a time limit, all with one timer: a timer each would cost a lone read a twentieth of its time. */
export class Deadlines {
  readonly #timeoutMs: number;
  /** Oldest first. Not a Set, whose discarded tables would keep replies alive until a full garbage collection. */
  readonly #pending: Pending[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(timeoutMs: number) {
    this.#timeoutMs = timeoutMs;
  }

  inTime<T>(reply: Promise<T>, askedAt: number): Promise<T> {
    return new Promise((resolve, reject) => {
      const pending: Pending = { dueAt: askedAt + this.#timeoutMs, reject };
      this.#pending.push(pending);
      if (!this.#timer) this.#arm(this.#timeoutMs);
      reply.then(
        (value) => {
          this.#end(pending);
          resolve(value);
        },
        (error) => {
          this.#end(pending);
          reject(error);
        },
      );
    });
  }

  #end(pending: Pending): void {
    pending.reject = undefined;
    while (this.#pending.length > 0 && !this.#pending[0]?.reject) this.#pending.shift();
  }

  #arm(ms: number): void {
    // After a blocked event loop, timers fire before sockets are read. The replies get that turn first.
    this.#timer = setTimeout(() => setImmediate((now) => this.#expire(now), performance.now()), ms).unref();
  }

  #expire(now: number): void {
    this.#timer = undefined;
    for (let oldest = this.#pending[0]; oldest; oldest = this.#pending[0]) {
      if (oldest.dueAt > now) {
        this.#arm(oldest.dueAt - now);
        return;
      }
      oldest.reject?.(new Error(`no answer in ${this.#timeoutMs} ms`));
      this.#end(oldest);
    }
  }
}
