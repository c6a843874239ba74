import { hasDockerEngine } from './containers/engine.ts';
import * as containers from './containers/images.ts';
import { launch } from './launch.ts';
import { localBroker, localKafka, newClusterId } from './local/kafka.ts';
import { localPgBouncer } from './local/pgbouncer.ts';
import { localPostgres } from './local/postgres.ts';
import { localRedis } from './local/redis.ts';
import type { ProcessRunner } from './local/runner.ts';
import { freePort } from './ports.ts';
import { probeKafka, probePostgres, probeRedis } from './probes.ts';
import type { KafkaSecurity, PostgresOptions, RedisOptions, Runner, Server } from './server.ts';
import { type BrokerPorts, clusteredKafkaProperties } from './settings.ts';
import { chosenVersions } from './versions.ts';

export async function startPostgres(options: PostgresOptions = {}): Promise<Server> {
  const port = await freePort();
  const version = options.version ?? chosenVersions().postgres;
  const isLocal = version || options.local || options.tls || options.standbyOf || !(await hasDockerEngine());
  const run = isLocal ? localPostgres : containers.postgres;
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  const probe = (): Promise<void> => probePostgres(options.tls ? `${url}?sslmode=no-verify` : url);
  return launch('Postgres', url, await run(port, options), probe);
}

/** In transaction mode, for every database of one Postgres. Always a local process. */
export async function startPgBouncer(
  postgresUrl: string,
  settings: Record<string, string> = {},
): Promise<Server> {
  const port = await freePort();
  const url = `postgres://postgres@127.0.0.1:${port}/postgres`;
  return launch('PgBouncer', url, localPgBouncer(port, new URL(postgresUrl), settings), probePostgres);
}

export async function startRedis(options: RedisOptions = {}): Promise<Server> {
  const port = await freePort();
  const version = options.version ?? chosenVersions().redis;
  const run = version || !(await hasDockerEngine()) ? localRedis : containers.redis;
  return launch('Redis', `redis://127.0.0.1:${port}`, await run(port, options), probeRedis);
}

/** A broker in a container has no `pid`. */
export async function startKafka(): Promise<Server & { pid(): number | undefined }> {
  const port = await freePort();
  const run = (await hasDockerEngine()) ? containers.kafka : localKafka;
  const runner: Runner & Partial<ProcessRunner> = await run(port, await freePort());
  const server = await launch('Kafka', `127.0.0.1:${port}`, runner, probeKafka);
  return { ...server, pid: () => runner.current?.()?.child.pid };
}

/** A broker with a second, secured listener. Always a local process. */
export async function startSecuredKafka(security: KafkaSecurity): Promise<Server & { securedUrl: string }> {
  const [port, securedPort] = [await freePort(), await freePort()];
  const runner = await localKafka(port, await freePort(), { ...security, port: securedPort });
  const server = await launch('Kafka', `127.0.0.1:${port}`, runner, probeKafka);
  return { ...server, securedUrl: `127.0.0.1:${securedPort}` };
}

/** Always local processes. `advertise` may put a proxy between a broker's `host:port` and its clients. */
export async function startKafkaCluster(
  size: number,
  advertise: (address: string) => Promise<string>,
): Promise<(Server & { pid(): number })[]> {
  const all: BrokerPorts[] = [];
  while (all.length < size) {
    const [clients, brokers, controller] = [await freePort(), await freePort(), await freePort()];
    all.push({ clients, brokers, controller, advertised: await advertise(`127.0.0.1:${clients}`) });
  }
  const clusterId = newClusterId();
  // Side by side, since none answers until most of them are up.
  const starts = all.map(async (own) => {
    const runner = await localBroker(clusteredKafkaProperties(own, all), clusterId);
    const server = await launch('Kafka', `127.0.0.1:${own.clients}`, runner, probeKafka);
    return { ...server, url: own.advertised, pid: () => Number(runner.current()?.child.pid) };
  });
  return Promise.all(starts).catch(async (error) => {
    await Promise.allSettled(starts.map(async (start) => (await start).stop()));
    throw error;
  });
}
