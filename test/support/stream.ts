import { loadConfig } from '@freshet/model';
import { connectForReplication, createSlot, ReplicationStream, TableRouter } from '@freshet/postgres';

export const publishArticles = (world) =>
  world.sql(`CREATE PUBLICATION ${loadConfig(world.configFile).postgres.publication} FOR TABLE articles`);

/** Reads the world's slot with no relay around it. The slot is made if there is none. */
export async function openStream(world, listener) {
  const { postgres, caches } = loadConfig(world.configFile);
  const session = new AbortController();
  world.defer(() => session.abort());
  const client = await connectForReplication(postgres, session.signal);
  await createSlot(client, postgres.slot);
  const stream = await ReplicationStream.open(client, postgres, {
    router: new TableRouter(caches.values()),
    listener,
    startLsn: 0n,
    patienceMs: 60_000,
  });
  return { stream, close: () => stream.close(session.signal) };
}
