import { Socket, type SocketConstructorOpts } from 'node:net';
import type { DuplexOptions } from 'node:stream';
import { type PostgresConfig, postgresEndpoint } from '@freshet/model';
import { ConfigError, describeError, errorCode, NOT_PERMITTED, serverLabel } from '@freshet/runtime';
import pg from 'pg';
import { readHostOnce } from '../hosts.ts';
import { CONNECT_TIMEOUT_MS, createPool } from '../pool.ts';
import { overrideDefaults } from '../session-settings.ts';

const FAILOVER_SLOTS_FROM = 170000;

// Node goes on reading a paused socket until it holds 16 KB or more, and wakes for each message. Under TLS it still does.
const NO_READ_AHEAD: SocketConstructorOpts & DuplexOptions = { readableHighWaterMark: 1 };

// Keys spell values as this session prints them, whatever the server's or the role's defaults are.
const SESSION = overrideDefaults({
  DateStyle: 'ISO',
  TimeZone: 'UTC',
  IntervalStyle: 'postgres',
  extra_float_digits: '1',
  bytea_output: 'hex',
  statement_timeout: '0',
  lock_timeout: '0',
  client_min_messages: 'warning',
});

/** A connection that speaks the replication protocol. It closes when `signal` aborts. */
export async function connectForReplication(config: PostgresConfig, signal: AbortSignal): Promise<pg.Client> {
  signal.throwIfAborted();
  const options: pg.ClientConfig & { replication: string } = {
    application_name: 'freshet',
    ...postgresEndpoint(config.replicationUrl, config.ssl),
    replication: 'database',
    stream: () => new Socket(NO_READ_AHEAD),
    keepAlive: true,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
  };
  const client = new pg.Client(options);
  // The running query fails with the same error.
  client.on('error', () => {});
  signal.addEventListener('abort', () => client.connection.stream.destroy(), { once: true });
  try {
    await client.connect();
    // Before any SET, which a pooler would leave on a connection that the application shares.
    await client.query('IDENTIFY_SYSTEM');
  } catch (error) {
    client.connection.stream.destroy();
    if (isPooler(error)) {
      throw new ConfigError(
        `${serverLabel('The server', config.replicationUrl)} does not speak the replication protocol. If it is a pooler such as PgBouncer, set postgres.replicationUrl to Postgres itself.`,
      );
    }
    if (errorCode(error) !== NOT_PERMITTED) throw error;
    const host = await readHostOnce(createPool({ ...config, url: config.replicationUrl }));
    throw new ConfigError(
      `This role may not replicate. Have an administrator run: ${host.allowReplication(client.user ?? '')}`,
    );
  }
  await client.query(SESSION);
  return client;
}

/** A pooler refuses the start-up parameter, or drops it and hands out an ordinary session. */
function isPooler(error: unknown): boolean {
  return (
    errorCode(error) === '42601' ||
    /startup parameter.*replication|Proxy.*streaming replication/.test(describeError(error))
  );
}

export async function hasFailoverSlots(db: pg.Client | pg.Pool): Promise<boolean> {
  const [{ server_version_num: version }] = (await db.query('SHOW server_version_num')).rows;
  return Number(version) >= FAILOVER_SLOTS_FROM;
}

/** Waits for the transactions that are running now, as Postgres requires. From Postgres 17 on, standbys can copy it. */
export async function createSlot(client: pg.Client, name: string): Promise<void> {
  const options = (await hasFailoverSlots(client)) ? "(SNAPSHOT 'nothing', FAILOVER)" : 'NOEXPORT_SNAPSHOT';
  try {
    await client.query(`CREATE_REPLICATION_SLOT ${pg.escapeIdentifier(name)} LOGICAL pgoutput ${options}`);
  } catch (error) {
    // Another relay got there first.
    if (errorCode(error) !== '42710') throw error;
  }
}
