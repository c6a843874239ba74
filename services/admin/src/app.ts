import { maxHeaderSize } from 'node:http';
import { RequestError } from '@freshet/operations/request-error';
import type { Servers } from '@freshet/operations/servers';
import { describeError } from '@freshet/runtime';
import fastify, {
  type FastifyError,
  type FastifyInstance,
  type FastifyReply,
  type FastifyRequest,
} from 'fastify';
import { Access } from './access.ts';
import type { Call, Route } from './api/route.ts';
import { type Context, createRoutes } from './api/routes.ts';
import type { Observer } from './observer.ts';
import { addPages } from './pages.ts';

const BODY_LIMIT_BYTES = 128 * 1024;
const MAX_ISSUES = 10;
const HEADERS = new Map([
  ['content-security-policy', "default-src 'none'; frame-ancestors 'none'"],
  ['x-frame-options', 'DENY'],
  ['x-content-type-options', 'nosniff'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['cache-control', 'no-store'],
]);

/** Zod checks the bodies. Fastify's own compilers would double the time for which loading holds up the deletes. */
function noCompiler(): never {
  throw new Error("A route's schema belongs in its Route, not in Fastify's options.");
}

/** The routes and pages of one configuration. It listens nowhere. */
export function createApp(context: Context, servers: Servers, observer: Observer): FastifyInstance {
  const app = fastify({
    bodyLimit: BODY_LIMIT_BYTES,
    routerOptions: { maxParamLength: maxHeaderSize },
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  });
  const access = new Access(context.config.admin);
  app.addHook('onRequest', async (_request, reply) => {
    for (const [name, value] of HEADERS) reply.raw.setHeader(name, value);
  });
  app.setErrorHandler((error: FastifyError, _request, reply) => {
    if (error.statusCode === 401) reply.header('www-authenticate', 'Bearer');
    return reply.code(error.statusCode ?? 503).send({ error: describeError(error) });
  });
  app.setNotFoundHandler(async (request) => {
    access.admit(request.headers);
    throw new RequestError('There is no such route. See /v1/openapi.json.', 404);
  });
  acceptOnlyJson(app);
  for (const route of createRoutes(context, servers, observer, access)) addRoute(app, access, route);
  addPages(app, context.config, servers, access);
  return app;
}

function addRoute(
  app: FastifyInstance,
  access: Access,
  { method, path, open, body: schema, handle }: Route,
): void {
  app.route({
    method,
    url: path,
    onRequest: open ? [] : async ({ headers }: FastifyRequest) => access.admit(headers),
    handler: (request: Call<unknown>['request'], reply: FastifyReply) => {
      const body = schema?.safeParse(request.body ?? {});
      if (!body?.error) return handle({ body: body?.data, request, reply });
      const issues = body.error.issues
        .slice(0, MAX_ISSUES)
        .map(({ path, message }) => `${path.join('.') || 'The body'}: ${message}`);
      throw new RequestError(issues.join('\n'), 400);
    },
  });
}

/** A form on a web page can send text, but not JSON. */
function acceptOnlyJson(app: FastifyInstance): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('application/json', { parseAs: 'string' }, (request, text: string, done) =>
    text === '' ? done(null, undefined) : parse(request, text, done),
  );
}
