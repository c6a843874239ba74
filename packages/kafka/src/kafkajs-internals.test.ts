import { createRequire } from 'node:module';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { deferred } from '@freshet/runtime';
import { expect, onTestFinished, test, vi } from 'vitest';
import { kafkajs } from './kafkajs-internals.ts';

const require = createRequire(import.meta.url);
const RequestQueue = require('kafkajs/src/network/requestQueue');
const Runner = require('kafkajs/src/consumer/runner');

kafkajs();

test('another version of kafkajs is refused before anything is patched', async () => {
  const manifest = require('kafkajs/package.json');
  const { version } = manifest;
  const { fetch } = Runner.prototype;
  onTestFinished(() => {
    manifest.version = version;
    vi.resetModules();
  });
  manifest.version = '2.3.0';
  vi.resetModules();
  await expect(import('./kafkajs-internals.ts')).rejects.toThrow(
    'Freshet patches the internals of kafkajs 2.2.4, but 2.3.0 is installed.',
  );
  expect(Runner.prototype.fetch).toBe(fetch);
});

test('an idle connection sets no timer, and one with a waiting request does', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const queue = new RequestQueue({});
  queue.checkPendingRequests();
  expect(vi.getTimerCount()).toBe(0);
  queue.pending.push({});
  queue.scheduleCheckPendingRequests();
  expect(vi.getTimerCount()).toBe(1);
});

test('a connection looks once a second for requests that have waited too long, until it is closed', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const isConnected = vi.fn(() => true);
  const queue = new RequestQueue({ enforceRequestTimeout: true, requestTimeout: 30_000, isConnected });
  const request = { sentAt: Date.now(), requestTimeout: 30_000, timeoutRequest: vi.fn() };
  queue.inflight.set(1, request);
  queue.scheduleRequestTimeoutCheck();
  vi.advanceTimersByTime(30_000);
  expect(isConnected).toHaveBeenCalledTimes(30);
  expect(request.timeoutRequest).not.toHaveBeenCalled();
  isConnected.mockReturnValue(false);
  vi.advanceTimersByTime(1000);
  expect(request.timeoutRequest).toHaveBeenCalledOnce();
  expect(vi.getTimerCount()).toBe(0);
});

test('a connection forgets its answered requests, and keeps those in flight', () => {
  const queue = new RequestQueue({ requestTimeout: 30_000 });
  const answered = [];
  const { inflight } = queue;
  for (const correlationId of [1, 2])
    queue.push({
      entry: { correlationId, resolve: () => answered.push(correlationId) },
      expectResponse: true,
      sendRequest() {},
    });
  for (const correlationId of [1, 2]) queue.fulfillRequest({ correlationId });
  expect(answered).toEqual([1, 2]);
  expect(queue.inflight).not.toBe(inflight);
});

// No real broker can be made to leave within this one turn, so the group's side is scripted.
test('a consumer that stops while a broker leaves the cluster does not spin', async () => {
  let idleFetches = 0;
  const debug = (message) => {
    if (message.includes('not running') && ++idleFetches > 1000) throw new Error('it spins');
  };
  const logger = { namespace: () => logger, debug, info() {}, warn() {}, error() {} };
  const fetches = { 1: deferred(), 2: deferred() };
  let nodeIds = ['1', '2'];
  const nothing = async () => {};
  const runner = new Runner({
    logger,
    concurrency: 1,
    instrumentationEmitter: { emit() {} },
    onCrash() {},
    consumerGroup: {
      connect: nothing,
      joinAndSync: nothing,
      heartbeat: nothing,
      leave: nothing,
      getNodeIds: () => nodeIds,
      fetch: (nodeId) => fetches[nodeId].promise,
    },
  });
  await runner.start();
  nodeIds = ['2'];
  fetches[1].resolve([]);
  await nextTurn();
  const stopped = runner.stop();
  fetches[2].resolve([]);
  await stopped;
  expect(idleFetches).toBe(1);
});
