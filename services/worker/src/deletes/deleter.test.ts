import { EventEmitter } from 'node:events';
import { loadClientConfig } from '@freshet/model';
import { expect, test, vi } from 'vitest';
import { Deleter } from './deleter.ts';

const config = loadClientConfig({
  caches: {
    article: { table: 'articles', key: 'article:{id}' },
    leased: { table: 'articles', key: 'leased:{id}', mode: 'leased' },
  },
});
const deletion = { cache: config.caches.get('article'), rows: [['1']] };
const leased = { ...deletion, cache: config.caches.get('leased') };

// Only 16 second deletes run at once, and one round of a backlog. Held for 250 ms each, they would fall behind for good.
test.each([
  ['a change waits', (deleter) => deleter.deleteAll(deletion, deletion.rows), 1],
  ['a second delete does not wait', (deleter) => deleter.deleteAll(deletion, []), 0],
  ["a backlog's round does not wait", (deleter) => deleter.delete(deletion, deletion.rows), 0],
  [
    'a change that has no second delete does not wait',
    (deleter) => deleter.deleteAll(leased, leased.rows),
    0,
  ],
])('%s to be confirmed with others', async (_, run, joins) => {
  const gathering = { join: vi.fn() };
  const deleter = new Deleter(
    { config, events: new EventEmitter() },
    {
      gathering,
      databases: { of: () => ({ retryForever: async () => 1 }) },
      confirmation: { confirmDeletes: (deletes) => deletes() },
      secondDeletes: { schedule() {} },
    },
  );
  await run(deleter);
  expect(gathering.join).toHaveBeenCalledTimes(joins);
});
