import { copyFileSync, mkdirSync, readFileSync } from 'node:fs';
import { defineConfig, type UserConfig } from 'tsdown';
import { LUA_SOURCES } from './packages/store/src/lua-sources.ts';

/** Users bundle the client, so the Lua has to be inside it. */
const inlineLua = {
  name: 'inline-lua',
  load: {
    filter: { id: /lua-sources\.ts$/ },
    handler: () => `export const LUA_SOURCES: Record<string, string> = ${JSON.stringify(LUA_SOURCES)};`,
  },
};

const COMMON_JS_IMPORT =
  /^import (\{[^}]*\}|[\w$]+) from "(bullmq|ioredis|fastify|yaml|pino|cron-parser)";$/gm;
const MAKE_REQUIRE =
  'import { createRequire as makeRequire } from "node:module"; const requireLibrary = makeRequire(import.meta.url);';

/** To import a CommonJS library, Node first scans its files for the names of exports. That is a seventh of a start. */
const requireCommonJs = {
  name: 'require-common-js',
  renderChunk(code: string): string | null {
    const rewritten = code.replace(
      COMMON_JS_IMPORT,
      (_, names: string, name: string) =>
        `const ${names.replaceAll(' as ', ': ')} = requireLibrary("${name}");`,
    );
    return rewritten === code ? null : rewritten.replace(/^(#!.*\n)?/, `$1${MAKE_REQUIRE}\n`);
  },
};

// Workspace packages are bundled, and found through the paths of tsconfig.base.json, so that a plain
// `npm install` is enough to build. Every other import must be a dependency in the root manifest.
const shared = {
  fixedExtension: false,
  plugins: [inlineLua],
  checks: { legacyCjs: false, pluginTimings: false },
  deps: { alwaysBundle: [/^@freshet\//], onlyBundle: [] },
};

// Oxc writes the types without checking the whole program, so public exports need explicit ones.
// Jest's CommonJS can load nothing through import(), and no ES module, so such libraries are bundled.
const library: UserConfig = {
  ...shared,
  format: ['esm', 'cjs'],
  dts: { oxc: true },
  outputOptions: { dynamicImportInCjs: false },
};

const licenceOf = (name: string, file: string): { js: string } => ({
  js: `/*! Includes ${name}.\n${readFileSync(`node_modules/${name}/${file}`, 'utf8')}*/`,
});

/** The same files make up the package that holds the client alone. */
function copyClient(): void {
  mkdirSync('packages/client/dist', { recursive: true });
  for (const file of ['client.js', 'client.cjs', 'client.d.ts', 'client.d.cts'])
    copyFileSync(`dist/${file}`, `packages/client/dist/${file}`);
  copyFileSync('LICENSE', 'packages/client/dist/LICENSE');
}

export default defineConfig([
  {
    ...shared,
    plugins: [inlineLua, requireCommonJs],
    entry: { cli: 'services/cli/src/main.ts' },
    copy: ['services/admin/src/dashboard'],
  },
  {
    ...library,
    entry: { client: 'packages/client/src/index.ts' },
    deps: { ...shared.deps, onlyBundle: ['devalue'] },
    footer: licenceOf('devalue', 'LICENSE'),
    hooks: { 'build:done': copyClient },
  },
  {
    ...library,
    entry: { testing: 'packages/testing/src/public.ts' },
    deps: { ...shared.deps, onlyBundle: ['get-port'] },
    footer: licenceOf('get-port', 'license'),
  },
]);
