import assert from 'node:assert/strict';
import { postgresTool, spawnOwned, waitFor } from '@freshet/testing';

/** A slot and a publication for the articles' changes. Returns the name of both. */
export async function articlesSlot(world) {
  const slot = world.ownName;
  await world.sql(`CREATE PUBLICATION ${slot} FOR TABLE articles`);
  await world.sql("SELECT pg_create_logical_replication_slot($1, 'pgoutput')", [slot]);
  return slot;
}

/** A slot from which pg_recvlogical reads the articles' changes, and throws them away. */
export async function recvlogicalSlot(world) {
  const slot = await articlesSlot(world);
  return {
    /** Resolves once it is connected and streaming. */
    async attach(...args) {
      const reader = spawnOwned(
        postgresTool('pg_recvlogical'),
        [
          ...[
            '-d',
            world.databaseUrl,
            '-S',
            slot,
            '--start',
            '--no-loop',
            '-v',
            '-f',
            '/dev/null',
            '-F',
            '0',
          ],
          ...['-o', 'proto_version=1', '-o', `publication_names=${slot}`, ...args],
        ],
        { env: { ...process.env, LC_ALL: 'C' } },
      );
      world.defer(() => reader.end());
      const isStreaming = () => reader.output().includes('streaming initiated');
      await waitFor('pg_recvlogical', () => isStreaming() || !reader.running(), { intervalMs: 1 });
      assert.ok(isStreaming(), reader.output());
      return reader;
    },
    decoded: (transactions) =>
      waitFor(`${transactions} transactions to be decoded`, async () => {
        const [row] = await world.sql(
          'SELECT total_txns FROM pg_stat_replication_slots WHERE slot_name = $1',
          [slot],
        );
        return Number(row.total_txns) >= transactions;
      }),
    async drop() {
      await waitFor('the slot to be dropped', () => world.sql('SELECT pg_drop_replication_slot($1)', [slot]));
      await world.sql(`DROP PUBLICATION ${slot}`);
    },
  };
}
