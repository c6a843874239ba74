import { expect, test } from 'vitest';
import { scenarios } from '../support/scenario.ts';
import { numbered } from '../support/world.ts';

const scenario = scenarios();
const ROWS = 5000;
/** How V8's trace names a collection that was asked for. */
const FORCED = 'testing';

// Some mixes of V8's flags abort the process, and only in a full collection. With this one, V8 is nearly always in one.
test('with the flags that a service sets, it goes on deleting through many full collections', async () => {
  const world = await scenario();
  await world.sql("INSERT INTO articles SELECT generate_series(11, $1), 'new'", [ROWS]);
  const freshet = await world.start({ nodeArgs: ['--incremental-marking-soft-trigger=1', '--trace-gc'] });
  const collections = () => freshet.output().split('finalize incremental marking').length;
  const atStart = collections();
  await freshet.until('five full collections', async () => {
    await world.fill(numbered('article:', ROWS));
    await world.sql('UPDATE articles SET title = md5(title)');
    await world.sync();
    return collections() >= atStart + 5;
  });
  expect(await world.keys()).toEqual([]);
  expect(freshet.warnings()).toEqual([]);
  expect(freshet.output()).toContain(FORCED);
  expect(freshet.output()).not.toMatch(/unrecognized flag|illegal value/);
});

test.each([
  ['an agent on the command line', ['-r', 'node:os'], {}],
  ['an agent in NODE_OPTIONS', [], { NODE_OPTIONS: '--import=node:os' }],
  ['another name for gc', ['--expose-gc-as=collect'], {}],
])('with %s, a service starts without a collection of its own', async (_, nodeArgs, env) => {
  const world = await scenario();
  const freshet = await world.start({ nodeArgs: [...nodeArgs, '--trace-gc'], env });
  expect(freshet.output()).toContain('Scavenge');
  expect(freshet.output()).not.toContain(FORCED);
});
