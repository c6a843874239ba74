import type { Runner, Server } from './server.ts';
import { waitFor } from './wait-for.ts';

/** Starts a server, and returns once `probe` resolves. One that does not start is cleaned up. */
export async function launch(
  name: string,
  url: string,
  runner: Runner,
  probe: (url: string) => Promise<void>,
  patience = { timeoutMs: 120_000, intervalMs: 50 },
): Promise<Server> {
  const endedOrAnswers = (): unknown => runner.failure() !== undefined || probe(url).then(() => true);
  const resume = async (): Promise<void> => {
    await runner.resume();
    await waitFor(`${name} to answer`, endedOrAnswers, patience);
    const failure = runner.failure();
    if (failure) throw new Error(`${name} did not start: ${failure}`);
  };
  try {
    await resume();
  } catch (error) {
    await runner.stop();
    throw error;
  }
  return { url, resume, halt: () => runner.halt(), stop: runner.stop };
}
