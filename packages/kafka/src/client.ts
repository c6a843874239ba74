import { connect, isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { KafkaConfig } from '@freshet/model';
import { type BackOff, describeError } from '@freshet/runtime';
import type { ISocketFactory, Kafka, SASLOptions } from 'kafkajs';
import { kafkajs } from './kafkajs-internals.ts';

// Hosted brokers route by this name, which must not be an address.
const serverName = (host: string): string | undefined => (isIP(host) ? undefined : host);

// The default factory leaves Nagle's algorithm on, which can hold a small request for 40 ms.
const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) =>
  (ssl
    ? connectTls({ host, port, ...ssl, servername: ssl.servername ?? serverName(host) }, onConnect)
    : connect({ host, port }, onConnect)
  )
    .setNoDelay(true)
    .setKeepAlive(true, 60_000);

export const kafkaLabel = (config: KafkaConfig): string => `Kafka at ${config.brokers.join(',')}`;

/** kafkajs retries only briefly, and silently. Its callers report the failure and start over. */
export const BRIEF_RETRY = { retries: 4, initialRetryTime: 100, maxRetryTime: 1000 };

export const RETRY_BACK_OFF: BackOff = {
  firstMs: BRIEF_RETRY.initialRetryTime,
  longestMs: BRIEF_RETRY.maxRetryTime,
};

/** The same for the requests that Freshet spells itself. A leader that moves is no outage. */
export function giveUpUnlessBrief(error: unknown, failures: number): void {
  if (!(error as { retriable?: boolean }).retriable || failures > BRIEF_RETRY.retries) throw error;
}

export function createKafka(config: KafkaConfig): Kafka {
  const { Kafka, logLevel } = kafkajs();
  return new Kafka({
    clientId: 'freshet',
    brokers: config.brokers,
    ssl: config.ssl,
    sasl: config.sasl as SASLOptions | undefined,
    connectionTimeout: 5000,
    retry: BRIEF_RETRY,
    logLevel: logLevel.NOTHING,
    socketFactory,
  });
}

/** kafkajs wraps the error that says what happened. */
export function rootCause(error: unknown): Error {
  if (!(error instanceof Error)) return new Error(describeError(error));
  const inner =
    error.cause ?? ('errors' in error && Array.isArray(error.errors) ? error.errors[0] : undefined);
  if (inner) return rootCause(inner);
  if (error.name !== 'KafkaJSSASLAuthenticationError') return error;
  return new Error(`${error.message.replace(/\.$/, '')}. Check kafka.sasl.`);
}

const HANG_UP = /Closed connection|before secure TLS|ECONNRESET|SASL state/;

/** The root cause, with what to check if the login may be at fault. */
export function explained(error: unknown): Error {
  const cause = rootCause(error);
  if (hasErrorType(cause, 'UNSUPPORTED_SASL_MECHANISM'))
    return new Error(
      `${cause.message}. Check kafka.sasl.mechanism. Amazon MSK takes scram-sha-512 on its SASL/SCRAM port, and Freshet does not support its IAM access control.`,
    );
  // A listener that expects other security just hangs up.
  return HANG_UP.test(cause.message)
    ? new Error(`${cause.message}. If this lasts, check kafka.ssl and kafka.sasl.`)
    : cause;
}

export function hasErrorType(error: unknown, ...types: string[]): boolean {
  const cause = rootCause(error);
  return 'type' in cause && types.includes(String(cause.type));
}
