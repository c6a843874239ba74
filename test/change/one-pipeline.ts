import { connect, PRODUCTS, QUERY } from '../support/clients.ts';
import { sharedPostgres } from '../support/postgres.ts';
import { createWorld } from '../support/world.ts';

export const UUID = 'a0eebc99-9c0b-4ef8-bb6d-6bb9bd380a11';

export const cacheOf = (table, key, options = {}) => ({ mode: 'leased', table, key, ...options });
export const untagged = (json) => `fr1|00112233aabbccdd|${Date.now()}|9800000000000||||${json}`;

export const caches = {
  loaded: cacheOf('products', 'loaded:{id}', { dependsOn: [{ table: 'loads', match: { id: 'id' } }] }),
  queried: cacheOf('products', 'queried:{id}', { query: QUERY, hot: { where: 'id = 900' } }),
  ignoring: cacheOf('products', 'ignoring:{id}', { ignoreColumns: ['price'] }),
  off: cacheOf('products', 'off:{id}', { enabled: false }),
  plain: { table: 'products', key: 'plain:{id}' },
  ...Object.fromEntries(
    ['uuid', 'amount', 'email', 'at', 'flag'].map((k) => [k, cacheOf('things', `${k}:{${k}}`)]),
  ),
};
const schema = `${PRODUCTS};
  CREATE EXTENSION citext;
  CREATE TABLE things (uuid uuid, amount numeric(5, 2), email citext, at timestamptz, v int, flag bool);
  INSERT INTO things VALUES ('${UUID}', 1.5, 'Bob@example.com', '2024-03-01 10:00:00.5+00', 1);
  ${['things', 'loads', 'products'].map((table) => `ALTER TABLE ${table} REPLICA IDENTITY FULL`).join(';')}`;

export const createPipeline = () =>
  createWorld({ postgres: sharedPostgres(), schema, caches, config: { audit: 'off' } });

/** A client with one cache, which need not be the pipeline's. */
export async function open(world, name, cache, options = undefined) {
  const { client, events } = await connect(world, {
    config: { name: world.name, caches: { [name]: cache } },
  });
  return { client, events, cache: client.cache(name, options) };
}
