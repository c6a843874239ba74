import type { ChangeSink, PositionStore, ServiceContext } from '@freshet/model';
import {
  type ChangeListener,
  connectForReplication,
  identifyServer,
  ReplicationStream,
  readFork,
  readSlotReader,
  wasSlotRead,
} from '@freshet/postgres';
import { abortable, errorCode, type Lifecycle, pause, repeat, untilStopped } from '@freshet/runtime';
import type { CleanShutdown } from '@freshet/store';
import { Acknowledger } from './acknowledger.ts';
import { Heartbeat, type HeartbeatUses, SHUTTING_DOWN } from './heartbeat.ts';
import { NotedMarkers } from './noted-markers.ts';
import { Outbox } from './outbox.ts';
import { Pace } from './pace.ts';
import type { Setbacks } from './setbacks.ts';

const LOOK_MS = 1000;
const SHUTDOWN_PATIENCE_MS = 3000;
/** A walsender that works answers a ping sooner. */
const SILENT_FROM_MS = 15_000;

/** What outlives a session. */
export interface SessionUses extends Omit<HeartbeatUses, 'outbox' | 'markers' | 'acknowledger'> {
  sink: ChangeSink;
  positions: PositionStore;
  shutdown: CleanShutdown;
}

/** One replication connection, from its start until it breaks or the relay stops: stream, outbox, acknowledger. */
export class Session {
  established = false;
  readonly #context: ServiceContext;
  readonly #uses: SessionUses;
  readonly #lifecycle: Lifecycle;
  #heartbeat: Heartbeat | undefined;
  #stream: ReplicationStream | undefined;

  constructor(context: ServiceContext, uses: SessionUses, lifecycle: Lifecycle) {
    this.#context = context;
    this.#uses = uses;
    this.#lifecycle = lifecycle;
  }

  /** Its process id, once it has the slot. */
  get walsender(): number | undefined {
    return this.#stream?.pid;
  }

