import { availableParallelism } from 'node:os';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

/** Node starts this many for V8, whatever the machine. */
const HELPER_THREADS = 4;
/** V8 does not promise that its marking can change while it runs, so these were tried. Node 24 gains nothing. */
const NODES_THAT_MARK_BETTER_ALONE = [20, 22];
const PRELOADING = /\B-r\b|require|import|loader/;

/** Sets V8's collector up for a service that has yet to load. Deletes wait while it works. */
export function tuneGarbageCollection(): void {
  // A preloaded agent can have a large heap, and threads with heaps of their own.
  const hasAgent = PRELOADING.test([...process.execArgv, process.env.NODE_OPTIONS].join(' '));
  const hasCollected = !hasAgent && collectWithRoomToGrow();
  // On a large machine V8 lets garbage grow to several times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=70');
  // A minor collection would wait for helper threads, which are slow to come while the compiler or others have the cores.
  setFlagsFromString('--no-parallel-scavenge');
  const node = Number.parseInt(process.versions.node, 10);
  if (hasCollected && availableParallelism() <= HELPER_THREADS && NODES_THAT_MARK_BETTER_ALONE.includes(node))
    markAlone();
}

/** A collection sets the next one's limit. With the usual growth, that would come in the first seconds, and free little. */
function collectWithRoomToGrow(): boolean {
  setFlagsFromString('--heap-growing-percent=500 --expose-gc');
  // It has another name after --expose-gc-as.
  const collect: (() => void) | undefined = runInNewContext('globalThis.gc');
  collect?.();
  return collect !== undefined;
}

/**
 * A full collection's helpers would take every core. Without them V8 marks in short steps, between which deletes go out.
 * Call it only right after a collection, when no helper is marking. Leave --parallel-marking on, or V8 aborts.
 */
function markAlone(): void {
  setFlagsFromString('--no-concurrent-marking --no-parallel-compaction --no-parallel-pointer-update');
}
