import { cpSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scratchFolder } from '@freshet/testing';
import { expect, test } from 'vitest';
import { DIST } from '../support/freshet-process.ts';
import { scenarios } from '../support/scenario.ts';
import { send } from './support.ts';

const scenario = scenarios();

test('the requests that come while the routes load are answered, with their bodies', async () => {
  const world = await scenario();
  const freshet = world.spawn();
  await freshet.logged(/^Ready/);
  await world.fill(['article:1', 'article:2']);
  const url = await freshet.adminUrl();

  const answers = await Promise.all([
    send(`${url}/healthz`),
    send(`${url}/v1/invalidations`, { method: 'POST', body: { cache: 'article', values: { id: '1' } } }),
    send(`${url}/readyz`),
  ]);

  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(await world.keys()).toEqual(['article:2']);
});

test('deletes do not depend on the routes, and a failure to load those is reported', async () => {
  const world = await scenario();
  const folder = scratchFolder('build');
  world.defer(folder.remove);
  const isKept = (path) => !basename(path).startsWith('app-');
  cpSync(DIST, join(folder.path, 'dist'), { recursive: true, filter: isKept });
  for (const name of ['node_modules', 'package.json'])
    symlinkSync(join(DIST, '..', name), join(folder.path, name));
  const freshet = world.spawn({ cli: join(folder.path, 'dist/cli.js') });
  await freshet.logged(/^Ready/);
  expect(freshet.logs().filter(({ level }) => level >= 50)).toEqual([]);

  expect((await fetch(`${await freshet.adminUrl()}/healthz`)).status).toBe(500);
  await freshet.logged(/^Cannot load the admin server: .* Restart Freshet\.$/);

  await world.fill(['article:1']);
  await world.sql('DELETE FROM articles WHERE id = 1');
  await world.gone('article:1');
});
