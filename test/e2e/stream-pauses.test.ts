import { loadConfig } from '@freshet/model';
import { connectForReplication, createSlot, ReplicationStream, TableRouter } from '@freshet/postgres';
import { waitFor } from '@freshet/testing';
import { expect, test } from 'vitest';
import { scenarios } from '../support/scenario.ts';

const scenario = scenarios();

test('the stream tells for how long Postgres sent nothing, though all is read at once', async () => {
  const world = await scenario();
  const { postgres, caches } = loadConfig(world.configFile);
  await world.sql(`CREATE PUBLICATION ${postgres.publication} FOR TABLE articles`);
  const session = new AbortController();
  world.defer(() => session.abort());
  const client = await connectForReplication(postgres, session.signal);
  await createSlot(client, postgres.slot);
  const ids = [];
  const stream = await ReplicationStream.open(client, postgres, {
    router: new TableRouter(caches.values()),
    listener: { row: (_cache, _xid, [id]) => ids.push(id), position() {} },
    startLsn: 0n,
    patienceMs: 60_000,
  });
  const send = async (id) => {
    await world.sql('DELETE FROM articles WHERE id = $1', [id]);
    const [{ lsn }] = await world.sql('SELECT pg_current_wal_lsn() AS lsn');
    const sent = 'SELECT FROM pg_stat_replication WHERE pid = $1 AND sent_lsn >= $2';
    await waitFor('it to be sent', async () => (await world.sql(sent, [stream.pid, lsn])).length);
  };

  const startedAt = Date.now();
  await send(1);
  await waitFor('the first commit', () => ids.length === 1);
  stream.takeLongestGapMs();
  stream.setPaused(true);
  await send(2);
  await world.sql('SELECT pg_sleep(0.2)');
  await send(3);
  expect(ids).toEqual(['1']);
  stream.setPaused(false);
  await waitFor('every commit', () => ids.length === 3);

  expect(stream.takeLongestGapMs()).toSatisfy((ms) => ms >= 200 && ms <= Date.now() - startedAt);
  expect(stream.takeLongestGapMs()).toBe(0);
  await stream.close(session.signal);
});
