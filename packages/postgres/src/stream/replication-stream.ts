import { once } from 'node:events';
import type { PostgresConfig } from '@freshet/model';
import { abortable, deferred, describeError } from '@freshet/runtime';
import pg from 'pg';
import { ChangeDecoder, type ChangeListener } from './change-decoder.ts';
import { SilentStreamError, UnreadableChangeError } from './failures.ts';
import { formatLsn } from './lsn.ts';
import { MessageSplitter } from './message-splitter.ts';
import { PgoutputParser, POSTGRES_EPOCH_MS, readTime } from './pgoutput.ts';
import type { TableRouter } from './table-router.ts';

const WAL_DATA = 0x77;
const WAL_DATA_HEADER_BYTES = 25;
const WAL_DATA_SENT_AT = 17;
const KEEPALIVE = 0x6b;
const KEEPALIVE_WANTS_REPLY = 17;
const STATUS_UPDATE = 0x72;

const MAX_MESSAGE_BYTES = 32 * 2 ** 20;
const LARGE_READ_BYTES = 1024;
const TICK_MS = 250;
const PING_EVERY_MS = 1000;

// Postgres takes the slot from a relay that is silent for this long, so that a standby can have it. And while it
// works through a transaction that has nothing to send, it answers a ping after half of it.
const LIMIT_SILENCE = `
  SELECT ms, pg_backend_pid() AS pid, set_config('wal_sender_timeout', ms::text, false)
  FROM pg_settings, least(nullif(setting::int, 0), 20000) ms WHERE name = 'wal_sender_timeout'`;

export interface StreamOptions {
  router: TableRouter;
  listener: ChangeListener;
  /** Commits before this position are not sent. With 0, the stream starts where the slot stands. */
  startLsn: bigint;
  /** The stream breaks once Postgres has been silent for this long. */
  patienceMs: number;
}

/** What pg's connection can do beyond its published types. */
type CopyConnection = pg.Connection & { sendCopyFromChunk(chunk: Buffer): void; endCopyFrom(): void };

/** The changes in a slot. Nothing is acknowledged to Postgres but what is passed to `acknowledge`. */
export class ReplicationStream {
  /** Rejects when the stream breaks. */
  readonly broken: Promise<never>;
  /** The walsender's. */
  pid = 0;
  /** Grows with each change that is read, and each new position. */
  steps = 0;
  /** For how long Postgres has sent nothing, although the stream is not paused. */
  silentMs = 0;
  /** Where the WAL ends, once Postgres has sent it all and shut down. */
  finalLsn: bigint | undefined;
  readonly #connection: CopyConnection;
  readonly #finished: Promise<unknown>;
  readonly #fail: (error: unknown) => void;
  readonly #decoder: ChangeDecoder;
  readonly #parser: PgoutputParser;
  #timer: NodeJS.Timeout | undefined;
  #acknowledged = 0n;
  #serverLsn = 0n;
  #reading = true;
  #isStatusDue = false;
  #isServerStopping = false;
  #unreportedMs = 0;
  #sentAt = 0;
  #longestGapMs = 0;

