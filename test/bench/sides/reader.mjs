// An application process that reads through one cache, as its parent tells it to.
import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { CACHES } from './caches.mjs';

// Reading the clock costs about as much as a hit from memory.
const READS_PER_LOOK = 256;

let cache;
let loads = 0;
let ids = [];
let nextId = 0;

/** About 300 bytes as JSON. */
const article = (id) => ({
  id,
  title: `Article ${id}`,
  author: 'A. Writer',
  price: 19.9,
  tags: ['cache', 'postgres'],
  body: 'x'.repeat(190),
});

const COMMANDS = {
  async open({ side, loadMs = 0, ...options }) {
    await cache?.close();
    const load = async (id) => {
      loads++;
      if (loadMs > 0) await sleep(loadMs);
      return article(id);
    };
    cache = await CACHES[side]({ ...options, load });
  },

  /** Goes round the keys until it has made `least` reads and `ms` have passed. */
  async read({ keys, readers, ms, least = 0 }) {
    if (ids.length !== keys) ids = Array.from({ length: keys }, (_, id) => String(id));
    let reads = 0;
    let isOver = false;
    const started = performance.now();
    const reader = async () => {
      while (!isOver) {
        const id = ids[nextId++ % keys];
        if (++reads % READS_PER_LOOK === 0) isOver = reads >= least && performance.now() - started >= ms;
        if ((await cache.get(id)).id !== id) throw new Error(`a wrong value for ${id}`);
      }
    };
    await Promise.all(Array.from({ length: readers }, reader));
    return { reads, seconds: (performance.now() - started) / 1000 };
  },

  async rush({ id, readers }) {
    const values = await Promise.all(Array.from({ length: readers }, () => cache.get(id)));
    for (const value of values) assert.deepEqual(value, article(id));
  },
};

process.on('message', async ({ command, options }) => {
  loads = 0;
  const result = await COMMANDS[command](options);
  process.send({ ...result, loads });
});
process.send({});
