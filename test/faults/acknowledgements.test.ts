import { waitFor } from '@freshet/testing';
import { describe, expect, test } from 'vitest';
import { proxyReplication } from '../support/proxy.ts';
import { scenarios, TRANSPORTS } from '../support/scenario.ts';
import { openStream, publishArticles } from '../support/stream.ts';
import { numbered } from '../support/world.ts';

// Two commits must be neighbours in the WAL, and pg_stat_replication must list no one else.
const scenario = scenarios({ exclusive: true });

test('acknowledging one commit does not skip the commit that starts where it ends', async () => {
  const world = await scenario();
  const open = async () => {
    const events = [];
    const listener = { row: (_cache, _xid, [id]) => events.push(id), position: (lsn) => events.push(lsn) };
    return { ...(await openStream(world, listener)), events };
  };
  await publishArticles(world);
  const before = await open();
  const sessions = [await world.session(), await world.session()];
  for (const [index, session] of sessions.entries())
    await session.query(`BEGIN; DELETE FROM articles WHERE id = ${index + 1}`);
  for (const session of sessions) await session.query('COMMIT');
  await waitFor('both commits', () => before.events.includes('2'));
  before.stream.acknowledge(before.events[before.events.indexOf('1') + 1], { immediately: true });
  await before.close();

  await world.sql('DELETE FROM articles WHERE id = 3');
  const after = await open();
  await waitFor('the replay', () => after.events.includes('3'));
  expect(after.events.filter((event) => typeof event === 'string')).toEqual(['2', '3']);
});

describe.each(TRANSPORTS)('%s', (transport) => {
  test('a kill in the middle of a COPY loses none of its rows', async () => {
    const world = await scenario({ transport, schema: 'CREATE TABLE articles (id int PRIMARY KEY)' });
    const { proxy, config } = await proxyReplication(world);
    const freshet = await world.start({ config });
    await world.fill(numbered('article:', 10_000));
    proxy.stallAfter(200_000);
    await world.sql("COPY articles FROM PROGRAM 'seq 1 10000'");
    await world.gone('article:1', 'article:3000');
    const [{ now }] = await world.sql('SELECT now()');
    await waitFor(
      'another acknowledgement',
      async () =>
        (
          await world.sql("SELECT FROM pg_stat_replication WHERE reply_time > $1::timestamptz + '500ms'", [
            now,
          ])
        ).length,
    );
    await freshet.kill();
    expect(await world.redis.exists('article:10000')).toBe(1);
    await world.start();
    await world.sync();
    expect(await world.keys()).toEqual([]);
  });

  test('a cut replication connection is reopened, and loses nothing', async () => {
    const world = await scenario({ transport });
    const { proxy, config } = await proxyReplication(world);
    const freshet = await world.start({ config });
    await world.fill(['article:1', 'article:2']);
    proxy.stallAfter(0);
    await world.sql("UPDATE articles SET title = 'second' WHERE id = 1");
    proxy.cut();
    await world.sync();
    expect(await world.keys()).toEqual(['article:2']);
    expect(freshet.warnings()).toHaveLength(1);
  });

  test('a second relay stands by, ready, and takes over after a kill', async () => {
    const world = await scenario({ transport });
    const role = transport === 'kafka' ? 'relay' : undefined;
    if (role) await world.start({ role: 'worker' });
    const relays = await Promise.all([world.start({ role }), world.start({ role })]);
    const roles = await Promise.all(relays.map(async (relay) => (await relay.get('/v1/status')).body.relay));
    expect(roles.toSorted()).toEqual(['standby', 'streaming']);
    await world.fill(['article:1', 'article:2']);
    await relays[roles.indexOf('streaming')].kill();
    await world.sql("UPDATE articles SET title = 'second' WHERE id = 1");
    await world.sync();
    expect(await world.keys()).toEqual(['article:2']);
  });

  test('SIGTERM drains, records the position and exits with 0', async () => {
    const world = await scenario({
      transport,
      caches: { article: { table: 'articles', key: 'article:{id}', secondDelete: 'off' } },
    });
    const freshet = await world.start();
    await world.fill(['article:1']);
    await world.sql("UPDATE articles SET title = 'second' WHERE id = 1");
    await world.gone('article:1');
    expect(await freshet.stop()).toBe(0);
    expect(freshet.logs().at(-1).msg).toBe('Stopped.');
    // WAL records end on multiples of 8. Any other position lies inside the next one, which may be a commit.
    const { confirmed_flush_lsn } = await world.slot();
    expect(confirmed_flush_lsn).toMatch(/[08]$/);
    await world.fill(['article:1']);
    await world.start();
    await world.sync();
    expect(await world.keys()).toEqual(['article:1']);
  });
});
