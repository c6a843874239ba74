import { startRedis, waitFor } from '@freshet/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, holdLoads, setPrice } from '../support/clients.ts';
import { filledCache, priceIs, queryHeld, startOwner } from '../support/filling.ts';
import { runCli } from '../support/freshet-process.ts';
import { scenarios } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

const scenario = scenarios();
const keysReach = (world, count) =>
  waitFor(`${count} keys`, async () => (await world.keys()).length >= count);
const started = (...processes) =>
  processes.flatMap((freshet) => freshet.logs()).filter(({ msg }) => msg === 'Starting a warmup.');

async function api(freshet, method, path, body, headers = {}) {
  const json = body && {
    body: JSON.stringify(body),
    headers: { 'content-type': 'application/json', ...headers },
  };
  const response = await fetch(`${await freshet.adminUrl()}/v1/warmups${path}`, { method, headers, ...json });
  return { status: response.status, ...(await response.json()) };
}

const finished = (freshet, id) =>
  waitFor('the warmup to end', async () => {
    const warmup = await api(freshet, 'GET', `/${id}`);
    return !['waiting', 'running'].includes(warmup.state) && warmup;
  });

describe.each(['leased', 'plain'])('%s', (how) => {
  test('it fills what is missing, spreads the expiries, and leaves fresh entries alone', async () => {
    const world = await scenario(
      filledCache(how, { ttl: '1000s', jitter: '20%', warm: { where: 'id <= 600' } }),
    );
    await world.start();
    const fresh = how === 'plain' ? 'theirs' : 'fr1|ab|1|9800000000000||||"theirs"';
    await world.redis.set('product:5', fresh);
    const { code, stdout } = await world.cli('warm', '--wait');
    expect({ code, stdout }).toEqual({
      code: 0,
      stdout: expect.stringMatching(/completed; 600 keys checked, 599 filled\.\n$/),
    });
    expect(await world.keys()).toEqual(numbered('product:', 600).sort());
    expect(await world.redis.get('product:5')).toBe(fresh);
    const ttls = await Promise.all(
      numbered('product:1', 99)
        .slice(9)
        .map((key) => world.redis.ttl(key)),
    );
    expect([Math.min(...ttls), Math.max(...ttls)]).toEqual([
      expect.closeTo(1000, -2),
      expect.closeTo(1200, -2),
    ]);
    if (how === 'plain') expect(await world.redis.get('product:1')).toBe('1');
    else
      expect(await (await connect(world)).client.cache('product').getEntry(1)).toEqual({
        value: { id: 1, price: 1 },
        stale: false,
        source: 'redis',
      });
  });

  test('it runs at the start, after a sweep, and when Redis comes back empty', async () => {
    const world = await scenario(filledCache(how, { warm: { onStart: true }, secondDelete: 'off' }, 100));
    await world.start();
    await keysReach(world, 100);
    await world.sql('TRUNCATE products; INSERT INTO products SELECT generate_series(1, 50), 2');
    await world.sync();
    await priceIs(world, 50, 2);
    await world.redisServer.halt();
    await world.redisServer.resume();
    await keysReach(world, 50);
  });
});

test('a schedule runs, in UTC unless a zone is given, and ends with its configuration; nothing else starts one', async () => {
  const world = await scenario(filledCache('plain', { warm: { schedule: '* * * * * *' } }, 10));
  const first = await world.start();
  await waitFor('two runs', () => started(first).length >= 2);
  expect(new Set(started(first).map(({ cause }) => cause))).toEqual(new Set(['schedule']));
  await first.stop();

  const nextRuns = async (warm) => {
    const freshet = await world.start({
      config: { caches: filledCache('plain', { warm }).caches },
      env: { TZ: 'America/Lima' },
    });
    await world.sync();
    await freshet.stop();
    const scores = await world.redis.zrange(
      `freshet:{${world.name}}:queue:warmups:repeat`,
      0,
      -1,
      'WITHSCORES',
    );
    return scores.filter((_, index) => index % 2).map((time) => new Date(Number(time)).getUTCHours());
  };
  expect(await nextRuns({ schedule: '0 4 * * *' })).toEqual([4]);
  expect(await nextRuns({ schedule: '0 4 * * *', timezone: 'Asia/Tokyo' })).toEqual([19]);
  expect(await nextRuns(true)).toEqual([]);
});

test('with a limit, the hottest keys come first', async () => {
  const queue = await startRedis();
  onTestFinished(() => queue.stop());
  const world = await scenario({
    ...filledCache('leased', { warm: { limit: 4, where: 'id <> 800' } }),
    config: { queue: { url: queue.url } },
  });
  await world.start();
  const { client } = await connect(world);
  await client.cache('product').getMany([900, 900, 900, 800, 800, 700, 1]);
  await client.close();
  await waitFor(
    'the worker to collect the reads',
    async () => (await world.redis.keys('*:reads:*')).length === 0,
  );
  await world.redis.del(await world.keys());
  expect((await world.cli('warm', '--wait', '--json')).json()).toMatchObject({
    state: 'completed',
    done: 4,
    filled: 4,
  });
  expect(await world.keys()).toEqual(['product:1', 'product:2', 'product:700', 'product:900']);
});

