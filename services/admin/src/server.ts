import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import { type AddressInfo, isIPv6 } from 'node:net';
import type { Config } from '@freshet/model';
import { describeError, errorCode } from '@freshet/runtime';
import { isLoopback } from './access.ts';
import type { Context } from './api/routes.ts';
import { Connections } from './connections.ts';
import { Activity } from './metrics/activity.ts';
import { type ObservedProcess, Observer } from './observer.ts';

const RECEIVE_TIMEOUT_MS = 30_000;
const MAX_CONNECTIONS = 1000;
const KEEP_ALIVE_MS = 72_000;

/** Probes and metrics for anyone; the API and the dashboard for those who are let in. */
export class AdminServer {
  #context: Context;
  #route: RequestListener;
  readonly #process: ObservedProcess;
  readonly #activity: Activity;
  readonly #connections = new Connections();
  /** It outlives each configuration's routes, so a reload drops no probe and no waiting `sync`. */
  readonly #server = createServer(
    { requestTimeout: RECEIVE_TIMEOUT_MS, keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => this.#route(request, response),
  );

  constructor(context: Context, process: ObservedProcess) {
    this.#context = context;
    this.#process = process;
    this.#activity = new Activity(context);
    this.#route = this.#createRouter();
    this.#server.maxConnections = MAX_CONNECTIONS;
  }

  async listen(): Promise<void> {
    const { config, log } = this.#context;
    const { host, port, explicit, token } = config.admin;
    try {
      await once(this.#server.listen({ host, port }), 'listening');
      const bound = this.#server.address() as AddressInfo;
      const reachableAt = bound.address === '0.0.0.0' ? '127.0.0.1' : bound.address;
      const serves = token || isLoopback(host);
      log.info(
        { admin: `http://${isIPv6(reachableAt) ? `[${reachableAt}]` : reachableAt}:${bound.port}` },
        serves
          ? 'Serving the dashboard, the API, probes and metrics.'
          : 'Serving probes and metrics. Off loopback, the dashboard and the API need admin.token.',
      );
    } catch (error) {
      const message = `Cannot listen on ${host}:${port} (${errorCode(error) ?? describeError(error)}). Give each process its own admin.listen.`;
      // A second process on one machine should still be able to stand by, or to work.
      if (explicit) throw new Error(message);
      log.warn({}, `${message} Running without probes.`);
    }
  }

  async reconfigure(config: Config): Promise<void> {
    const { host, port } = this.#context.config.admin;
    const hasMoved = host !== config.admin.host || port !== config.admin.port;
    // First, or the old address would be served under the rules of the new one.
    if (hasMoved) this.#stopListening();
    this.#context = { ...this.#context, config };
    this.#activity.include(config);
    this.#route = this.#createRouter();
    if (hasMoved) await this.listen().catch((error) => this.#context.log.error({}, describeError(error)));
  }

  close(): void {
    this.#stopListening();
    this.#connections.close();
  }

  #stopListening(): void {
    this.#server.close().closeAllConnections();
  }

  /** The first request loads Fastify, so that the first delete does not wait for it. */
  #createRouter(): RequestListener {
    const context = this.#context;
    const observer = new Observer(context.config, this.#connections, this.#activity, this.#process);
    const load = async (): Promise<RequestListener> => {
      const { createApp } = await import('./app.ts');
      const app = createApp(context, this.#connections, observer);
      await app.ready();
      return app.routing;
    };
    const failing = (error: unknown): RequestListener => {
      context.log.error({}, `Cannot load the admin server: ${describeError(error)}. Restart Freshet.`);
      return (_request, response) => response.writeHead(500).end();
    };
    let loading: Promise<RequestListener> | undefined;
    return async (request, response) => {
      loading ??= load().catch(failing);
      (await loading)(request, response);
    };
  }
}
