import { setFlagsFromString } from 'node:v8';

/** Loads a service, and sets V8's collector up for it. A full collection holds deletes up for tens of milliseconds. */
export async function loadService<Service>(load: () => Promise<Service>): Promise<Service> {
  // V8 collects once halfway through loading, and sets its next limit by what is alive then. The other half would
  // reach the usual limit, for a collection that frees little in the service's first seconds.
  setFlagsFromString('--heap-growing-percent=400');
  const service = await load();
  // On a large machine V8 lets garbage grow to several times the live heap before it collects.
  setFlagsFromString('--heap-growing-percent=70');
  // A minor collection would wait for helper threads, which are slow to come while the compiler or others have the cores.
  setFlagsFromString('--no-parallel-scavenge');
  return service;
}