test('twenty callers of one release cause one warmup, whatever its id; --force runs it again', async () => {
  const world = await scenario(filledCache('leased', {}, 100));
  const workers = await Promise.all([world.start(), world.start()]);
  const ids = new Set();
  for (const [index, release] of [123, 'v1:2', 'a:b:c:d'].entries()) {
    const answers = await Promise.all(
      Array.from({ length: 20 }, (_, pod) => api(workers[pod % 2], 'POST', '', { release })),
    );
    expect(new Set(answers.map(({ status }) => status))).toEqual(new Set([202]));
    for (const { id } of answers) ids.add(id);
    expect(await finished(workers[0], answers[0].id)).toMatchObject({
      state: 'completed',
      done: 100,
      total: 100,
    });
    expect([ids.size, started(...workers).length]).toEqual([index + 1, index + 1]);
  }
  await world.redis.del('product:1');
  expect((await world.cli('warm', '--release', '123', '--wait')).code).toBe(0);
  expect(await world.redis.exists('product:1')).toBe(0);
  expect((await world.cli('warm', '--release', '123', '--wait', '--force', '--json')).json()).toMatchObject({
    done: 100,
    filled: 1,
  });
});

test('a failure exits with 1 and the cause, and its release can be tried again', async () => {
  const world = await scenario(filledCache('leased'));
  await world.start();
  await world.sql('INSERT INTO outage DEFAULT VALUES');
  expect(await world.cli('warm', '--release', 'r', '--wait')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Cannot warm cache "product": the database is struggling'),
  });
  expect(await world.keys()).toEqual([]);
  await world.sql('DELETE FROM outage');
  expect((await world.cli('warm', '--release', 'r', '--wait', '--json')).json()).toMatchObject({
    state: 'completed',
    filled: 1000,
  });
  for (const args of [['absent'], ['--release', '']]) expect((await world.cli('warm', ...args)).code).toBe(2);
});

test('it can be watched, with a rate, and cancelled, by callers that have only a URL and a token', async () => {
  const world = await scenario({
    ...filledCache('plain', { warm: { keysPerSecond: 20 } }),
    config: { admin: { listen: '127.0.0.1:0', token: 'sesame' } },
  });
  const freshet = await world.start();
  const url = await freshet.adminUrl();
  const remote = (...args) => runCli(['warm', '--url', url, ...args], { env: { FRESHET_TOKEN: 'sesame' } });
  expect(await remote('--token', 'barley')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('token'),
  });
  const impatient = await remote('--release', 'r', '--wait', '--timeout', '3s');
  expect(impatient).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/\d+ of about [\d,]+ keys, \d+\/s, .+ left\n.*Gave up waiting/s),
  });

  const { id } = (await remote('--release', 'r', '--json')).json();
  expect((await remote('--cancel', id)).code).toBe(0);
  await freshet.logged(/cancelled/);
  expect(await api(freshet, 'GET', `/${id}`, undefined, { authorization: 'Bearer sesame' })).toMatchObject({
    state: 'cancelled',
  });
  expect((await world.keys()).length).toBeLessThan(1000);
});

test('the API refuses bad bodies, unknown warmups and web pages', async () => {
  const world = await scenario(filledCache('plain'));
  const freshet = await world.start();
  for (const body of [{ relase: 'typo' }, { caches: ['absent'] }, { caches: 'product' }])
    expect((await api(freshet, 'POST', '', body)).status).toBe(400);
  expect((await api(freshet, 'POST', '', { release: 'x'.repeat(200_000) })).status).toBe(413);
  for (const method of ['GET', 'DELETE']) expect((await api(freshet, method, '/meta')).status).toBe(404);
  expect((await api(freshet, 'POST', '', undefined, { origin: 'http://shop.example' })).status).toBe(401);
  expect(started(freshet)).toEqual([]);
});

test.each(['kill', 'stop'])('it resumes where it was after a %s', async (end) => {
  const world = await scenario(filledCache('plain', { warm: { keysPerSecond: 200 } }));
  const first = await world.start();
  const { id } = await api(first, 'POST', '', {});
  await waitFor('some progress', async () => (await api(first, 'GET', `/${id}`)).done >= 100);
  await first[end]();
  await world.redis.del('product:1');
  const second = await world.start();
  expect(await finished(second, id)).toMatchObject({ state: 'completed', done: 1000 });
  expect(await world.keys()).toEqual(numbered('product:', 1000).slice(1).sort());
});

