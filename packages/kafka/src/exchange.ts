import type { Broker } from './kafkajs-internals.ts';

export interface Api {
  apiKey: number;
  apiName: string;
  /** The latest version that Freshet spells. */
  latest: number;
}

/** The version that a request to `broker` has. */
export const versionFor = (broker: Broker, { apiKey, latest }: Api): number =>
  Math.min(broker.versions[apiKey]?.maxVersion ?? 0, latest);

/**
 * Sends a request that Freshet spells itself over kafkajs's own connection. If the answer has a `clientSideThrottleTime`,
 * kafkajs holds the connection's next request back for that many milliseconds.
 */
export function exchange<Answer>(
  broker: Broker,
  api: Api,
  encode: (version: number) => unknown,
  decode: (version: number, payload: Buffer) => Answer,
): Promise<Answer> {
  const apiVersion = versionFor(broker, api);
  return broker.connectionPool.send({
    request: { apiKey: api.apiKey, apiName: api.apiName, apiVersion, encode: () => encode(apiVersion) },
    response: { decode: (payload: Buffer) => decode(apiVersion, payload), parse: (answer: Answer) => answer },
  });
}
