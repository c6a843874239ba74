import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ConfigError } from '@freshet/runtime';
import { scratchFolder } from '../owned.ts';
import { freePort } from '../ports.ts';
import type { Server } from '../server.ts';
import { startKafka, startPostgres, startRedis } from '../servers.ts';
import { readStackConfig } from './config.ts';
import { spawnFreshet, sync, untilReady } from './freshet.ts';
import { readSchema } from './schema.ts';
import type { Stack, StackOptions } from './types.ts';

const OPTIONS = ['config', 'schema', 'kafka', 'env'];

type Cleanup = () => unknown;

/** Starts throwaway servers and a Freshet on them, and resolves once that is ready. */
export async function startStack(options: StackOptions): Promise<Stack> {
  checkOptions(options);
  const env = { ...process.env, ...options.env };
  const config = readStackConfig(options.config, env);
  const schema = readSchema(options.schema);

  const cleanups: Cleanup[] = [];
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopped ??= cleanUp(cleanups);
    return stopped;
  };

  try {
    const servers = await startServers(options.kafka === true, cleanups);
    for (const step of schema) await step(servers.postgres);

    const urls = { ...servers, admin: `http://127.0.0.1:${await freePort()}` };
    const folder = scratchFolder('stack');
    cleanups.push(folder.remove);
    const configFile = join(folder.path, 'freshet.yaml');
    writeFileSync(configFile, config.render(urls));
    const freshet = spawnFreshet(configFile, env);
    cleanups.push(() => freshet.end());
    await untilReady(freshet, urls.admin);

    const stack: Stack = {
      urls,
      sync: async ({ timeoutMs = 30_000 } = {}) => {
        if (stopped) throw new Error('The stack has been stopped.');
        await sync(freshet, { redisUrl: urls.redis, name: config.name, timeoutMs });
      },
      logs: freshet.output,
      stop,
    };
    // A cache with `maxStaleness` serves nothing from Redis before the first watermark.
    await stack.sync();
    return stack;
  } catch (error) {
    await stop().catch(() => {});
    throw error;
  }
}

function checkOptions(options: StackOptions): void {
  if (typeof options !== 'object' || options === null)
    throw new ConfigError('startStack takes an object, such as { config: "freshet.yaml" }.');
  const unknown = Object.keys(options).find((name) => !OPTIONS.includes(name));
  if (unknown) throw new ConfigError(`startStack has no option "${unknown}". It has ${OPTIONS.join(', ')}.`);
  if (options.kafka !== undefined && typeof options.kafka !== 'boolean')
    throw new ConfigError('"kafka" must be true or false.');
}

async function startServers(withKafka: boolean, cleanups: Cleanup[]): Promise<Omit<Stack['urls'], 'admin'>> {
  const start = async (starting: Promise<Server>): Promise<string> => {
    const server = await starting;
    cleanups.push(server.stop);
    return server.url;
  };
  const starting = [
    start(startPostgres()),
    start(startRedis()),
    withKafka ? start(startKafka()) : undefined,
  ] as const;
  // When one fails, the others must have finished starting before they can be stopped.
  await Promise.allSettled(starting);
  const [postgres, redis, kafka] = await Promise.all(starting);
  return { postgres, redis, kafka };
}

/** Runs them all, the latest first, even if one fails. */
async function cleanUp(cleanups: Cleanup[]): Promise<void> {
  const failures: unknown[] = [];
  for (const cleanup of cleanups.toReversed()) {
    try {
      await cleanup();
    } catch (error) {
      failures.push(error);
    }
  }
  if (failures.length > 0) throw failures[0];
}
