import { startKafka, waitFor } from '@freshet/testing';
import { expect, onTestFinished, test } from 'vitest';
import { proxyReplication } from '../support/proxy.ts';
import { scenarios } from '../support/scenario.ts';

const scenario = scenarios({ settings: { wal_sender_timeout: '3s' } });
const schema =
  'CREATE UNLOGGED TABLE articles (id int, n int); INSERT INTO articles SELECT generate_series(1, 1000000); ALTER TABLE articles ADD PRIMARY KEY (id), SET LOGGED';
// Far too little to hold the transaction.
const nodeArgs = ['--max-old-space-size=80'];
const SAMPLES = ['article:1', 'article:500000', 'article:1000000'];

/** Returns once the stream has stood still for twice wal_sender_timeout, well short of its 50 MB. */
async function updateAllAndStall(world, proxy) {
  await world.fill(SAMPLES);
  await world.sql('UPDATE articles SET n = 1');
  let [bytes, since] = [0, 0];
  await waitFor('the stream to stall', () => {
    if (proxy.bytes() !== bytes) [bytes, since] = [proxy.bytes(), performance.now()];
    return bytes > 200_000 && performance.now() - since > 6000;
  });
  expect(bytes).toBeLessThan(30_000_000);
}

test('embedded: a million rows wait in Postgres while Redis refuses deletes, on one connection', async () => {
  const world = await scenario({ schema });
  const { proxy, config } = await proxyReplication(world);
  await world.start({ config, nodeArgs });
  const { active_pid } = await world.slot();
  await world.redis.acl('SETUSER', 'default', '-unlink');
  await updateAllAndStall(world, proxy);
  await world.redis.acl('SETUSER', 'default', '+unlink');
  await world.sync();
  expect(await world.keys()).toEqual([]);
  expect(await world.slot()).toMatchObject({ active_pid });
});

test('kafka: they wait in Postgres while Kafka is down, and in Kafka while Redis refuses deletes', async () => {
  const broker = await startKafka();
  onTestFinished(() => broker.stop());
  const world = await scenario({ schema, kafka: broker.url });
  const { proxy, config } = await proxyReplication(world);
  await world.start({ config, nodeArgs, role: 'relay' });
  const { active_pid } = await world.slot();
  await broker.halt();
  await updateAllAndStall(world, proxy);
  await broker.resume();

  await world.redis.acl('SETUSER', 'default', '-unlink');
  const worker = world.spawn({ nodeArgs, role: 'worker' });
  await worker.logged(/Redis at .* is unavailable/);
  await waitFor(
    'Kafka to have it all',
    async () => (await world.cli('status', '--json')).json().slot.lagBytes < 1e6,
  );
  await world.redis.acl('SETUSER', 'default', '+unlink');
  await world.sync();
  expect(await world.keys()).toEqual([]);
  expect(await world.slot()).toMatchObject({ active_pid });
});

test('kafka: a worker with rows of 128 caches, and so the most room, fits in 120 MB', async () => {
  const broker = await startKafka();
  onTestFinished(() => broker.stop());
  const names = Array.from({ length: 128 }, (_, index) => `c${index}`);
  const caches = Object.fromEntries(names.map((name) => [name, { table: 'articles', key: `${name}:{id}` }]));
  const world = await scenario({
    schema: 'CREATE TABLE articles (id int PRIMARY KEY)',
    caches,
    kafka: broker.url,
  });
  await world.start({ role: 'relay' });
  const worker = await world.start({ role: 'worker', nodeArgs: ['--max-old-space-size=120'] });
  await world.sync();
  const sweeps = worker.sweeps();
  await world.fill(names.flatMap((name) => [`${name}:1`, `${name}:10000`]));
  await world.redis.acl('SETUSER', 'default', '-unlink');
  await world.sql('INSERT INTO articles SELECT generate_series(1, 10000)');
  await worker.logged(/Redis at .* is unavailable/);
  const [{ lsn }] = await world.sql('SELECT pg_current_wal_lsn() AS lsn');
  const isConfirmed =
    'SELECT FROM pg_replication_slots WHERE database = current_database() AND confirmed_flush_lsn >= $1';
  await waitFor('Kafka to have it all', async () => (await world.sql(isConfirmed, [lsn])).length > 0);
  await world.redis.acl('SETUSER', 'default', '+unlink');
  await world.sync();
  expect([await world.keys(), worker.sweeps()]).toEqual([[], sweeps]);
});