  describeSilence(): string | undefined {
    if (!this.#stream || this.#stream.silentMs < SILENT_FROM_MS) return undefined;
    const { pid, silentMs } = this.#stream;
    return `Postgres's walsender, process ${pid}, has sent nothing for ${Math.round(silentMs / 1000)} s`;
  }

  requestMarker(): void {
    this.#heartbeat?.request();
  }

  async run(setbacks: Setbacks, onEstablished: () => void): Promise<void> {
    const { config } = this.#context;
    const { sink, positions, shutdown, ...shared } = this.#uses;
    const { stopping, halted } = this.#lifecycle;
    const client = await abortable(connectForReplication(config.postgres, halted), stopping);
    const server = await identifyServer(client);
    const startLsn = setbacks.isHopeless ? await this.#skipTo(server.lsn, setbacks) : setbacks.lsn;
    let stream: ReplicationStream | undefined;
    const pausedFor = { congestion: false, pace: false };

    const acknowledger = new Acknowledger({
      startLsn,
      server,
      slotWasRead: await wasSlotRead(shared.pool, config.postgres.slot),
      fork: await readFork(client, server),
      shutdown,
      positions,
      gaps: shared.gaps,
      acknowledge: (lsn, options) => stream?.acknowledge(lsn, options),
      signal: halted,
    });
    const setPaused = (reason: keyof typeof pausedFor, paused: boolean): void => {
      pausedFor[reason] = paused;
      stream?.setPaused(pausedFor.congestion || pausedFor.pace);
    };
    const outbox = new Outbox(
      sink,
      {
        delivered: (lsn) => acknowledger.delivered(lsn),
        congested: (congested) => setPaused('congestion', congested),
      },
      new Pace({
        messages: () => stream?.steps ?? 0,
        takeLongestGapMs: () => stream?.takeLongestGapMs() ?? 0,
        lagMs: () => stream?.lagMs ?? 0,
        setPaused: (paused) => setPaused('pace', paused),
        holdsUpCommits: () => acknowledger.holdsUpCommits,
      }),
    );
    const markers = new NotedMarkers();
    const definitions = [...config.caches.values()].map((cache) => cache.definition);
    const listener: ChangeListener = {
      begin: (committedAt) => outbox.begin(committedAt),
      row: (cache, xid, row, watch, origin) => {
        if (watch === undefined || !shared.suspensions.mutes(cache, watch))
          outbox.addRow(cache, xid, row, watch, config.history && origin);
      },
      sweep: (cache, xid, reason, schema, cause) => {
        if (reason !== 'unknown-key' || !shared.suspensions.mutes(cache))
          void outbox.addSweep({ cache, schema, cause }, reason, [xid]);
      },
      marker: (id) => {
        const noted = markers.redeem(id);
        if (!noted) return;
        setbacks.overcome();
        outbox.addMarker({ ...noted, partitions: 1, definitions });
      },
      position: (lsn) => {
        outbox.addPosition(lsn);
        acknowledger.received(lsn);
      },
    };
    stream = await ReplicationStream.open(client, config.postgres, {
      router: shared.router,
      listener,
      startLsn: startLsn === setbacks.lsn ? 0n : startLsn,
      patienceMs: setbacks.patienceMs,
    });
    this.#stream = stream;
    const openedAt = performance.now();
    const broken = stream.broken.catch((error) => {
      setbacks.add(error, performance.now() - openedAt);
      throw error;
    });
    void this.#reportCatchingUp(
      stream,
      () => markers.isOverdue && !setbacks.isRepeating(performance.now() - openedAt),
    );
    stream.setPaused(pausedFor.congestion);
    stream.acknowledge(startLsn, { immediately: true });

    this.#heartbeat = new Heartbeat(this.#context, { ...shared, outbox, markers, acknowledger }, stopping);
    void this.#heartbeat.established.then(() => {
      this.established = true;
      onEstablished();
    });
    // The process's signal: only a stop of the process is followed by a drain, and a broken stream is not.
    await untilStopped(
      Promise.race([broken, outbox.run(halted), this.#heartbeat.run()]),
      this.#context.stopping,
    ).catch(async (error) => {
      await this.#witnessShutdown(error, server.history);
      throw error;
    });

    stream.stopReading();
    await outbox.drained(halted);
    await acknowledger.finish();
    await stream.close(halted);
  }

  /** A primary that is seen to send all its WAL and stop has no commit that a standby with that WAL lacks. */
  async #witnessShutdown(error: unknown, history: string): Promise<void> {
    const stream = this.#stream;
    const { halted } = this.#lifecycle;
    if (stream && errorCode(error) === SHUTTING_DOWN) {
      stream.letServerStop();
      await Promise.race([stream.broken.catch(() => {}), pause(SHUTDOWN_PATIENCE_MS, halted)]);
    }
    const lsn = stream?.finalLsn;
    if (lsn !== undefined) await this.#uses.shutdown.record({ history, lsn }).catch(() => {});
  }

  /** The position is taken before the gap is recorded, so whichever relay sweeps for it does so after all that is skipped. */
  async #skipTo(lsn: bigint, { reason }: Setbacks): Promise<bigint> {
    await this.#uses.gaps.record('unreadable-change');
    this.#context.log.error(
      {},
      `The replication stream cannot get past a change: ${reason}. Skipping to the present, and sweeping every cache.`,
    );
    return lsn;
  }

  /** Behind a backlog or a large transaction, the watermark stands still although the stream moves. */
  #reportCatchingUp(stream: ReplicationStream, isBehind: () => boolean): Promise<void> {
    const { config, events } = this.#context;
    // It sends nothing while it decodes a transaction that concerns no cache.
    const isDecoding = async (): Promise<boolean> => {
      if (stream.silentMs === 0 || stream.silentMs >= SILENT_FROM_MS) return false;
      const reader = await readSlotReader(this.#uses.pool, config.postgres.slot).catch(() => undefined);
      return reader?.isBusy === true;
    };
    let steps = 0;
    return repeat(LOOK_MS, this.#lifecycle.stopping, async () => {
      const hasMoved = stream.steps > steps;
      steps = stream.steps;
      if (isBehind() && (hasMoved || (await isDecoding()))) events.emit('catchingUp');
    });
  }
}
