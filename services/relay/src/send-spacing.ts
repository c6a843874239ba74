const SENDS_APART = 3;
const LONGEST_MS = 6;
/** The latest send's share of the average. */
const WEIGHT = 1 / 16;

/**
 * Relay, broker and worker pay mostly by the message, not by the row. So messages are spaced by the time that they take
 * to send, which is longer on busy cores, and until V8 has compiled their code. A quiet stream's change goes at once.
 */
export class SendSpacing {
  #spacingMs = LONGEST_MS;
  #startedAt = Number.NEGATIVE_INFINITY;

  /** How long the next message should go on filling. */
  get restMs(): number {
    return this.#startedAt + this.#spacingMs - performance.now();
  }

  noteStart(): void {
    this.#startedAt = performance.now();
  }

  noteEnd(): void {
    const spacingMs = Math.min(SENDS_APART * (performance.now() - this.#startedAt), LONGEST_MS);
    this.#spacingMs += WEIGHT * (spacingMs - this.#spacingMs);
  }
}
