import { loadConfig } from '@freshet/model';
import { CatalogWatcher, readCatalog, readPublication, streamFeed } from '@freshet/postgres';
import { Fingerprints } from '@freshet/store';
import { expect, test } from 'vitest';
import { scenarios } from '../support/scenario.ts';

const scenario = scenarios();

test("a view's column that is renamed between two reads of one look is reported by both of its names", async () => {
  const world = await scenario({
    schema: `CREATE TABLE items (id int PRIMARY KEY, note text); CREATE PUBLICATION items FOR TABLE items;
      CREATE VIEW notes AS SELECT id, note AS body FROM items`,
    caches: {
      note: { table: 'items', key: 'note:{id}', mode: 'leased', query: 'select id, body from notes' },
    },
  });
  const { caches, postgres } = loadConfig(world.configFile);
  const { pool } = world;
  const store = new Fingerprints(world.redis, world.name);
  const stored = await store.read();
  const watcher = new CatalogWatcher({ pool, caches, store, stored, sweepsNewCache: () => false });
  const causes = async (midway = 'SELECT') => {
    const catalog = await readCatalog(pool, caches.values());
    const publication = await readPublication(pool, { ...postgres, publication: 'items' });
    await world.sql(midway);
    const look = await watcher.look(catalog, streamFeed(caches.values(), catalog, publication));
    const pending = await watcher.compare(look, new Map());
    await pending?.settle();
    return pending?.scopes.map(({ cause }) => cause) ?? [];
  };

  expect(await causes()).toEqual([]);
  expect(await causes('ALTER TABLE items RENAME note TO remark')).toEqual([]);
  expect(await causes()).toEqual(['column "note" of public.items was renamed to "remark"']);
});
