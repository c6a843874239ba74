import { waitFor } from '@freshet/testing';
import { expect, test } from 'vitest';
import { scenarios } from '../support/scenario.ts';
import { openStream, publishArticles } from '../support/stream.ts';

const scenario = scenarios();

test('the stream tells for how long Postgres sent nothing, though all is read at once', async () => {
  const world = await scenario();
  await publishArticles(world);
  const ids = [];
  const { stream, close } = await openStream(world, {
    row: (_cache, _xid, [id]) => ids.push(id),
    position() {},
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
  await close();
});

test('the stream tells how long after its commit Postgres sent a change', async () => {
  const world = await scenario();
  await publishArticles(world);
  const ids = [];
  const listener = { row: (_cache, _xid, [id]) => ids.push(id), position() {} };
  await (await openStream(world, listener)).close();
  const startedAt = Date.now();
  await world.sql('DELETE FROM articles WHERE id = 1');
  await world.sql('SELECT pg_sleep(0.2)');

  const { stream, close } = await openStream(world, listener);
  await waitFor('the commit', () => ids.length === 1);

  expect(stream.lagMs).toSatisfy((ms) => ms >= 200 && ms <= Date.now() + 1 - startedAt);
  await close();
});