test('keysPerSecond holds across warmups and workers', async () => {
  const world = await scenario(filledCache('plain', { warm: { keysPerSecond: 500 } }, 300));
  const workers = await Promise.all([world.start(), world.start()]);
  const before = await world.watermark.now();
  // More than one worker runs at a time.
  const warmups = await Promise.all(
    numbered('r', 6).map((release) => api(workers[0], 'POST', '', { release })),
  );
  for (const { id } of warmups) await finished(workers[0], id);
  expect(workers.map((worker) => started(worker).length > 0)).toEqual([true, true]);
  expect((await world.watermark.now()) - before).toBeGreaterThan((1e6 * (6 * 300 - 50)) / 500);
});

test('invalidation goes on while every query of a warmup is stuck, and those time out', async () => {
  const world = await scenario(filledCache('plain', { loadTimeout: '1s' }));
  const freshet = await world.start();
  await holdLoads(world);
  const warmups = await Promise.all(numbered('r', 2).map((release) => api(freshet, 'POST', '', { release })));
  await queryHeld(world);
  await world.fill(['product:999']);
  await setPrice(world, 999, 2);
  await world.sync();
  expect(await world.keys()).toEqual([]);
  expect(await finished(freshet, warmups[0].id)).toMatchObject({
    state: 'failed',
    error: expect.stringContaining('statement timeout'),
  });
});

test.each(['noeviction', 'allkeys-lru'])('it stops when Redis is full (%s)', async (policy) => {
  const query = "select id, repeat('x', 10000) as value from products";
  const world = await scenario({
    ...filledCache({ query }, {}, 5000),
    redisSettings: { maxmemory: '20mb', 'maxmemory-policy': policy },
  });
  await world.start();
  expect(await world.cli('warm', '--wait')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Redis is full'),
  });
  expect(await world.redis.info('stats')).toMatch(/^evicted_keys:0\s/m);
  await setPrice(world, 1, 2);
  await world.gone('product:1');
});

test('queries cannot write', async () => {
  const world = await scenario(
    filledCache({ query: "select id, nextval('counter') as value from products" }),
  );
  await world.sql('CREATE SEQUENCE counter');
  await world.start();
  expect(await world.cli('warm', '--wait')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('read-only transaction'),
  });
});

test.each([
  [{ query: 'select id, price from products' }, 'does not yield "value"'],
  [
    { query: 'select id, 1 as value from products) q; DROP TABLE products; SELECT * FROM (SELECT 1' },
    'multiple commands',
  ],
  [{ warm: { where: 'nope' } }, 'column "nope" does not exist'],
  [{ hot: { where: 'price' } }, 'must be type boolean'],
  [{ warm: { schedule: '61 * * * *' } }, '"warm.schedule" cannot work'],
])('%j stops the start, with the name of the cache', async (options, message) => {
  const world = await scenario(filledCache('plain', options));
  const { code, stderr } = await world.cli('run');
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining(message) });
  expect(stderr).toContain('cache "product"');
});

test('a plain value is stored as it is: bytes, empty text, and nothing for NULL; composite and constant keys page too', async () => {
  const world = await scenario({
    schema: `CREATE TABLE t (a date, b text, blob bytea, PRIMARY KEY (a, b));
      INSERT INTO t SELECT date '2024-01-01' + n / 7, 'b' || n % 7, '\\x00ff' FROM generate_series(0, 299) n;
      INSERT INTO t VALUES ('2023-01-01', 'empty', ''), ('2023-01-01', 'null', NULL)`,
    caches: {
      blob: { table: 't', key: 'blob:{a}:{b}', query: 'select a, b, blob as value from t' },
      total: { table: 't', key: 'total', query: "select json_build_object('n', 9007199254740993) as value" },
    },
  });
  await world.start();
  expect((await world.cli('warm', '--wait', '--json')).json()).toMatchObject({ done: 303, filled: 302 });
  expect(await world.redis.getBuffer('blob:2024-01-02:b3')).toEqual(Buffer.from([0, 255]));
  expect(await world.redis.mget('blob:2023-01-01:empty', 'blob:2023-01-01:null', 'total')).toEqual([
    '',
    null,
    '{"n" : 9007199254740993}',
  ]);
});

test('requests encode their values, keep to their concurrency, and fail on an error or a timeout', async () => {
  const owner = await startOwner();
  const world = await scenario({
    ...filledCache(owner.options, { limits: { concurrency: 2 }, loadTimeout: '500ms' }),
    schema: `CREATE TABLE products (id text PRIMARY KEY, price int);
      INSERT INTO products SELECT unnest(ARRAY['a/b?c#d é', '..']), 1 UNION SELECT generate_series(1, 30)::text, 1`,
  });
  owner.serve(world);
  await world.start();
  expect((await world.cli('warm', '--wait', '--json')).json()).toMatchObject({ done: 32, filled: 31 });
  expect(owner.paths).toContain('/products/a%2Fb%3Fc%23d%20%C3%A9');
  expect([owner.paths.length, owner.mostRunning]).toEqual([31, 2]);

  await world.redis.del('product:7');
  owner.status = 500;
  expect(await world.cli('warm', '--wait')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('product:7 got status 500'),
  });
  owner.hold();
  expect(await world.cli('warm', '--wait')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('took more than 500 ms'),
  });
});
