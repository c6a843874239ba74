import { EventEmitter } from 'node:events';
import { setImmediate as settle } from 'node:timers/promises';
import { loadClientConfig } from '@freshet/model';
import { secondDeleteJobs } from '@freshet/operations/deletes/second-delete-jobs';
import { deferred } from '@freshet/runtime';
import { expect, test, vi } from 'vitest';
import { consumeSecondDeletes } from './second-delete-jobs.ts';

const config = loadClientConfig({ caches: { article: { table: 'articles', key: 'article:{id}' } } });

test('a second delete runs once it has given way', async () => {
  const turn = deferred();
  const queues = { consume: vi.fn(), redis: { retryForever() {} } };
  const invalidator = { deleteAgain: vi.fn() };
  const precedence = { giveWay: vi.fn(() => turn.promise) };
  consumeSecondDeletes({ config, events: new EventEmitter() }, { queues, invalidator, precedence });
  const [job] = secondDeleteJobs([{ cache: config.caches.get('article'), rows: [['1']] }]);
  const running = queues.consume.mock.calls[0][2]({ ...job, timestamp: 5000 });
  await settle();
  expect(precedence.giveWay).toHaveBeenCalledWith(6000);
  expect(invalidator.deleteAgain).not.toHaveBeenCalled();
  turn.resolve();
  await running;
  expect(invalidator.deleteAgain).toHaveBeenCalledWith(expect.objectContaining({ rows: [['1']] }));
});
