// Says on whose behalf code is running. The state is the process's, as pools may be shared. Before Node 24, an
// AsyncLocalStorage that is in use slows every promise, so all this is on only while a tracked function runs.

import { AsyncLocalStorage } from 'node:async_hooks';
import { performance } from 'node:perf_hooks';
import { promiseHooks } from 'node:v8';
import type { Recording } from './recording.ts';

const READS_NOTHING = /^\s*(insert|update|delete|begin|commit|rollback)\b/i;
const OWNER = Symbol('tracked function');
const ANSWERS = Symbol('its answers until then');
type Owned = Promise<unknown> & { [OWNER]?: Recording | undefined; [ANSWERS]?: number };

const recordings = new AsyncLocalStorage<Recording | undefined>();
const bypass = new AsyncLocalStorage<true>();
const running = { recordings: 0, bypasses: 0 };
let stopWatchingPromises: (() => void) | undefined;
let lastOutsideReadAt = 0;

export const isAnyRecording = (): boolean => running.recordings > 0;

export const unlessEnded = (recording: Recording | undefined): Recording | undefined =>
  recording?.endedAt === undefined ? recording : undefined;

export const currentRecording = (): Recording | undefined =>
  isAnyRecording() ? unlessEnded(recordings.getStore()) : undefined;

/** With no recording, `run` belongs to no function, as Freshet's own work does. */
export function onBehalfOf<Result>(recording: Recording | undefined, run: () => Result): Result {
  return isAnyRecording() ? recordings.run(recording, run) : run();
}

/** Runs a tracked function. The recording ends with it, or once `signal` aborts. */
export async function record<Result>(
  recording: Recording,
  run: () => Result,
  signal?: AbortSignal,
): Promise<Awaited<Result>> {
  const end = (): void => {
    if (recording.endedAt !== undefined) return;
    recording.end();
    if (--running.recordings > 0) return;
    stopWatchingPromises?.();
    recordings.disable();
  };
  if (running.recordings++ === 0)
    stopWatchingPromises = promiseHooks.createHook({ init, settled }) as () => void;
  signal?.addEventListener('abort', end);
  try {
    // Async, since a query builder runs only once it is awaited.
    return await recordings.run(recording, async () => run());
  } finally {
    signal?.removeEventListener('abort', end);
    end();
  }
}

/** For a statement that no tracked function has sent. */
export function noteOutsideStatement(sql = ''): void {
  if (!READS_NOTHING.test(sql)) lastOutsideReadAt = performance.now();
}

// A loader that batches its callers sends one statement for them all, in the context of the first. What gives it
// away is that it then settles the others' promises from there, or hands them a promise of the first.

function init(promise: Owned, parent: Owned | undefined): void {
  const owner = currentRecording();
  if (!owner) return;
  promise[OWNER] = owner;
  promise[ANSWERS] = owner.answers;
  if (parent?.[OWNER]) borrow(owner, parent[OWNER]);
}

function settled(promise: Owned): void {
  const owner = unlessEnded(promise[OWNER]);
  if (!owner) return;
  const settler = recordings.getStore();
  // A socket keeps the context of the run that opened it, and long after says nothing of that run.
  if (settler && (settler.endedAt ?? Number.POSITIVE_INFINITY) > owner.beganAt) borrow(owner, settler);
  if (!unlessEnded(settler) && lastOutsideReadAt > owner.beganAt) {
    owner.answers++;
    owner.refuse(
      'it was answered by code outside any tracked function, which may have read the database on its behalf',
    );
  }
  // Such as a library's promise to have started, which every later run awaits.
  if (promise[ANSWERS] === owner.answers) promise[OWNER] = undefined;
}

function borrow(owner: Recording, lender: Recording): void {
  if (lender === owner) return;
  owner.lenders.add(lender);
  owner.answers++;
}

export const isBypassed = (): boolean => running.bypasses > 0 && bypass.getStore() === true;

export async function bypassing<Result>(run: () => Result): Promise<Awaited<Result>> {
  running.bypasses++;
  try {
    return await bypass.run(true, async () => run());
  } finally {
    if (--running.bypasses === 0) bypass.disable();
  }
}
