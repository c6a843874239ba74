import { equal } from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Redis } from 'ioredis';
import { launch } from '../launch.ts';
import { redisProgram } from '../local/redis.ts';
import { processRunner } from '../local/runner.ts';
import { scratchFolder } from '../owned.ts';
import { freeNodePort } from '../ports.ts';
import type { RedisVersion } from '../versions.ts';
import { waitFor } from '../wait-for.ts';

/** Paths of PEM files. */
export interface Certificate {
  ca: string;
  cert: string;
  key: string;
}

export interface NodeOptions {
  /** Lines of redis.conf. */
  lines?: string[] | undefined;
  /** With one, the node speaks only TLS. */
  certificate?: Certificate | undefined;
  /** The default user's. */
  password?: string | undefined;
  version?: RedisVersion | undefined;
}

/** A local Redis process, even where there is Docker: nodes tell each other their addresses. */
export interface RedisNode {
  readonly port: number;
  readonly address: string;
  /** A connection as the default user, which waits out restarts. */
  readonly admin: Redis;
  signal(signal: NodeJS.Signals): void;
  /** Ends the process, and keeps its files. */
  halt(signal?: NodeJS.Signals): Promise<void>;
  resume(): Promise<void>;
  stop(): Promise<void>;
}

export async function startRedisNode(
  { lines = [], certificate, password, version }: NodeOptions = {},
  flags: string[] = [],
): Promise<RedisNode> {
  const program = await redisProgram(version);
  const port = await freeNodePort();
  const folder = scratchFolder('redis');
  const file = join(folder.path, 'redis.conf');
  const listening = certificate ? tlsLines(port, certificate) : [`port ${port}`];
  const secrets = password ? [`requirepass ${password}`] : [];
  writeFileSync(file, ['bind 127.0.0.1', ...listening, ...secrets, ...lines, ''].join('\n'));
  const admin = new Redis({
    host: '127.0.0.1',
    port,
    password,
    tls: certificate && { rejectUnauthorized: false },
    retryStrategy: () => 20,
    maxRetriesPerRequest: null,
  }).on('error', () => {});
  const address = `127.0.0.1:${port}`;
  const runner = processRunner(folder, program, [file, ...flags]);
  const stop = (): Promise<void> => {
    admin.disconnect();
    return runner.stop();
  };
  const probe = async (): Promise<void> => equal(admin.status, 'ready');
  return {
    ...(await launch('Redis', address, { ...runner, stop }, probe)),
    port,
    address,
    admin,
    signal: (signal) => void runner.current()?.child.kill(signal),
    halt: async (signal) => {
      await runner.halt(signal);
      await waitFor('the connection to close', () => admin.status !== 'ready');
    },
  };
}

/** For a node that replicates, and keeps nothing on disk. */
export function replicating(options: NodeOptions, ...lines: string[]): NodeOptions {
  const secrets = options.password ? [`masterauth ${options.password}`] : [];
  return {
    ...options,
    lines: ['save ""', 'repl-diskless-sync-delay 0', ...secrets, ...lines, ...(options.lines ?? [])],
  };
}

/** Resolves once `replica` holds all that `primary` held at the call. */
export async function replicated(primary: RedisNode, replica: RedisNode): Promise<void> {
  const [, offset] = await primary.admin.role();
  await waitFor('a replica to catch up', async () => {
    const [, , , state, reached] = await replica.admin.role();
    return state === 'connected' && Number(reached) >= Number(offset);
  });
}

function tlsLines(port: number, { ca, cert, key }: Certificate): string[] {
  return [
    'port 0',
    `tls-port ${port}`,
    `tls-ca-cert-file "${ca}"`,
    `tls-cert-file "${cert}"`,
    `tls-key-file "${key}"`,
    'tls-auth-clients no',
    'tls-replication yes',
    'tls-cluster yes',
  ];
}