  private constructor(
    client: pg.Client,
    config: PostgresConfig,
    { router, listener, startLsn }: StreamOptions,
  ) {
    const decoder = new ChangeDecoder(router, listener);
    this.#connection = client.connection as CopyConnection;
    this.#decoder = decoder;
    this.#parser = new PgoutputParser(decoder);
    const failure = deferred<never>();
    this.broken = failure.promise;
    this.#fail = (error) => {
      this.#reading = false;
      clearInterval(this.#timer);
      failure.reject(error);
    };
    this.#takeOverSocket();
    // Postgres completes the command, unasked, only when it shuts down and has been told that all has arrived.
    this.#connection.on('commandComplete', () => {
      if (!this.#reading) return;
      this.finalLsn = this.#serverLsn;
      // A commit may have come after the last keepalive.
      if (this.#acknowledged > this.finalLsn) this.finalLsn = this.#acknowledged;
    });
    // Where earlier versions fail, Postgres 18 only warns that the publication did not exist, and leaves changes out.
    this.#connection.on('notice', ({ routine, message }: { routine?: string; message: string }) => {
      if (routine === 'LoadPublications') this.#fail(new UnreadableChangeError(message));
    });
    const publication = pg.escapeLiteral(pg.escapeIdentifier(config.publication));
    this.#finished = client
      .query(
        `START_REPLICATION SLOT ${pg.escapeIdentifier(config.slot)} LOGICAL ${formatLsn(startLsn)} (proto_version '1', publication_names ${publication}, messages 'true')`,
      )
      .then(() => this.#fail(new Error('the server ended the replication stream')), this.#fail);
  }

  static async open(
    client: pg.Client,
    config: PostgresConfig,
    options: StreamOptions,
  ): Promise<ReplicationStream> {
    const [{ ms, pid }] = (await client.query(LIMIT_SILENCE)).rows;
    const stream = new ReplicationStream(client, config, options);
    stream.pid = pid;
    await Promise.race([once(client.connection, 'replicationStart'), stream.broken]);
    if (stream.#reading) stream.#timer = setInterval(() => stream.#tick(ms / 4, options.patienceMs), TICK_MS);
    return stream;
  }

  /** Exactly `lsn`: one more would skip a commit that starts there. */
  acknowledge(lsn: bigint, { immediately }: { immediately: boolean }): void {
    if (lsn <= this.#acknowledged) return;
    this.#acknowledged = lsn;
    this.#isStatusDue = true;
    if (immediately) this.#sendStatus(false);
  }

  /** Back-pressure: the socket fills, and Postgres waits. */
  setPaused(paused: boolean): void {
    if (paused) this.#connection.stream.pause();
    else this.#connection.stream.resume();
  }

  /** The longest time between two messages since the last call, by Postgres's clock. It was idle, or the socket was full. */
  takeLongestGapMs(): number {
    const ms = this.#longestGapMs;
    this.#longestGapMs = 0;
    return ms;
  }

  /** How long after its commit Postgres sent the last message, by its own clock. */
  get lagMs(): number {
    return this.#sentAt - this.#decoder.committedAt;
  }

  /** For a server that is shutting down: reports from here on what has arrived, and confirms nothing. */
  letServerStop(): void {
    this.#isServerStopping = true;
    if (this.#reading) this.#sendStatus(true);
  }

  /** Reports no more changes. They stay in the slot. */
  stopReading(): void {
    this.#reading = false;
  }

  /** Sends the last acknowledgement, and waits until Postgres has read it and released the slot. */
  async close(signal: AbortSignal): Promise<void> {
    this.stopReading();
    clearInterval(this.#timer);
    this.#sendStatus(false);
    this.#connection.endCopyFrom();
    this.setPaused(false);
    await abortable(this.#finished, signal);
  }

  #takeOverSocket(): void {
    const socket = this.#connection.stream;
    const parsers = socket.listeners('data');
    const splitter = new MessageSplitter(MAX_MESSAGE_BYTES, {
      data: (bytes, start, end) => this.#receive(bytes, start, end, false),
      oversized: (start) => this.#receive(start, 0, start.length, true),
      other: (message) => {
        for (const parse of parsers) parse(message);
      },
    });
    socket.removeAllListeners('data').on('data', (bytes: Buffer) => {
      this.silentMs = 0;
      // More than a keepalive, though perhaps only part of a large row.
      if (bytes.length >= LARGE_READ_BYTES) this.steps++;
      splitter.write(bytes);
    });
  }

  #receive(bytes: Buffer, start: number, end: number, isCutShort: boolean): void {
    if (!this.#reading) return;
    try {
      const kind = bytes[start];
      if (kind === KEEPALIVE) this.#keepalive(bytes.subarray(start, end));
      else this.steps++;
      if (kind !== WAL_DATA) return;
      const sentAt = readTime(bytes, start + WAL_DATA_SENT_AT);
      this.#longestGapMs = Math.max(this.#longestGapMs, sentAt - this.#sentAt);
      this.#sentAt = sentAt;
      if (isCutShort) this.#parser.parseStart(bytes, start + WAL_DATA_HEADER_BYTES);
      else this.#parser.parse(bytes, start + WAL_DATA_HEADER_BYTES, end);
    } catch (error) {
      this.#fail(new UnreadableChangeError(describeError(error)));
    }
  }

  #keepalive(chunk: Buffer): void {
    const lsn = chunk.readBigUInt64BE(1);
    if (lsn !== this.#serverLsn) this.steps++;
    this.#serverLsn = lsn;
    this.#isStatusDue ||= this.#isServerStopping || chunk[KEEPALIVE_WANTS_REPLY] === 1;
    this.#decoder.keepalive(lsn);
  }

  /**
   * Sends no more statuses than it must. A walsender that dies with one unread resets the connection, and its
   * last words are lost. But it sends some while paused too, or wal_sender_timeout would end the connection.
   */
  #tick(statusEveryMs: number, patienceMs: number): void {
    this.silentMs = this.#connection.stream.isPaused() ? 0 : this.silentMs + TICK_MS;
    this.#unreportedMs += TICK_MS;
    const isPingDue = this.silentMs > 0 && this.silentMs % PING_EVERY_MS === 0;
    if (this.silentMs >= patienceMs) this.#fail(new SilentStreamError('the replication stream went silent'));
    else if (isPingDue || this.#isStatusDue || this.#unreportedMs >= statusEveryMs)
      this.#sendStatus(isPingDue);
  }

  #sendStatus(requestReply: boolean): void {
    this.#isStatusDue = false;
    this.#unreportedMs = 0;
    const status = Buffer.alloc(34);
    status[0] = STATUS_UPDATE;
    // Written, flushed and applied. Only the second moves the slot. Without it, a shutdown waits for the first.
    if (this.#isServerStopping) status.writeBigUInt64BE(this.#serverLsn, 1);
    else for (const offset of [1, 9, 17]) status.writeBigUInt64BE(this.#acknowledged, offset);
    status.writeBigInt64BE(BigInt(Date.now() - POSTGRES_EPOCH_MS) * 1000n, 25);
    status[33] = Number(requestReply);
    this.#connection.sendCopyFromChunk(status);
  }
}
