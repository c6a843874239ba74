import { EventEmitter } from 'node:events';
import { AdminServer } from '@freshet/admin';
import { assertNewCachesWork, historyOf, newCaches, readTrusted } from '@freshet/definitions';
import { type Config, loadConfig, type PipelineEvents, transportOf } from '@freshet/model';
import { assertCachesFit, identifyDatabase, postgresLabel, readCatalog } from '@freshet/postgres';
import { ConfigError, every, Lifecycle, poll } from '@freshet/runtime';
import { Definitions } from '@freshet/store';
import { assertSchedulesWork } from '@freshet/worker';
import { direct } from '../connections.ts';
import { createLogger } from '../logger.ts';
import { Generation } from '../run/generation.ts';
import { reportBadFile, watchForReloads } from '../run/reloads.ts';

const READY_POLL = every(50);

interface RunOptions {
  role?: 'relay' | 'worker';
  logLevel: string;
  create: boolean;
}

/** Runs one generation after another, until a signal stops the process. */
export async function run(file: string, { role, logLevel, create }: RunOptions): Promise<void> {
  let config = loadConfig(file);
  assertRoleFits(config, role);
  assertTokenFits(config);
  const log = await createLogger(logLevel);
  const lifecycle = new Lifecycle();
  const { stopping, halted } = lifecycle;
  const shared = { log, role, events: new EventEmitter() as PipelineEvents, mayCreate: create };
  let generation = new Generation(config, { ...shared, isReload: false, isProven: false });
  /** The last one that was ready, to return to. */
  let proven: Config | undefined;
  /** Those that may have been read since then. */
  let slots = new Set<string | undefined>();

  for (const signal of ['SIGTERM', 'SIGINT']) {
    process.on(signal, () => {
      if (stopping.aborted) return generation.halt();
      log.info({}, `${signal}: finishing the work in hand.`);
      lifecycle.stop();
      generation.stop();
    });
  }
  const apply = (next: Config): void => {
    log.info({ caches: next.caches.size }, 'Reloading the configuration.');
    config = next;
    generation.stop();
  };
  watchForReloads(file, { log, apply, stopping, admit: (next) => admit(next, role) });

  const problems = (): string[] => [...(stopping.aborted ? ['Shutting down'] : []), ...generation.problems()];
  const admin = new AdminServer(
    { config, log, events: shared.events, halted },
    { problems, stall: () => generation.stall(), roles: () => generation.roles() },
  );
  await admin.listen();

  for (;;) {
    const running = config;
    slots.add(slotOf(running));
    const ended = new AbortController();
    const announce = (): void => {
      proven = running;
      slots.delete(slotOf(running));
      for (const slot of slots)
        if (slot)
          log.warn({}, `This process has left ${slot}. Unless another reads it, drop it: it keeps WAL.`);
      slots = new Set([slotOf(running)]);
      log.info({ transport: transportOf(running), caches: running.caches.size }, 'Ready.');
    };
    poll(() => problems().length === 0, READY_POLL, ended.signal).then(announce, () => {});
    const isFinished = await generation
      .run()
      .catch((error) => {
        if (!(error instanceof ConfigError) || !proven || proven === running) throw error;
        reportBadFile(log, error);
        if (config === running) config = proven;
        return true;
      })
      .finally(() => ended.abort());
    if (stopping.aborted) {
      if (!isFinished)
        return log.warn({}, 'Stopped before all work was finished. The rest replays at the next start.');
      admin.close();
      return log.info({}, 'Stopped.');
    }
    // In a loop, since the file can change again meanwhile.
    for (let served = running; served !== config; await admin.reconfigure(served)) served = config;
    generation = new Generation(config, {
      ...shared,
      isReload: proven !== undefined,
      isProven: proven === config,
    });
    if (stopping.aborted) generation.stop();
  }
}

const slotOf = ({ debezium, postgres }: Config): string | undefined =>
  debezium ? undefined : `slot ${postgres.slot} of ${postgresLabel(postgres)}`;

function assertRoleFits({ kafka, debezium }: Config, role: RunOptions['role']): void {
  if (role && !kafka)
    throw new ConfigError(
      '--role needs a "kafka" section. Without Kafka, relay and worker share one process.',
    );
  if (role === 'relay' && debezium) throw new ConfigError('With "debezium", Freshet runs no relay.');
}

function assertTokenFits({ admin: { token = '' }, locate }: Config): void {
  if (/\p{Cc}/u.test(token.trim()))
    throw new ConfigError(
      `${locate(['admin', 'token'])}: admin.token holds a line break or a control character, which no HTTP header can.`,
    );
}

/** The checks of a start, made while the old configuration still runs. */
async function admit(config: Config, role: RunOptions['role']): Promise<void> {
  assertRoleFits(config, role);
  assertTokenFits(config);
  assertSchedulesWork(config);
  await direct.postgres(config.postgres, async (pool) => {
    const { id } = await identifyDatabase(pool);
    const list = await direct.redis(config.redis, (redis) =>
      readTrusted(new Definitions(redis, config.name), id),
    );
    // What was derived from a query is no part of the file, and refuses nothing.
    const history = { ...historyOf(config, list?.records ?? []), config };
    const catalog = await readCatalog(pool, config.caches.values());
    // A relay's role may not be allowed to read the tables.
    if (role === 'relay') assertCachesFit(newCaches(history), catalog);
    else await assertNewCachesWork(history, pool, catalog);
  });
}
