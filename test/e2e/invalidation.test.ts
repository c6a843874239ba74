import { describe, expect, test } from 'vitest';
import { scenarios, TRANSPORTS } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

// A transaction stays open across a restart, which would hold up the creation of every slot.
const scenario = scenarios({ exclusive: true });

describe.each(TRANSPORTS)('%s', (transport) => {
  test('an insert, an update and a delete remove their keys and no others; a first start sweeps nothing', async () => {
    const world = await scenario({ transport });
    await world.fill([...numbered('article:', 3), 'article:11', 'other:1']);
    const freshet = await world.start();
    await world.sql("UPDATE articles SET title = 'second' WHERE id = 1");
    await world.sql('DELETE FROM articles WHERE id = 2');
    await world.sql("INSERT INTO articles VALUES (11, 'new')");
    await world.sql("BEGIN; UPDATE articles SET title = 'undone' WHERE id = 3; ROLLBACK");
    await world.sync();
    expect(await world.keys()).toEqual(['article:3', 'other:1']);
    expect(freshet.warnings()).toEqual([]);
  });

  test('multiple, constant and composite templates; a NULL yields no key', async () => {
    const world = await scenario({
      transport,
      schema: `CREATE TABLE lines (order_id int, sku text, coupon text, PRIMARY KEY (order_id, sku));
        ALTER TABLE lines REPLICA IDENTITY FULL; INSERT INTO lines VALUES (1, 'a b', NULL), (2, 'c', 'x')`,
      caches: {
        line: { table: 'lines', key: ['line:{order_id}:{sku}', '{{{order_id}}}:lines', 'coupon:{coupon}'] },
        total: { table: 'lines', key: 'totals' },
      },
    });
    await world.start();
    const spared = ['coupon:', 'coupon:null', 'coupon:x', 'line:2:c', '{2}:lines'];
    await world.fill(['line:1:a b', '{1}:lines', 'totals', ...spared]);
    await world.sql('UPDATE lines SET sku = sku WHERE order_id = 1');
    await world.sync();
    expect(await world.keys()).toEqual(spared);
  });

  test('a transaction that writes first and commits last loses no key', async () => {
    const world = await scenario({ transport });
    const freshet = await world.start();
    await world.fill(['article:1', 'article:2']);
    const early = await world.session();
    await early.query("BEGIN; UPDATE articles SET title = 'early' WHERE id = 1");
    await world.sql("UPDATE articles SET title = 'late' WHERE id = 2");
    await world.sync();
    expect(await world.keys()).toEqual(['article:1']);
    // The slot now stands past the early transaction's row.
    expect(await freshet.stop()).toBe(0);
    await early.query('COMMIT');
    await world.start();
    await world.sync();
    expect(await world.keys()).toEqual([]);
  });

  test('changing a key column removes the old key and the new one', async () => {
    const world = await scenario({
      transport,
      schema: `CREATE TABLE a (id int PRIMARY KEY); INSERT INTO a VALUES (1);
        CREATE TABLE b (id int PRIMARY KEY, slug text); ALTER TABLE b REPLICA IDENTITY FULL; INSERT INTO b VALUES (1, 'old')`,
      caches: { a: { table: 'a', key: 'a:{id}' }, b: { table: 'b', key: 'b:{slug}' } },
    });
    await world.start();
    await world.fill(['a:1', 'a:2', 'a:3', 'b:old', 'b:new', 'b:other']);
    await world.sql("UPDATE a SET id = 2; UPDATE b SET slug = 'new'");
    await world.sync();
    expect(await world.keys()).toEqual(['a:3', 'b:other']);
  });

  test('values are spelled as Postgres prints them in UTC, and large integers are not rounded', async () => {
    const world = await scenario({
      transport,
      schema: `CREATE SCHEMA "Shop"; CREATE TABLE "Shop"."Größe" (id int8, "Day" date, at timestamptz, price numeric, label text);
        ALTER TABLE "Shop"."Größe" REPLICA IDENTITY FULL`,
      caches: {
        size: { table: 'Shop.Größe', key: ['i:{id}', 'd:{Day}', 't:{at}', 'p:{price}', 'l:{label}'] },
      },
    });
    await world.sql(
      `ALTER DATABASE ${world.name} SET DateStyle = 'German'; ALTER DATABASE ${world.name} SET TimeZone = 'Asia/Tokyo'`,
    );
    await world.start();
    const label = '\uFEFF"é"\\ 🌊\n*';
    await world.fill([
      'i:9007199254740993',
      'i:9007199254740992',
      'd:2024-02-29',
      't:2024-03-01 10:00:00+00',
      'p:1.50',
      `l:${label}`,
    ]);
    await world.sql(
      `INSERT INTO "Shop"."Größe" VALUES (9007199254740993, '2024-02-29', '2024-03-01 12:00+02', 1.50, $1)`,
      [label],
    );
    await world.sync();
    expect(await world.keys()).toEqual(['i:9007199254740992']);
  });

  test('a key on a TOASTed column goes when another column changes', async () => {
    const world = await scenario({
      transport,
      schema: `CREATE TABLE pages (path text PRIMARY KEY, views int); ALTER TABLE pages ALTER path SET STORAGE EXTERNAL;
        INSERT INTO pages VALUES (repeat('x', 2500), 0)`,
      caches: { page: { table: 'pages', key: 'page:{path}' } },
    });
    const freshet = await world.start();
    await world.fill([`page:${'x'.repeat(2500)}`, 'page:undefined']);
    await world.sql('UPDATE pages SET views = 1');
    await world.sync();
    expect(await world.keys()).toEqual(['page:undefined']);
    expect(freshet.sweeps()).toEqual([]);
  });

  test('the slot advances when only unwatched tables and other databases are written', async () => {
    const world = await scenario({ transport });
    const elsewhere = await scenario();
    await world.start();
    // Without Redis there are no markers, so the slot must move on keepalives alone.
    await world.redisServer.halt();
    await world.sql('CREATE TABLE unwatched AS SELECT generate_series(1, 50000) AS n');
    await elsewhere.sql('INSERT INTO articles SELECT generate_series(100, 50000)');
    const [{ lsn }] = await world.sql('SELECT pg_current_wal_lsn() AS lsn');
    const passed =
      'SELECT confirmed_flush_lsn >= $1 AS passed FROM pg_replication_slots WHERE slot_name = $2';
    await expect
      .poll(() => world.sql(passed, [lsn, world.ownName]), { timeout: 60_000 })
      .toEqual([{ passed: true }]);
  });
});

test.each(TRANSPORTS)('%s: a stream so busy that its batches are spaced loses no key', async (transport) => {
  const world = await scenario({
    transport,
    caches: { article: { table: 'articles', key: 'article:{id}', secondDelete: '1h' } },
  });
  const freshet = await world.start();
  await world.sql('DELETE FROM articles');
  await world.sync();
  await world.fill(numbered('article:', 5000));
  await world.sql(
    'DO $$ BEGIN FOR id IN 1..5000 LOOP INSERT INTO articles VALUES (id); COMMIT; END LOOP; END $$',
  );
  await world.sync();
  expect([await world.keys(), freshet.sweeps()]).toEqual([[], []]);
});
